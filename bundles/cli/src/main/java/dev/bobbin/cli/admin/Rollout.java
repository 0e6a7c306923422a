package dev.bobbin.cli.admin;

import dev.bobbin.cli.kit.CommandException;
import dev.bobbin.cli.kit.ConfOption;
import dev.bobbin.cli.kit.Output;
import dev.bobbin.cli.kit.Table;
import dev.bobbin.client.ClusterClient;
import dev.bobbin.client.NodeClient;
import dev.bobbin.client.RestException;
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
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.ExitCode;
import picocli.CommandLine.Option;

/** {@code bobbin plugin list}, {@code install} and {@code remove} with {@code --nodes}. Each returns the exit status. */
final class Rollout {
    /** Each call has a time-out of its own. */
    private static final Duration NO_LIMIT = Duration.ofDays(1);

    /** The option {@code --nodes}. Mix it into a command. */
    static final class Nodes {
        @Option(
                names = "--nodes",
                paramLabel = "NODE",
                split = ",",
                description = "Act on the device plugins of NodeManagers instead: all, or some by id or host.")
        private @Nullable List<String> names;

        boolean areNamed() {
            return names != null;
        }

        Rollout rollout(ConfOption conf, Output output) {
            if (names == null || names.isEmpty()) {
                throw new CommandException("--nodes names no node. Write all, or see: bobbin nodes");
            }
            return new Rollout(conf.client(), names, output);
        }
    }

    /** What became of one node. */
    enum Result {
        OK,
        SKIPPED,
        FAILED
    }

    /** A row of the report. The plugins are those listed, installed or removed. */
    record Outcome(String node, Result result, String detail, List<PluginInfo> plugins) {}

    private interface Step {
        Outcome on(NodeInfo node, NodeClient client) throws IOException;
    }

    private final ClusterClient cluster;
    private final List<String> names;
    private final Output output;

    private Rollout(ClusterClient cluster, List<String> names, Output output) {
        this.cluster = cluster;
        this.names = names;
        this.output = output;
    }

    int list() throws IOException, InterruptedException {
        List<Outcome> outcomes = each((node, client) -> new Outcome(node.id(), Result.OK, "", client.plugins()));
        List<Map.Entry<String, PluginInfo>> rows = outcomes.stream()
                .flatMap(outcome -> outcome.plugins().stream().map(plugin -> Map.entry(outcome.node(), plugin)))
                .toList();
        output.print(
                outcomes,
                () -> new Table<Map.Entry<String, PluginInfo>>()
                        .text("NODE", Map.Entry::getKey)
                        .text("NAME", row -> row.getValue().name())
                        .text("VERSION", row -> row.getValue().version())
                        .text("BUNDLE", row -> row.getValue().bundle())
                        .text("SOURCE", row -> row.getValue().builtIn() ? "built in" : "installed")
                        .text("RUNS", row -> row.getValue().inForce() ? "yes" : "")
                        .format(rows));
        outcomes.stream()
                .filter(outcome -> outcome.result() != Result.OK)
                .forEach(outcome -> output.warn(Output.oneLine(outcome.node() + ": " + outcome.detail())));
        return status(outcomes);
    }

    int install(byte[] jar) throws IOException, InterruptedException {
        cluster.checkToken();
        return report(each((node, client) -> {
            List<PluginInfo> plugins = client.install(jar);
            return judge(node, plugins, client.devices());
        }));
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

    int remove(String name) throws IOException, InterruptedException {
        cluster.checkToken();
        List<Outcome> outcomes = each((node, client) -> {
            try {
                List<PluginInfo> gone = client.remove(name);
                String what = gone.stream()
                        .map(plugin -> plugin.name() + " " + plugin.version())
                        .collect(Collectors.joining(", "));
                return new Outcome(node.id(), Result.OK, "Removed " + (gone.isEmpty() ? name : what) + ".", gone);
            } catch (RestException e) {
                if (e.status() != HttpURLConnection.HTTP_NOT_FOUND) {
                    throw e;
                }
                return new Outcome(node.id(), Result.SKIPPED, "It does not have " + name + ".", List.of());
            }
        });
        return report(outcomes);
    }

    private List<Outcome> each(Step step) throws IOException, InterruptedException {
        return NodeRequests.ask(
                NodeRequests.select(cluster.nodes(), names),
                node -> take(step, node),
                NO_LIMIT,
                node -> new Outcome(node.id(), Result.FAILED, "It was not reached in time.", List.of()),
                output);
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

    private int report(List<Outcome> outcomes) throws IOException {
        output.print(
                outcomes,
                () -> new Table<Outcome>()
                        .text("NODE", Outcome::node)
                        .text("RESULT", outcome -> outcome.result().name())
                        .text("DETAIL", Outcome::detail)
                        .format(outcomes));
        return status(outcomes);
    }

    /** It fails also if it did nothing anywhere. */
    private static int status(List<Outcome> outcomes) {
        Set<Result> results = outcomes.stream().map(Outcome::result).collect(Collectors.toSet());
        return results.contains(Result.OK) && !results.contains(Result.FAILED) ? ExitCode.OK : ExitCode.SOFTWARE;
    }
}
