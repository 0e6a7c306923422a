package dev.bobbin.cli.admin;

import dev.bobbin.cli.kit.ReportCommand;
import dev.bobbin.cli.kit.Table;
import dev.bobbin.client.model.QueueInfo;
import java.io.IOException;
import java.util.List;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;

/** {@code bobbin queues}. */
@Command(name = "queues", description = "List the queues, with their resources as used/guaranteed/maximum.")
public final class QueuesCommand extends ReportCommand {
    @Option(
            names = "--label",
            paramLabel = "L",
            description = "In the partition with this label, and not the default one.")
    private String label = "";

    @Override
    protected void run() throws IOException {
        List<QueueInfo> queues = conf.client().queues(label);
        Table<QueueInfo> table = new Table<QueueInfo>()
                .text("QUEUE", QueueInfo::path)
                .text("STATE", QueueInfo::state)
                .number("APPS", QueueInfo::applications)
                .number("CONTAINERS", QueueInfo::containers)
                .number("WAITING", QueueInfo::pendingContainers)
                .number("RESERVED", QueueInfo::reservedContainers)
                .amounts(queues, List.of(QueueInfo::used, QueueInfo::guarantee, QueueInfo::maximum));
        output.print(
                queues,
                () -> table.format(queues)
                        + "\n\nWAITING and RESERVED count containers. Resources are used/guaranteed/maximum.");
    }
}
