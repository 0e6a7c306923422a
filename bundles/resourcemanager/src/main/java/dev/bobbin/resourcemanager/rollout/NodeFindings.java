package dev.bobbin.resourcemanager.rollout;

import dev.bobbin.host.PluginException;
import dev.bobbin.host.PluginJar;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/**
 * What a visit found on a node.
 *
 * @param refusals by the bundle whose change the node refused
 * @param silence why it gave no answer, if it gave none
 */
record NodeFindings(
        boolean isHadoops, List<NodePlugin> plugins, Map<String, PluginException> refusals, Optional<String> silence) {
    static final NodeFindings HADOOPS = new NodeFindings(true, List.of(), Map.of(), Optional.empty());

    /** So many containers that fail, with none that succeeds, count against a version. */
    private static final int FAILURES = 3;

    static NodeFindings silent(String cause) {
        return new NodeFindings(false, List.of(), Map.of(), Optional.of(cause));
    }

    boolean hasAnswered() {
        return !isHadoops && silence.isEmpty();
    }

    Stream<NodePlugin> of(String bundle) {
        return plugins.stream().filter(plugin -> plugin.bundle().equals(bundle));
    }

    Stream<NodePlugin.Work> work(String bundle) {
        return of(bundle).flatMap(plugin -> plugin.work().stream());
    }

    Stream<NodePlugin.Tally> tallies(String bundle) {
        return work(bundle).flatMap(work -> work.containers().stream());
    }

    boolean countsContainers(String bundle) {
        return tallies(bundle).findAny().isPresent();
    }

    int offered(String bundle) {
        return work(bundle).mapToInt(NodePlugin.Work::offered).sum();
    }

    boolean isInUse(String bundle) {
        return work(bundle).anyMatch(NodePlugin.Work::isInUse);
    }

    Optional<String> running(String bundle) {
        return of(bundle)
                .filter(plugin -> plugin.work().isPresent())
                .map(NodePlugin::version)
                .findFirst();
    }

    /** Whether it has yet to try a version that it has. */
    boolean isBehind(String bundle, String version) {
        return fault(bundle, version).isEmpty()
                && of(bundle)
                        .anyMatch(plugin -> plugin.version().equals(version)
                                && runningOf(plugin)
                                        .filter(other -> PluginJar.isOlder(other.version(), version))
                                        .isPresent());
    }

    private Optional<NodePlugin> runningOf(NodePlugin plugin) {
        return of(plugin.bundle())
                .filter(other ->
                        other.name().equals(plugin.name()) && other.work().isPresent())
                .findFirst();
    }

    /** Why an installed version does not work. It is no fault if the settings leave it off, or a newer one runs. */
    Optional<String> fault(String bundle, String version) {
        return of(bundle)
                .filter(plugin -> plugin.version().equals(version))
                .filter(plugin -> runningOf(plugin)
                        .filter(other -> PluginJar.isOlder(version, other.version()))
                        .isEmpty())
                .flatMap(plugin -> faultOf(plugin).stream())
                .findFirst();
    }

    private static Optional<String> faultOf(NodePlugin plugin) {
        if (!plugin.faults().isEmpty()
                && plugin.work().filter(work -> work.offered() > 0).isEmpty()) {
            return Optional.of(String.join("; ", plugin.faults()) + ".");
        }
        return plugin.work()
                .flatMap(NodePlugin.Work::containers)
                .filter(tally -> tally.readied() == 0 && tally.failed() >= FAILURES)
                .map(tally -> plugin.name() + " " + plugin.version() + " has failed all of its " + tally.failed()
                        + " containers. The node's log has the causes.");
    }

    /** What runs, in sentences. */
    String describe(String bundle) {
        String running = of(bundle)
                .flatMap(plugin -> plugin.work().map(work -> describe(plugin, work)).stream())
                .collect(Collectors.joining(" "));
        if (!running.isEmpty()) {
            return running;
        }
        return of(bundle)
                .findFirst()
                .map(plugin -> plugin.name() + " " + plugin.version() + " is installed"
                        + (plugin.faults().isEmpty() ? ", and the node's settings do not enable it." : "."))
                .orElse("It does not have the bundle.");
    }

    private static String describe(NodePlugin plugin, NodePlugin.Work work) {
        return plugin.name() + " " + plugin.version() + " runs, and offers " + work.offered() + " of "
                + (work.offered() + work.withheld().size()) + " devices"
                + (work.withheld().isEmpty() ? "." : ": " + work.withheld().get(0) + ".");
    }
}
