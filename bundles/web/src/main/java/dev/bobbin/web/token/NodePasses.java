package dev.bobbin.web.token;

import java.time.Duration;
import java.time.InstantSource;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** The administrator's authority on one node, for a few minutes. The ResourceManager issues and checks it. Thread-safe. */
public final class NodePasses {
    private static final Duration VALIDITY = Duration.ofMinutes(5);

    private static final String PREFIX = "bobbin-pass1-";
    private static final Pattern FORMAT = Pattern.compile(PREFIX + "(\\d{1,18})-([0-9a-f]{64})");

    private final InstantSource clock;
    private final Signer signer = Signer.withNewKey();

    /** Its passes are good with this instance alone. */
    public NodePasses(InstantSource clock) {
        this.clock = clock;
    }

    public static boolean isWellFormed(String pass) {
        return FORMAT.matcher(pass).matches();
    }

    /** For the node whose web routes are at {@code host:port}. */
    public String issue(String address) {
        long expiry = clock.instant().plus(VALIDITY).toEpochMilli();
        return PREFIX + expiry + "-" + signer.sign(expiry + " " + address);
    }

    public boolean isValid(String address, String pass) {
        Matcher parts = FORMAT.matcher(pass);
        if (!parts.matches()) {
            return false;
        }
        long expiry = Long.parseLong(parts.group(1));
        return clock.millis() < expiry && signer.hasSigned(parts.group(1) + " " + address, parts.group(2));
    }
}
