package dev.bobbin.resourcemanager.policy;

import dev.bobbin.api.plugin.PluginKind;
import dev.bobbin.api.settings.Settings;
import dev.bobbin.resourcemanager.history.PolicyEvent.Subject;
import java.util.List;
import java.util.Optional;
import java.util.Properties;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/**
 * The admission policies that a daemon runs, or ran last, in their order.
 *
 * @param configured as in {@link PolicyChoices.Choice}
 * @param former where a rollback leads
 */
record AdmissionChoice(List<PluginId> chain, String configured, Optional<List<PluginId>> former) {
    static final AdmissionChoice NONE = new AdmissionChoice(List.of(), "", Optional.empty());
    static final String SETTING = "bobbin.policy.admission";

    private static final String CHAIN = "admission.chain";
    private static final String CONFIGURED = "admission.configured";
    private static final String FORMER = "admission.former";

    static String configuredIn(Settings settings) {
        return String.join(",", settings.list(SETTING));
    }

    AdmissionChoice followedBy(List<PluginId> next, String nowConfigured) {
        return new AdmissionChoice(next, nowConfigured, next.equals(chain) ? former : Optional.of(chain));
    }

    /** As {@code policy use} takes it. */
    String name() {
        return chain.isEmpty()
                ? AdmissionChain.NO_POLICY
                : chain.stream().map(PluginId::name).collect(Collectors.joining(","));
    }

    Subject subject() {
        return new Subject(
                PluginKind.ADMISSION.label(),
                name(),
                chain.stream().map(PluginId::origin).collect(Collectors.joining(",")));
    }

    static AdmissionChoice read(Properties stored) {
        return new AdmissionChoice(
                read(stored, CHAIN),
                stored.getProperty(CONFIGURED, ""),
                stored.containsKey(FORMER) ? Optional.of(read(stored, FORMER)) : Optional.empty());
    }

    static List<PluginId> read(Properties stored, String key) {
        return Stream.iterate(0, index -> index + 1)
                .map(index -> PluginId.read(stored, key + "." + index, PluginKind.ADMISSION))
                .takeWhile(Optional::isPresent)
                .map(Optional::orElseThrow)
                .toList();
    }

    void write(Properties stored) {
        if (!equals(NONE)) {
            write(stored, CHAIN, chain);
            stored.setProperty(CONFIGURED, configured);
            former.ifPresent(plugins -> write(stored, FORMER, plugins));
        }
    }

    /** The count tells an empty list from none. */
    static void write(Properties stored, String key, List<PluginId> plugins) {
        stored.setProperty(key, Integer.toString(plugins.size()));
        IntStream.range(0, plugins.size()).forEach(index -> plugins.get(index).write(stored, key + "." + index));
    }
}
