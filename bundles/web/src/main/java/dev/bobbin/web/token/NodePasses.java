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

    /** {@code listening} is for how long the node has had its port. A pass from before then may have been sent to any program of that host. */
    public boolean isValid(String address, String pass, Duration listening) {
        Matcher parts = FORMAT.matcher(pass);
        if (!parts.matches()) {
            return false;
        }
        long expiry = Long.parseLong(parts.group(1));
        long age = clock.millis() - (expiry - VALIDITY.toMillis());
        return age < Math.min(VALIDITY.toMillis(), listening.toMillis())
                && signer.hasSigned(parts.group(1) + " " + address, parts.group(2));
    }
}
