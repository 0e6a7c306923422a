package dev.bobbin.client;

import dev.bobbin.client.model.DevicesInfo;
import dev.bobbin.client.model.NodeInfo;
import dev.bobbin.client.model.PluginInfo;
import java.io.IOException;
import java.net.HttpURLConnection;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/**
 * Lists, installs and removes device plugins on many nodes. One node's failure stops none of the others.
 *
 * @param names each is {@code all}, a node's id, or a host
 */
public record PluginRollout(ClusterClient cluster, List<String> names, ProgressMeter progress) {
    /** Each call has a time-out of its own. */
    private static final Duration NO_LIMIT = Duration.ofDays(1);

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

    public List<Outcome> list() throws IOException, InterruptedException {
        return each((node, client) -> new Outcome(node.id(), Result.OK, "", client.plugins()));
    }

    public List<Outcome> install(byte[] jar) throws IOException, InterruptedException {
        cluster.checkToken();
        return each((node, client) -> judge(node, client.install(jar), client.devices()));
    }

    /** A plugin that the node's settings leave off is no failure: not every node has every vendor's devices. */
    private static Outcome judge(NodeInfo node, List<PluginInfo> plugins, DevicesInfo status) {
        List<String> sentences = new ArrayList<>();
        Result result = Result.OK;
        for (PluginInfo plugin : plugins) {
            DevicesInfo.Plugin state = status.plugins().stream()
                    .filter(each -> each.name().equals(plugin.name()))
                    .findFirst()
                    .orElse(new DevicesInfo.Plugin(plugin.name(), null, List.of()));
            String subject = plugin.name() + " " + plugin.version();
            List<String> faults = state.faults();
            if (!faults.isEmpty()) {
                result = Result.FAILED;
                sentences.add("Installed. " + String.join("; ", faults) + ".");
            }
            if (plugin.inForce()) {
                sentences.add(subject + " runs, and " + offered(plugin, status));
            } else if (state.version() != null) {
                sentences.add(plugin.name() + " " + state.version() + " goes on running.");
            } else if (faults.isEmpty()) {
                sentences.add(subject + " is installed, and the node's settings do not enable it.");
            }
        }
        return new Outcome(node.id(), result, String.join(" ", sentences), plugins);
    }

    private static String offered(PluginInfo plugin, DevicesInfo status) {
        List<DevicesInfo.Device> own = status.devices().stream()
                .filter(device -> device.plugin().equals(plugin.name()))
                .toList();
        List<String> withheld = own.stream()
                .flatMap(device -> Stream.ofNullable(device.withheld()))
                .toList();
        return "offers " + (own.size() - withheld.size()) + " of " + own.size() + " devices"
                + (withheld.isEmpty() ? "." : ": " + withheld.get(0) + ".");
    }

    /** Nodes in one process share their plugins, so what leaves one of them has left the others before they are asked. */
    public List<Outcome> remove(String name) throws IOException, InterruptedException {
        cluster.checkToken();
        Map<String, List<PluginInfo>> before =
                list().stream().collect(Collectors.toMap(Outcome::node, Outcome::plugins));
        List<Outcome> outcomes = each((node, client) -> remove(name, node, client));
        Set<String> gone = outcomes.stream()
                .flatMap(outcome -> outcome.plugins().stream())
                .map(PluginRollout::origin)
                .collect(Collectors.toSet());
        return outcomes.stream()
                .map(outcome -> {
                    List<PluginInfo> lost = before.getOrDefault(outcome.node(), List.of()).stream()
                            .filter(plugin -> gone.contains(origin(plugin)))
                            .toList();
                    return outcome.result() == Result.SKIPPED && !lost.isEmpty()
                            ? removed(outcome.node(), name, lost)
                            : outcome;
                })
                .toList();
    }

    private static String origin(PluginInfo plugin) {
        return plugin.bundle() + "@" + plugin.version();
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
