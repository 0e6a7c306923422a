package dev.bobbin.client;

import dev.bobbin.api.plugin.PluginKind;
import dev.bobbin.client.model.NodeInfo;
import dev.bobbin.client.model.PluginInfo;
import dev.bobbin.client.model.RolloutInfo;
import java.io.IOException;
import java.net.HttpURLConnection;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Collectors;

/**
 * Lists, installs and removes device plugins on many nodes. The ResourceManager does the installing.
 *
 * @param names each is {@code all}, a node's id, or a host
 */
public record PluginRollout(ClusterClient cluster, List<String> names, ProgressMeter progress) {
    /** Each call has a time-out of its own. */
    private static final Duration NO_LIMIT = Duration.ofDays(1);

    private static final long POLL_MILLIS = 500;

    /** What became of one node. */
    public enum Result {
        OK,
        SKIPPED,
        FAILED
    }

    /** The plugins are those listed, installed or removed. */
    public record Outcome(String node, Result result, String detail, List<PluginInfo> plugins) {}

    private interface Step {
        Outcome on(NodeInfo node, NodeClient client) throws IOException;
    }

    /** Whether no node failed, and at least one did something. */
    public static boolean succeeded(List<Outcome> outcomes) {
        Set<Result> results = outcomes.stream().map(Outcome::result).collect(Collectors.toSet());
        return results.contains(Result.OK) && !results.contains(Result.FAILED);
    }

    /** The detail tells of plugins that are left out, or have leaked threads. */
    public List<Outcome> list() throws IOException, InterruptedException {
        return each((node, client) ->
                new Outcome(node.id(), Result.OK, String.join(" ", client.pluginNotices()), client.plugins()));
    }

    /** Starts a bundle on the nodes that have left it out. */
    public List<Outcome> reinstate(String name) throws IOException, InterruptedException {
        cluster.checkToken();
        return each((node, client) -> {
            try {
                return new Outcome(node.id(), Result.OK, "Reinstated " + name + ".", client.reinstate(name));
            } catch (RestException e) {
                if (e.status() != HttpURLConnection.HTTP_NOT_FOUND) {
                    throw e;
                }
                return new Outcome(node.id(), Result.SKIPPED, "It has not left out " + name + ".", List.of());
            }
        });
    }

    /** Has the ResourceManager roll a bundle out, and waits until that has settled. */
    public RolloutInfo install(byte[] jar, boolean allowsFewerDevices, String reason)
            throws IOException, InterruptedException {
        NodeRequests.select(cluster.nodes(), names);
        return follow(cluster.rollOut(jar, names, allowsFewerDevices, reason).bundle());
    }

    /** Waits until a bundle's latest change has settled. */
    public RolloutInfo follow(String bundle) throws IOException, InterruptedException {
        while (true) {
            RolloutInfo rollout = cluster.rollouts().stream()
                    .filter(each -> each.bundle().equals(bundle))
                    .findFirst()
                    .orElseThrow(() -> new IOException("The ResourceManager has no roll-out of " + bundle + "."));
            if (rollout.settled()) {
                return rollout;
            }
            progress.begin(rollout.nodes().size(), "nodes are through. The roll-out goes on without this command");
            rollout.nodes().stream()
                    .filter(node -> !Set.of("waiting", "watched").contains(node.state()))
                    .forEach(node -> progress.count());
            Thread.sleep(POLL_MILLIS);
        }
    }

    /** What has become of the nodes that are named. It is a failure to pass over one that is named by its id or host. */
    public List<Outcome> outcomes(RolloutInfo rollout) {
        boolean isEverywhere = names.stream().anyMatch(NodeRequests::isAll);
        return rollout.nodes().stream()
                .filter(node -> names.stream().anyMatch(name -> NodeRequests.isCalled(node.node(), name)))
                .map(node -> {
                    Result result = switch (node.state()) {
                        case "ok" -> rollout.state().equals("stopped") ? Result.SKIPPED : Result.OK;
                        case "down" -> Result.SKIPPED;
                        case "skipped" -> isEverywhere ? Result.SKIPPED : Result.FAILED;
                        default -> Result.FAILED;
                    };
                    boolean runs = node.running().equals(node.wanted());
                    List<PluginInfo> plugins = rollout.plugins().stream()
                            .filter(name ->
                                    result == Result.OK && !node.wanted().isEmpty())
                            .map(name -> new PluginInfo(
                                    PluginKind.DEVICE.label(),
                                    name,
                                    List.of(),
                                    rollout.bundle(),
                                    node.wanted(),
                                    false,
                                    runs,
                                    null))
                            .toList();
                    return new Outcome(node.node(), result, node.detail(), plugins);
                })
                .toList();
    }

    /**
     * The nodes are asked too, since they may have the plugin in another way than by a roll-out. The ResourceManager, or a node
     * in the same process, may have been quicker.
     */
    public List<Outcome> remove(String name, String reason) throws IOException, InterruptedException {
        cluster.checkToken();
        Map<String, List<PluginInfo>> before =
                list().stream().collect(Collectors.toMap(Outcome::node, Outcome::plugins));
        cluster.withdraw(name, names, reason);
        return each((node, client) -> remove(name, node, client)).stream()
                .map(outcome -> {
                    List<PluginInfo> lost = before.getOrDefault(outcome.node(), List.of()).stream()
                            .filter(plugin -> plugin.isRemovedBy(name))
                            .toList();
                    return outcome.result() == Result.SKIPPED && !lost.isEmpty()
                            ? removed(outcome.node(), name, lost)
                            : outcome;
                })
                .toList();
    }

    private static Outcome remove(String name, NodeInfo node, NodeClient client) throws IOException {
        try {
            return removed(node.id(), name, client.remove(name));
        } catch (RestException e) {
            if (e.status() != HttpURLConnection.HTTP_NOT_FOUND) {
                throw e;
            }
            return new Outcome(node.id(), Result.SKIPPED, "It does not have " + name + ".", List.of());
        }
    }

    private static Outcome removed(String node, String name, List<PluginInfo> gone) {
        String what = gone.stream()
                .map(plugin -> plugin.name() + " " + plugin.version())
                .collect(Collectors.joining(", "));
        return new Outcome(node, Result.OK, "Removed " + (gone.isEmpty() ? name : what) + ".", gone);
    }

    private List<Outcome> each(Step step) throws IOException, InterruptedException {
        return NodeRequests.ask(
                NodeRequests.select(cluster.nodes(), names),
                node -> take(step, node),
                NO_LIMIT,
                node -> new Outcome(node.id(), Result.FAILED, "It was not reached in time.", List.of()),
                progress);
    }

    private Outcome take(Step step, NodeInfo node) {
        try {
            NodeClient client = cluster.node(node.httpAddress()).with(cluster.passFor(node.httpAddress()));
            if (client.devicesIfBobbin().isPresent()) {
                return step.on(node, client);
            }
            Result result = names.stream().anyMatch(NodeRequests::isAll) ? Result.SKIPPED : Result.FAILED;
            return new Outcome(node.id(), result, "It is not a Bobbin NodeManager.", List.of());
        } catch (IOException e) {
            return new Outcome(node.id(), Result.FAILED, String.valueOf(e.getMessage()), List.of());
        }
    }
}
