package dev.bobbin.cli.admin;

import dev.bobbin.cli.kit.CommandException;
import dev.bobbin.cli.kit.ConfOption;
import dev.bobbin.cli.kit.Output;
import dev.bobbin.cli.kit.Progress;
import dev.bobbin.cli.kit.Table;
import dev.bobbin.client.PluginRollout;
import dev.bobbin.client.PluginRollout.Outcome;
import dev.bobbin.client.PluginRollout.Result;
import dev.bobbin.client.model.PluginInfo;
import java.io.IOException;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.ExitCode;
import picocli.CommandLine.Option;

/** The option {@code --nodes} of {@code bobbin plugin}, and the output that goes with it. Mix it into a command. */
final class NodesOption {
    /** One of the rollout's operations. */
    interface Operation {
        List<Outcome> run(PluginRollout rollout) throws IOException, InterruptedException;
    }

    @Option(
            names = "--nodes",
            paramLabel = "NODE",
            split = ",",
            description = "Act on the device plugins of NodeManagers instead: all, or some by id or host.")
    private @Nullable List<String> names;

    boolean isGiven() {
        return names != null;
    }

    /** Prints the nodes' plugins, and returns the exit status. */
    int list(ConfOption conf, Output output) throws IOException, InterruptedException {
        List<Outcome> outcomes = run(conf, output, PluginRollout::list);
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

    /** Prints what became of each node, and returns the exit status. */
    int change(ConfOption conf, Output output, Operation operation) throws IOException, InterruptedException {
        List<Outcome> outcomes = run(conf, output, operation);
        output.print(
                outcomes,
                new Table<Outcome>()
                        .text("NODE", Outcome::node)
                        .text("RESULT", outcome -> outcome.result().name())
                        .text("DETAIL", Outcome::detail));
        return status(outcomes);
    }

    private List<Outcome> run(ConfOption conf, Output output, Operation operation)
            throws IOException, InterruptedException {
        if (names == null || names.isEmpty()) {
            throw new CommandException("--nodes names no node. Write all, or see: bobbin nodes");
        }
        try (Progress progress = new Progress(output::note)) {
            return operation.run(new PluginRollout(conf.client(), names, progress));
        }
    }

    private static int status(List<Outcome> outcomes) {
        return PluginRollout.succeeded(outcomes) ? ExitCode.OK : ExitCode.SOFTWARE;
    }
}
