package dev.bobbin.cli.admin;

import dev.bobbin.cli.kit.Amounts;
import dev.bobbin.cli.kit.ConfOption;
import dev.bobbin.cli.kit.Output;
import dev.bobbin.cli.kit.Progress;
import dev.bobbin.cli.kit.Table;
import dev.bobbin.client.ClusterClient;
import dev.bobbin.client.NodeRequests;
import dev.bobbin.client.model.DevicesInfo;
import dev.bobbin.client.model.NodeInfo;
import java.io.IOException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.Callable;
import picocli.CommandLine.Command;
import picocli.CommandLine.ExitCode;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

/** {@code bobbin nodes}. Isolation and devices are known only to the nodes, so it asks them too. */
@Command(
        name = "nodes",
        description = "List the nodes, with their resources as used/offered.",
        subcommands = NodesRefreshCommand.class)
public final class NodesCommand implements Callable<Integer> {
    private static final Duration GLANCE = Duration.ofSeconds(5);
    private static final Duration PATIENCE = Duration.ofMinutes(1);

    @Mixin
    final ConfOption conf = new ConfOption();

    @Mixin
    final Output output = new Output();

    @Option(names = "--devices", description = "List each device, with who holds it and how busy it is.")
    private boolean isDevices;

    /** The devices are absent from a node that is not Bobbin's, and from one that failed to answer. */
    private record Answer(String node, Optional<DevicesInfo> devices, Optional<String> failure) {
        String isolation() {
            return devices.map(NodesCommand::isolation).orElse(failure.isPresent() ? "no answer" : "");
        }
    }

    @Override
    public Integer call() throws IOException, InterruptedException {
        ClusterClient cluster = conf.client();
        List<NodeInfo> nodes = cluster.nodes();
        if (isDevices) {
            return listDevices(cluster, nodes);
        }
        Map<String, String> isolation = new HashMap<>();
        if (!output.isJson()) {
            ask(cluster, nodes, GLANCE).forEach(answer -> isolation.put(answer.node(), answer.isolation()));
        }
        Table<NodeInfo> table = new Table<NodeInfo>()
                .text("ID", NodeInfo::id)
                .text("STATE", NodeInfo::state)
                .text("RACK", NodeInfo::rack)
                .text("LABEL", NodeInfo::partition)
                .number("CONTAINERS", NodeInfo::containers);
        Amounts.addColumns(table, nodes, List.of(NodeInfo::used, NodeInfo::capacity));
        table.text("ISOLATION", node -> isolation.getOrDefault(node.id(), "")).text("HEALTH", NodeInfo::healthReport);
        output.print(nodes, () -> table.format(nodes));
        return ExitCode.OK;
    }

    private int listDevices(ClusterClient cluster, List<NodeInfo> nodes) throws IOException, InterruptedException {
        List<Answer> answers = ask(cluster, nodes, PATIENCE);
        List<DevicesInfo> devices =
                answers.stream().flatMap(answer -> answer.devices().stream()).toList();
        output.print(devices, () -> DeviceTable.format(devices));
        answers.forEach(answer -> answer.failure().map(Output::oneLine).ifPresent(output::warn));
        return ExitCode.OK;
    }

    private List<Answer> ask(ClusterClient cluster, List<NodeInfo> nodes, Duration limit) throws InterruptedException {
        try (Progress progress = new Progress(output::note)) {
            return NodeRequests.ask(
                    nodes.stream().filter(NodeRequests::isLive).toList(),
                    node -> ask(cluster, node),
                    limit,
                    node -> new Answer(
                            node.id(), Optional.empty(), Optional.of(node.id() + " has not answered in time.")),
                    progress);
        }
    }

    private static Answer ask(ClusterClient cluster, NodeInfo node) {
        try {
            return new Answer(node.id(), cluster.node(node.httpAddress()).devicesIfBobbin(), Optional.empty());
        } catch (IOException e) {
            return new Answer(node.id(), Optional.empty(), Optional.of(String.valueOf(e.getMessage())));
        }
    }

    private static String isolation(DevicesInfo node) {
        List<String> phrases = new ArrayList<>(node.inForce());
        if (node.deviceIsolation().equals("waived")) {
            phrases.removeIf(phrase -> phrase.startsWith("devices"));
            phrases.add("waived for devices");
        }
        return phrases.isEmpty() ? "none" : String.join(", ", phrases);
    }
}
