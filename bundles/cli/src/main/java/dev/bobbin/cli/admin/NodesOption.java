package dev.bobbin.cli.admin;

import dev.bobbin.cli.kit.CommandException;
import dev.bobbin.cli.kit.ConfOption;
import dev.bobbin.cli.kit.Output;
import dev.bobbin.cli.kit.Progress;
import dev.bobbin.cli.kit.Table;
import dev.bobbin.client.PluginRollout;
import dev.bobbin.client.PluginRollout.Outcome;
import dev.bobbin.client.model.PluginInfo;
import dev.bobbin.client.model.RolloutInfo;
import java.io.IOException;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.ExitCode;
import picocli.CommandLine.Option;

/** The option {@code --nodes} of {@code bobbin plugin}, and the output that goes with it. Mix it into a command. */
final class NodesOption {
    private static final List<String> ALL = List.of("all");

    /** One of the rollout's operations. */
    interface Operation<T> {
        T run(PluginRollout rollout) throws IOException, InterruptedException;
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
                        .text("SIGNER", row -> PolicyText.signer(row.getValue().jar()))
                        .text("SHA-256", row -> PolicyText.sha256(row.getValue().jar()))
                        .format(rows));
        outcomes.stream()
                .filter(outcome -> !outcome.detail().isEmpty())
                .forEach(outcome -> output.warn(Output.oneLine(outcome.node() + ": " + outcome.detail())));
        return status(outcomes);
    }

    /** Prints what became of each node, and returns the exit status. */
    int change(ConfOption conf, Output output, Operation<List<Outcome>> operation)
            throws IOException, InterruptedException {
        return print(output, run(conf, output, operation));
    }

    /** The same, for an operation that ends with a roll-out that has settled. */
    int follow(ConfOption conf, Output output, Operation<RolloutInfo> operation)
            throws IOException, InterruptedException {
        return run(conf, output, nodes -> {
            RolloutInfo rollout = operation.run(nodes);
            return explain(output, rollout, print(output, nodes.outcomes(rollout)));
        });
    }

    /** Waits for a bundle to reach all nodes, and tells of it on standard error. Returns the exit status. */
    int followQuietly(ConfOption conf, Output output, String bundle) throws IOException, InterruptedException {
        return run(conf, output, nodes -> {
            RolloutInfo rollout = nodes.follow(bundle);
            output.note(RolloutText.of(rollout));
            return rollout.state().equals("done") ? status(nodes.outcomes(rollout)) : ExitCode.SOFTWARE;
        });
    }

    private static int explain(Output output, RolloutInfo rollout, int status) {
        if (rollout.state().equals("done")) {
            return status;
        }
        output.warn(RolloutText.heading(rollout));
        return ExitCode.SOFTWARE;
    }

    private static int print(Output output, List<Outcome> outcomes) throws IOException {
        output.print(
                outcomes,
                new Table<Outcome>()
                        .text("NODE", Outcome::node)
                        .text("RESULT", outcome -> outcome.result().name())
                        .text("DETAIL", Outcome::detail));
        return status(outcomes);
    }

    <T> T run(ConfOption conf, Output output, Operation<T> operation) throws IOException, InterruptedException {
        if (names != null && names.isEmpty()) {
            throw new CommandException("--nodes names no node. Write all, or see: bobbin nodes");
        }
        try (Progress progress = new Progress(output::note)) {
            return operation.run(new PluginRollout(conf.client(), names == null ? ALL : names, progress));
        }
    }

    private static int status(List<Outcome> outcomes) {
        return PluginRollout.succeeded(outcomes) ? ExitCode.OK : ExitCode.SOFTWARE;
    }
}
