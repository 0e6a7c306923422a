package dev.bobbin.cli.simulate;

import dev.bobbin.cli.kit.Progress;
import dev.bobbin.cli.kit.ReportCommand;
import dev.bobbin.simulator.workload.ClusterSnapshot;
import dev.bobbin.simulator.workload.SlsJson;
import dev.bobbin.simulator.workload.Workload;
import java.io.IOException;
import java.io.Writer;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Map;
import picocli.CommandLine.Command;
import picocli.CommandLine.Parameters;

/** {@code bobbin snapshot}. */
@Command(
        name = "snapshot",
        description = "Save a cluster's nodes and live work, for 'bobbin simulate'.",
        footer = "%nNobody knows how long containers will run. Each is given its age again, and at least a minute.")
public final class SnapshotCommand extends ReportCommand {
    @Parameters(paramLabel = "FILE", description = "Where to write it.")
    private Path file = Path.of("");

    @Override
    protected void run() throws IOException {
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
    }
}
