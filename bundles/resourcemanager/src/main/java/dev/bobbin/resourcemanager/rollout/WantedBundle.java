package dev.bobbin.resourcemanager.rollout;

import dev.bobbin.api.plugin.PluginKind;
import dev.bobbin.host.PluginJar;
import dev.bobbin.resourcemanager.history.PolicyEvent;
import dev.bobbin.resourcemanager.rollout.Rollout.State;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.TreeSet;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/**
 * The changes of one bundle that still matter, as they are stored. What a node should have follows from them. It changes in place.
 *
 * @param plugins the names of its device plugins, as far as nodes have told them
 * @param rollouts oldest first, and never none. Only the last may be rolling
 */
record WantedBundle(String name, Set<String> plugins, List<Rollout> rollouts) {
    private static final int MOST_STOPPED = 8;

    Rollout latest() {
        return rollouts.get(rollouts.size() - 1);
    }

    boolean isRolling() {
        return latest().state() == State.ROLLING;
    }

    /** Whether it has been rolled out under a name, which is its own or a plugin's, and may end in {@code @VERSION}. */
    boolean isCalled(String request) {
        String[] parts = request.split("@", 2);
        return (name.equals(parts[0]) || plugins.contains(parts[0]))
                && rollouts.stream()
                        .anyMatch(each -> each.state() != State.REMOVED
                                && (parts.length == 1 || each.version().equals(parts[1])));
    }

    PolicyEvent.Subject subject(String version) {
        return new PolicyEvent.Subject(
                PluginKind.DEVICE.label(),
                plugins.isEmpty() ? name : String.join(",", new TreeSet<>(plugins)),
                version.isEmpty() ? name : name + "@" + version);
    }

    void replace(Rollout before, Rollout after) {
        rollouts.set(rollouts.lastIndexOf(before), after);
    }

    /** Those that no later removal has undone, oldest first. */
    private Stream<Rollout> standing(List<Rollout> some, String node) {
        return IntStream.range(0, some.size())
                .filter(index -> some.subList(index + 1, some.size()).stream()
                        .noneMatch(later -> later.covers(node)
                                && later.removes(some.get(index).version())))
                .mapToObj(some::get);
    }

    /** The roll-out whose version a node should run. It takes {@code all} or a host too. */
    Optional<Rollout> wantedOn(String node) {
        return standing(rollouts, node).filter(each -> each.gives(node)).reduce((earlier, later) -> later);
    }

    /** Empty if the node is to be left alone. */
    Optional<NodeOrder> orderFor(String node) {
        Optional<Rollout> wanted = wantedOn(node);
        List<Rollout> taking =
                rollouts.stream().filter(each -> each.takesFrom(node)).toList();
        if (wanted.isEmpty() && taking.isEmpty() && !(isRolling() && latest().covers(node))) {
            return Optional.empty();
        }
        // A node runs its newest version, so one that has been replaced by an older has to go.
        List<String> outranking = rollouts.stream()
                .filter(each -> each.gives(node))
                .map(Rollout::version)
                .filter(version ->
                        wanted.isPresent() && PluginJar.isOlder(wanted.get().version(), version))
                .toList();
        return Optional.of(new NodeOrder(name, wanted, taking, outranking));
    }

    /** Forgets what no node needs, and no rollback can come back to. */
    void trim() {
        int stopped = 0;
        for (int index = rollouts.size() - 1; index >= 0; index--) {
            Rollout each = rollouts.get(index);
            List<Rollout> later = rollouts.subList(index + 1, rollouts.size());
            if ((each.state() == State.STOPPED && ++stopped > MOST_STOPPED)
                    || each.nodes().stream().allMatch(node -> isSuperseded(each, node, later))) {
                rollouts.remove(index);
            }
        }
    }

    private boolean isSuperseded(Rollout rollout, String node, List<Rollout> later) {
        Set<String> successors = standing(later, node)
                .filter(each -> each.state() == State.DONE && each.covers(node))
                .map(Rollout::version)
                .collect(Collectors.toSet());
        boolean isRepeated = rollout.state() != State.REMOVED && successors.contains(rollout.version());
        return successors.size() > 1
                || isRepeated
                || later.stream().anyMatch(each -> each.covers(node) && each.removes(rollout.version()));
    }
}
