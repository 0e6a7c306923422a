package dev.bobbin.cli.simulate;

import dev.bobbin.cli.kit.ConfOption;
import dev.bobbin.cli.kit.Output;
import dev.bobbin.cli.kit.Progress;
import dev.bobbin.simulator.workload.ClusterSnapshot;
import dev.bobbin.simulator.workload.SlsJson;
import dev.bobbin.simulator.workload.Workload;
import java.io.IOException;
import java.io.Writer;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Map;
import java.util.concurrent.Callable;
import picocli.CommandLine.Command;
import picocli.CommandLine.ExitCode;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Parameters;

/** {@code bobbin snapshot}. */
@Command(
        name = "snapshot",
        description = "Save a cluster's nodes and live work, for 'bobbin simulate'.",
        footer = "%nNobody knows how long containers will run. Each is given its age again, and at least a minute.")
public final class SnapshotCommand implements Callable<Integer> {
    @Parameters(paramLabel = "FILE", description = "Where to write it.")
    private Path file = Path.of("");

    @Mixin
    private final ConfOption conf = new ConfOption();

    @Mixin
    private final Output output = new Output();

    @Override
    public Integer call() throws IOException {
        Workload workload;
        try (Progress progress = new Progress(output::note)) {
            workload = ClusterSnapshot.take(conf.client(), progress);
        }
        try (Writer out = Files.newBufferedWriter(file)) {
            SlsJson.write(workload, out);
        }
        int nodes = workload.nodes().size();
        int applications = workload.jobs().size();
        output.print(
                Map.of("nodes", nodes, "applications", applications),
                () -> "Wrote " + nodes + " nodes and " + applications + " applications to " + file + ".");
        return ExitCode.OK;
    }
}
