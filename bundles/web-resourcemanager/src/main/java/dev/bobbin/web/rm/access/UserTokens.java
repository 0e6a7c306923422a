package dev.bobbin.web.rm.access;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.bobbin.client.model.TokenInfo;
import dev.bobbin.config.AdminToken;
import dev.bobbin.web.token.Signer;
import java.time.Duration;
import java.time.InstantSource;
import java.util.Base64;
import java.util.Optional;
import java.util.regex.Pattern;

/** Tokens with which users prove their names over HTTP. They all end when the administrator's token is changed. Thread-safe. */
public final class UserTokens {
    private static final String PREFIX = "bobbin-user1.";
    private static final Pattern FORMAT =
            Pattern.compile("(" + Pattern.quote(PREFIX) + "([\\w-]+)\\.(\\d{1,18}))\\.([0-9a-f]{64})");

    private final Signer signer;
    private final InstantSource clock;

    public UserTokens(AdminToken administrators, InstantSource clock) {
        this.signer = new Signer(administrators.key());
        this.clock = clock;
    }

    public TokenInfo issue(String user, Duration validity) {
        long expiry = clock.millis() + validity.toMillis();
        String claim =
                PREFIX + Base64.getUrlEncoder().withoutPadding().encodeToString(user.getBytes(UTF_8)) + "." + expiry;
        return new TokenInfo(user, expiry, claim + "." + signer.sign(claim));
    }

    /** Empty unless it is one of these, and has not expired. */
    public Optional<TokenInfo> read(String token) {
        return Optional.of(FORMAT.matcher(token))
                .filter(parts -> parts.matches()
                        && signer.hasSigned(parts.group(1), parts.group(4))
                        && clock.millis() < Long.parseLong(parts.group(3)))
                .map(parts -> new TokenInfo(
                        new String(Base64.getUrlDecoder().decode(parts.group(2)), UTF_8),
                        Long.parseLong(parts.group(3)),
                        token));
    }
}
