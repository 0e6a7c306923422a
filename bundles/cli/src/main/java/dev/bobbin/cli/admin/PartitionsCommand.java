package dev.bobbin.cli.admin;

import dev.bobbin.api.view.PartitionView;
import dev.bobbin.cli.kit.ReportCommand;
import dev.bobbin.cli.kit.Table;
import dev.bobbin.client.model.NodeInfo;
import dev.bobbin.client.model.PartitionInfo;
import java.io.IOException;
import java.math.BigDecimal;
import java.util.List;
import java.util.stream.Collectors;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

/** {@code bobbin partitions} and its subcommands, each of which ends by listing the partitions. */
@Command(name = "partitions", description = "List the partitions and their stranded devices, or label nodes.")
public final class PartitionsCommand extends ReportCommand {
    private static final String NODES = "A node as HOST:PORT, or all the nodes of a HOST.";

    @Override
    protected void run() throws IOException {
        List<PartitionInfo> partitions = conf.client().partitions();
        Table<PartitionInfo> table = new Table<PartitionInfo>()
                .text("PARTITION", partition -> partition.name().isEmpty() ? "(default)" : partition.name())
                .text("LENDS", partition -> partition.exclusive() ? "no" : "yes")
                .number("NODES", PartitionInfo::nodes)
                .amounts(partitions, List.of(PartitionInfo::used, PartitionInfo::capacity))
                .text(
                        "DEVICES",
                        partition -> partition.devices().stream()
                                .map(PartitionsCommand::describe)
                                .collect(Collectors.joining("; ")));
        output.print(partitions, table);
    }

    private static String describe(PartitionInfo.Devices devices) {
        return devices.type() + ": " + plain(devices.free()) + " free, " + plain(devices.stranded())
                + " of them stranded";
    }

    private static String plain(double number) {
        return BigDecimal.valueOf(number).stripTrailingZeros().toPlainString();
    }

    @Command(name = "add", description = "Add a label to the cluster.")
    void add(
            @Parameters(paramLabel = "LABEL") String label,
            @Option(names = "--non-exclusive", description = "Lend its idle nodes to unlabelled work.") boolean lends)
            throws IOException {
        conf.client().addLabel(label, !lends);
        run();
    }

    @Command(name = "remove", description = "Remove a label. Its nodes return to the default partition.")
    void remove(@Parameters(paramLabel = "LABEL") String label) throws IOException {
        conf.client().removeLabel(label);
        run();
    }

    @Command(name = "assign", description = "Move nodes to a label's partition. Their containers keep running.")
    void assign(
            @Parameters(index = "0", paramLabel = "LABEL") String label,
            @Parameters(index = "1..*", arity = "1..*", paramLabel = "NODE", description = NODES) List<String> nodes)
            throws IOException {
        List<String> known = conf.client().nodes().stream().map(NodeInfo::id).toList();
        for (String node : nodes) {
            conf.client().assign(node, label);
            if (known.stream().noneMatch(id -> id.equals(node) || id.startsWith(node + ":"))) {
                output.warn("No node is called " + node + ". If one joins, this applies to it. See: bobbin nodes");
            }
        }
        run();
    }

    @Command(name = "unassign", description = "Move nodes to the default partition.")
    void unassign(@Parameters(arity = "1..*", paramLabel = "NODE", description = NODES) List<String> nodes)
            throws IOException {
        assign(PartitionView.DEFAULT, nodes);
    }
}
