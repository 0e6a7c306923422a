package dev.bobbin.resourcemanager.policy;

import dev.bobbin.api.plugin.Harm;
import dev.bobbin.resourcemanager.history.PolicyEvent.Subject;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;

/**
 * What a policy says that it does on purpose.
 *
 * @param purpose in its own words
 */
public record DeclaredHarm(Subject policy, Harm harm, String purpose) {
    private static final int LONGEST_PURPOSE = 200;

    static List<DeclaredHarm> of(PluginId policy, Map<Harm, String> declared) {
        return new TreeMap<>(declared)
                .entrySet().stream()
                        .map(entry -> new DeclaredHarm(policy.subject(), entry.getKey(), shortened(entry.getValue())))
                        .toList();
    }

    private static String shortened(String purpose) {
        return purpose.length() > LONGEST_PURPOSE ? purpose.substring(0, LONGEST_PURPOSE - 1) + "…" : purpose;
    }
}
