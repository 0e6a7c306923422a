package dev.bobbin.cli.admin;

import dev.bobbin.cli.kit.Output;
import dev.bobbin.cli.kit.Progress;
import dev.bobbin.cli.kit.ReportCommand;
import dev.bobbin.cli.kit.Table;
import dev.bobbin.client.ClusterClient;
import dev.bobbin.client.NodeDevices;
import dev.bobbin.client.model.DevicesInfo;
import dev.bobbin.client.model.NodeInfo;
import java.io.IOException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Collectors;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;

/** {@code bobbin nodes}. Isolation and devices are known only to the nodes, so it asks them too. */
@Command(name = "nodes", description = "List the nodes, with their resources as used/offered.")
public final class NodesCommand extends ReportCommand {
    private static final Duration ISOLATION_TIMEOUT = Duration.ofSeconds(5);
    private static final Duration LISTING_TIMEOUT = Duration.ofMinutes(1);

    @Option(names = "--devices", description = "List each device, with who holds it and how busy it is.")
    private boolean isDevices;

    @Option(names = "--gpus", description = "List each node's GPUs by model, memory, link group and NUMA node.")
    private boolean isGpus;

    @Override
    protected void run() throws IOException, InterruptedException {
        ClusterClient cluster = conf.client();
        if (isDevices && isGpus) {
            throw wrongUsage("Give --devices or --gpus, not both");
        }
        List<NodeInfo> nodes = cluster.nodes();
        if (isGpus) {
            output.print(nodes, () -> GpuTable.format(nodes));
            return;
        }
        if (isDevices) {
            listDevices(cluster, nodes);
            return;
        }
        Map<String, String> isolation = new HashMap<>();
        if (!output.isJson()) {
            ask(cluster, nodes, ISOLATION_TIMEOUT).forEach(answer -> isolation.put(answer.node(), isolation(answer)));
        }
        Table<NodeInfo> table = new Table<NodeInfo>()
                .text("ID", NodeInfo::id)
                .text("STATE", NodeInfo::state)
                .text("RACK", NodeInfo::rack)
                .text("LABEL", NodeInfo::partition)
                .number("CONTAINERS", NodeInfo::containers)
                .amounts(nodes, List.of(NodeInfo::used, NodeInfo::capacity))
                .text("ISOLATION", node -> isolation.getOrDefault(node.id(), ""))
                .text("HEALTH", NodeInfo::healthReport);
        output.print(nodes, table);
    }

    @Command(
            name = "refresh",
            description = "Read the include and exclude files and dynamic-resources.xml again.",
            footer =
                    "%nA node that is no longer admitted finishes its work, and is then decommissioned. To call that off, admit it and refresh again.")
    void refresh(
            @Option(names = "--now", description = "Decommission at once, and end the nodes' containers.")
                    boolean isNow,
            @Option(
                            names = "--timeout",
                            paramLabel = "SECONDS",
                            description =
                                    "How long the work may take; -1 for no limit. Default: as configured, or an hour.")
                    Optional<Integer> timeout)
            throws IOException {
        List<NodeInfo> nodes = conf.client().refreshNodes(!isNow, timeout);
        String leaving = nodes.stream()
                .filter(node -> node.state().startsWith("DECOMMISSION"))
                .map(node -> "\n" + node.id() + " is " + node.state().toLowerCase(Locale.ROOT) + ".")
                .collect(Collectors.joining());
        output.print(nodes, () -> "Refreshed the nodes." + leaving);
    }

    private void listDevices(ClusterClient cluster, List<NodeInfo> nodes) throws IOException, InterruptedException {
        List<NodeDevices> answers = ask(cluster, nodes, LISTING_TIMEOUT);
        List<DevicesInfo> devices =
                answers.stream().flatMap(answer -> answer.devices().stream()).toList();
        output.print(devices, () -> DeviceTable.format(devices));
        answers.forEach(answer -> answer.failure().map(Output::oneLine).ifPresent(output::warn));
    }

    private List<NodeDevices> ask(ClusterClient cluster, List<NodeInfo> nodes, Duration limit)
            throws InterruptedException {
        try (Progress progress = new Progress(output::note)) {
            return NodeDevices.ask(cluster, nodes, limit, progress);
        }
    }

    private static String isolation(NodeDevices answer) {
        if (answer.devices().isEmpty()) {
            return answer.failure().isPresent() ? "no answer" : "";
        }
        DevicesInfo node = answer.devices().get();
        List<String> phrases = new ArrayList<>(node.inForce());
        if (node.deviceIsolation().equals("waived")) {
            phrases.removeIf(phrase -> phrase.startsWith("devices"));
            phrases.add("waived for devices");
        }
        return phrases.isEmpty() ? "none" : String.join(", ", phrases);
    }
}
