package dev.bobbin.api.device;

import java.util.Objects;
import java.util.regex.Pattern;

/**
 * One figure of a device.
 *
 * @param name in lower case and ending in its base unit, as in {@code power_watts}. That of a count which only grows, until the
 *     device is reset, ends in {@code _total}
 * @param help a sentence that says what it is
 */
public record DeviceMetric(String name, String help, double value) {
    private static final Pattern NAME = Pattern.compile("[a-z][a-z0-9_]{0,99}");

    /** Prometheus has its own uses for these endings, and the node for that name. */
    private static final Pattern RESERVED =
            Pattern.compile("(.*_(created|info|bucket|count|sum)|.*_total(?=_total)|utilisation_ratio)(_total)?");

    public DeviceMetric {
        if (!NAME.matcher(name).matches() || RESERVED.matcher(name).matches()) {
            throw new IllegalArgumentException("'" + name + "' cannot name a metric; one looks like power_watts");
        }
        if (!Double.isFinite(value) || (value < 0 && name.endsWith("_total"))) {
            throw new IllegalArgumentException(name + " cannot be " + value);
        }
        Objects.requireNonNull(help);
    }

    /** Whether it only grows. */
    public boolean isCounter() {
        return name.endsWith("_total");
    }
}
