package dev.bobbin.cli.admin;

import dev.bobbin.client.model.NodeInfo;
import java.io.IOException;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.concurrent.Callable;
import java.util.stream.Collectors;
import picocli.CommandLine.Command;
import picocli.CommandLine.ExitCode;
import picocli.CommandLine.Option;
import picocli.CommandLine.ParentCommand;

/** {@code bobbin nodes refresh}. */
@Command(
        name = "refresh",
        description = "Read the include and exclude files and dynamic-resources.xml again.",
        footer =
                "%nA node that is no longer admitted finishes its work, and is then decommissioned. To call that off, admit it and refresh again.")
final class NodesRefreshCommand implements Callable<Integer> {
    @ParentCommand
    private NodesCommand nodes = new NodesCommand();

    @Option(names = "--now", description = "Decommission at once, and end the nodes' containers.")
    private boolean isNow;

    @Option(
            names = "--timeout",
            paramLabel = "SECONDS",
            description = "How long the work may take; -1 for no limit. Default: as configured, or an hour.")
    private Optional<Integer> timeout = Optional.empty();

    @Override
    public Integer call() throws IOException {
        List<NodeInfo> all = nodes.conf.client().refreshNodes(!isNow, timeout);
        nodes.output.print(
                all,
                () -> "Refreshed the nodes."
                        + all.stream()
                                .filter(node -> node.state().startsWith("DECOMMISSION"))
                                .map(node ->
                                        "\n" + node.id() + " is " + node.state().toLowerCase(Locale.ROOT) + ".")
                                .collect(Collectors.joining()));
        return ExitCode.OK;
    }
}
