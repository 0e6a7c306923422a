package dev.bobbin.resourcemanager.policy;

import dev.bobbin.api.plugin.PluginKind;
import dev.bobbin.host.PluginCatalog;
import java.util.ArrayList;
import java.util.EnumMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Properties;
import java.util.function.Predicate;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/**
 * Where an operator's rollbacks lead: the policies that were in force before, and have not failed.
 *
 * @param targets the latest first
 * @param lastChanged the kinds that the last change concerned; none if that was an automatic rollback
 */
record RollbackChain(List<Target> targets, List<PluginKind> lastChanged) {
    static final int TARGETS_OF_A_KIND = 8;
    private static final String FORMER = "former.";
    private static final String QUEUES = ".queues";
    private static final String LATEST = "latest";

    /** A policy and, for a scheduler, whose queues it ran on. */
    record Target(PluginId policy, Optional<PluginId> queueOwner) {
        static Target of(PolicyChoices choices, PluginKind kind) {
            return new Target(choices.plugin(kind), choices.queueOwner().filter(owner -> kind == PluginKind.SCHEDULER));
        }

        Stream<PluginId> plugins() {
            return Stream.concat(queueOwner.stream(), Stream.of(policy)).distinct();
        }

        boolean needs(PluginId plugin) {
            return plugins().anyMatch(plugin::equals);
        }

        boolean isInstalled(PluginCatalog catalog) {
            return plugins().allMatch(id -> id.in(catalog).isPresent());
        }

        static List<Target> readAll(Properties stored, String prefix) {
            List<Target> targets = new ArrayList<>();
            for (PluginKind kind : PolicyKinds.OF_KERNEL) {
                for (int index = 0; index < TARGETS_OF_A_KIND; index++) {
                    String key = prefix + kind.label() + "." + index;
                    PluginId.read(stored, key, kind)
                            .ifPresent(id -> targets.add(new Target(id, PluginId.read(stored, key + QUEUES, kind))));
                }
            }
            return targets;
        }

        static void writeAll(Properties stored, String prefix, List<Target> targets) {
            Map<PluginKind, Integer> counts = new EnumMap<>(PluginKind.class);
            for (Target target : targets) {
                PluginKind kind = target.policy().kind();
                String key = prefix + kind.label() + "." + (counts.merge(kind, 1, Integer::sum) - 1);
                target.policy().write(stored, key);
                target.queueOwner().ifPresent(owner -> owner.write(stored, key + QUEUES));
            }
        }
    }

    List<Target> of(PluginKind kind) {
        return targets.stream().filter(target -> target.policy().kind() == kind).toList();
    }

    /** Where the next rollback of a kind leads. */
    Optional<Target> next(PluginKind kind) {
        return of(kind).stream().findFirst();
    }

    /** A change that leaves every choice as it was, as most refreshes do, leaves the chain alone too. */
    RollbackChain after(PolicyChoices before, PolicyChoices now) {
        List<PluginKind> changed = before.policies().keySet().stream()
                .filter(kind -> !Target.of(before, kind).equals(Target.of(now, kind)))
                .collect(Collectors.toCollection(ArrayList::new));
        if (!before.policies().isEmpty()
                && !before.admission().chain().equals(now.admission().chain())) {
            changed.add(PluginKind.ADMISSION);
        }
        if (changed.isEmpty()) {
            return this;
        }
        List<Target> next = PolicyKinds.OF_KERNEL.stream()
                .flatMap(kind -> Stream.concat(Stream.of(Target.of(before, kind)), of(kind).stream())
                        .filter(target -> !target.policy().isFallback() && !target.equals(Target.of(now, kind)))
                        .distinct()
                        .limit(TARGETS_OF_A_KIND))
                .toList();
        return new RollbackChain(next, changed);
    }

    /** Without the targets that need a plugin that has gone. */
    RollbackChain limitedTo(PluginCatalog catalog) {
        return new RollbackChain(
                targets.stream().filter(target -> target.isInstalled(catalog)).toList(), lastChanged);
    }

    /** As an automatic rollback leaves it. */
    RollbackChain without(Predicate<Target> isDropped) {
        return new RollbackChain(targets.stream().filter(isDropped.negate()).toList(), List.of());
    }

    static RollbackChain read(Properties stored) {
        return new RollbackChain(Target.readAll(stored, FORMER), PolicyKinds.readList(stored.getProperty(LATEST, "")));
    }

    void write(Properties stored) {
        Target.writeAll(stored, FORMER, targets);
        stored.setProperty(LATEST, PolicyKinds.list(lastChanged));
    }
}
