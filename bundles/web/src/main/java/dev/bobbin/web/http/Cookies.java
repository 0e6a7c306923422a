package dev.bobbin.web.http;

import dev.bobbin.api.settings.Settings;
import dev.bobbin.web.token.Signer;
import java.net.URLDecoder;
import java.net.URLEncoder;
import java.nio.charset.StandardCharsets;
import java.time.Duration;
import java.util.Optional;
import java.util.regex.Pattern;
import org.eclipse.jetty.http.HttpHeader;
import org.eclipse.jetty.server.Request;
import org.eclipse.jetty.server.Response;

/**
 * Remembers a caller's name in Hadoop's cookie, which its clients expect. It never lets anyone change anything. Browsers send a
 * host's cookies to all of its ports, where applications may listen, so they get one only where anyone may claim the name. Thread-safe.
 */
public final class Cookies {
    public static final String NAME = "hadoop.auth";

    private static final String VALIDITY = "hadoop.http.authentication.token.validity";
    private static final Pattern FORMAT = Pattern.compile("(u=([^&]+)&p=[^&]+&t=\\w+&e=(\\d{1,18}))&s=(\\w+)");

    private final Signer signer = Signer.withNewKey();
    private final Duration validity;

    Cookies(Settings settings) {
        validity = Duration.ofSeconds(settings.integer(VALIDITY, 36_000, 0, Integer.MAX_VALUE));
    }

    Optional<String> userOf(Request request) {
        return Request.getCookies(request).stream()
                .filter(cookie -> cookie.getName().equals(NAME))
                .map(cookie -> FORMAT.matcher(cookie.getValue()))
                .filter(parts -> parts.matches()
                        && signer.hasSigned(parts.group(1), parts.group(4))
                        && System.currentTimeMillis() < Long.parseLong(parts.group(3)))
                .map(parts -> URLDecoder.decode(parts.group(2), StandardCharsets.UTF_8))
                .findFirst();
    }

    void remember(String user, String type, Response response) {
        String name = URLEncoder.encode(user, StandardCharsets.UTF_8);
        String claim =
                "u=" + name + "&p=" + name + "&t=" + type + "&e=" + (System.currentTimeMillis() + validity.toMillis());
        response.getHeaders()
                .put(
                        HttpHeader.SET_COOKIE,
                        NAME + "=\"" + claim + "&s=" + signer.sign(claim) + "\"; Path=/; HttpOnly; SameSite=Lax"
                                + (response.getRequest().isSecure() ? "; Secure" : ""));
    }
}
