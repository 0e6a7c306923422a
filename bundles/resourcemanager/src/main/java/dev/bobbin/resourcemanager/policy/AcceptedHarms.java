package dev.bobbin.resourcemanager.policy;

import dev.bobbin.api.plugin.Harm;
import dev.bobbin.api.plugin.PluginKind;
import dev.bobbin.host.PluginException;
import java.util.Arrays;
import java.util.Collection;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Properties;
import java.util.Set;
import java.util.function.Predicate;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** The harms that operators have accepted, for each version of a policy. */
record AcceptedHarms(Map<PluginId, Set<Harm>> byPolicy) {
    private static final String PREFIX = "accepted.";
    private static final String HARMS = ".harms";

    Set<Harm> of(PluginId policy) {
        return byPolicy.getOrDefault(policy, Set.of());
    }

    /** In the place of those that it had. */
    AcceptedHarms with(PluginId policy, Stream<Harm> harms) {
        Map<PluginId, Set<Harm>> changed = new HashMap<>(byPolicy);
        changed.put(policy, harms.collect(Collectors.toUnmodifiableSet()));
        changed.values().removeIf(Set::isEmpty);
        return new AcceptedHarms(Map.copyOf(changed));
    }

    /**
     * As a change leaves them. A policy that it brings in has those that are given, and those of the version that it replaces.
     * Killing is not passed on, since that would lift the budget for code that nobody has seen run.
     *
     * @param keepsEarlier whether one that was in force at an earlier time has what it had then
     */
    AcceptedHarms after(
            PolicyChoices before, PolicyChoices now, Map<PluginKind, Set<Harm>> given, boolean keepsEarlier) {
        AcceptedHarms next = this;
        for (PluginKind kind : PolicyKinds.ALL) {
            for (PluginId policy : now.plugins(kind)) {
                Stream<Harm> inherited = before.plugins(kind).stream()
                        .filter(former -> former.name().equals(policy.name()))
                        .flatMap(former ->
                                of(former).stream().filter(harm -> former.equals(policy) || harm != Harm.KILLING));
                Stream<Harm> kept = keepsEarlier ? Stream.concat(inherited, of(policy).stream()) : inherited;
                next = next.with(policy, Stream.concat(kept, given.getOrDefault(kind, Set.of()).stream()));
            }
        }
        return next;
    }

    AcceptedHarms limitedTo(Predicate<PluginId> isKept) {
        return new AcceptedHarms(byPolicy.keySet().stream()
                .filter(isKept)
                .collect(Collectors.toUnmodifiableMap(policy -> policy, this::of)));
    }

    /** Refuses a harm that a kind of policy cannot do. */
    static void requireOf(PluginKind kind, Set<Harm> harms) {
        Predicate<Harm> isOfKind = harm -> (harm == Harm.REFUSAL) == (kind == PluginKind.ADMISSION);
        if (!harms.stream().allMatch(isOfKind)) {
            throw new PluginException(
                    PluginException.Fault.INVALID,
                    "The harms that can be accepted in the kind " + kind.label() + " are: "
                            + list(Arrays.stream(Harm.values()).filter(isOfKind).toList())
                                    .replace(",", ", "));
        }
    }

    private static String list(Collection<Harm> harms) {
        return harms.stream().sorted().map(Harm::label).collect(Collectors.joining(","));
    }

    static AcceptedHarms read(Properties stored) {
        Map<PluginId, Set<Harm>> all = new HashMap<>();
        for (PluginKind kind : PolicyKinds.ALL) {
            for (int index = 0; stored.containsKey(key(kind, index)); index++) {
                List<String> labels =
                        List.of(stored.getProperty(key(kind, index) + HARMS, "").split(","));
                all.put(
                        PluginId.read(stored, key(kind, index), kind).orElseThrow(),
                        Arrays.stream(Harm.values())
                                .filter(harm -> labels.contains(harm.label()))
                                .collect(Collectors.toUnmodifiableSet()));
            }
        }
        return new AcceptedHarms(Map.copyOf(all));
    }

    void write(Properties stored) {
        Map<PluginKind, Integer> counts = new HashMap<>();
        byPolicy.forEach((policy, harms) -> {
            String key = key(policy.kind(), counts.merge(policy.kind(), 1, Integer::sum) - 1);
            policy.write(stored, key);
            stored.setProperty(key + HARMS, list(harms));
        });
    }

    private static String key(PluginKind kind, int index) {
        return PREFIX + kind.label() + "." + index;
    }
}
