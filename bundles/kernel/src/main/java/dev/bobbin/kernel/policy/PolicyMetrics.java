package dev.bobbin.kernel.policy;

import dev.bobbin.api.plugin.Metric;
import dev.bobbin.api.plugin.PluginKind;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;

/**
 * What a policy in force has published.
 *
 * @param dropped how many more it gave: too many, repeats, or of another type than their family
 * @param stateSize in the characters of {@link dev.bobbin.api.plugin.PolicyHost#MAX_STATE}
 */
public record PolicyMetrics(PluginKind kind, String name, List<Metric> metrics, int dropped, int stateSize) {
    private record Series(String name, Map<String, String> labels) {}

    /** Keeps those that can be published. */
    public static PolicyMetrics of(PluginKind kind, String name, List<Metric> given, int stateSize) {
        Map<String, Boolean> counters = new HashMap<>();
        Map<Series, Metric> kept = new LinkedHashMap<>();
        for (Metric metric : given.subList(0, Math.min(given.size(), Metric.MAX_PER_POLICY))) {
            if (counters.computeIfAbsent(metric.name(), unused -> metric.isCounter()) == metric.isCounter()) {
                kept.putIfAbsent(new Series(metric.name(), metric.labels()), metric);
            }
        }
        return new PolicyMetrics(kind, name, List.copyOf(kept.values()), given.size() - kept.size(), stateSize);
    }
}
