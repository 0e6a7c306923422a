package dev.bobbin.api.plugin;

import java.util.Collections;
import java.util.Map;
import java.util.TreeMap;
import java.util.regex.Pattern;

/**
 * One figure of a {@link Policy}. Those with one name are a family, which has the help and the type of its first.
 *
 * @param name up to 64 lower-case letters, digits and single underscores, such as {@code waiting_seconds}
 * @param help a sentence of up to 256 characters
 * @param isCounter whether it only rises, for as long as one instance of the policy lasts
 * @param labels up to 8, named like a metric. A value is cut after 256 characters
 */
public record Metric(String name, String help, boolean isCounter, double value, Map<String, String> labels) {
    /** The most that are published of one policy. */
    public static final int MAX_PER_POLICY = 1000;

    private static final int MAX_TEXT = 256;
    private static final int MAX_LABELS = 8;
    private static final Pattern NAME = Pattern.compile("(?=.{1,64}$)[a-z][a-z0-9]*(_[a-z0-9]+)*");
    private static final Pattern RESERVED = Pattern.compile("(.*_)?(total|created|bucket|info)");

    /** Refuses what Prometheus would. */
    public Metric {
        require(NAME.matcher(name).matches(), name, "its name must be like waiting_seconds, in up to 64 characters");
        require(!RESERVED.matcher(name).matches(), name, "Prometheus reserves the last word of its name");
        require(help.length() <= MAX_TEXT, name, "its help is longer than " + MAX_TEXT + " characters");
        require(Double.isFinite(value) && !(isCounter && value < 0), name, "its value cannot be " + value);
        require(labels.size() <= MAX_LABELS, name, "it has more than " + MAX_LABELS + " labels");
        Map<String, String> sorted = new TreeMap<>();
        for (Map.Entry<String, String> label : labels.entrySet()) {
            String key = label.getKey();
            require(NAME.matcher(key).matches() && !key.equals("policy"), name, "no label can be named " + key);
            String text = label.getValue();
            sorted.put(key, text.substring(0, Math.min(text.length(), MAX_TEXT)));
        }
        labels = Collections.unmodifiableMap(sorted);
    }

    private static void require(boolean condition, String name, String cause) {
        if (!condition) {
            throw new IllegalArgumentException("The metric '" + name + "' cannot be published: " + cause);
        }
    }

    /** A figure that rises and falls. */
    public static Metric gauge(String name, String help, double value) {
        return new Metric(name, help, false, value, Map.of());
    }

    /** A count of events. For Prometheus its name gets {@code _total}. */
    public static Metric counter(String name, String help, double value) {
        return new Metric(name, help, true, value, Map.of());
    }

    /** The same, with one more label. */
    public Metric with(String label, String text) {
        Map<String, String> more = new TreeMap<>(labels);
        more.put(label, text);
        return new Metric(name, help, isCounter, value, more);
    }
}
