package dev.bobbin.cli.daemon;

import dev.bobbin.cli.kit.ConfOption;
import dev.bobbin.cli.kit.DaemonCommand;
import dev.bobbin.cli.kit.Subcommand;
import dev.bobbin.config.Endpoint;
import dev.bobbin.local.LocalCluster;
import dev.bobbin.local.LocalConfiguration;
import dev.bobbin.local.LocalLayout;
import dev.bobbin.node.daemon.NodeManagerDaemon;
import dev.bobbin.resourcemanager.ResourceManagerDaemon;
import java.io.IOException;
import java.nio.file.Path;
import java.util.function.Consumer;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.ExitCode;
import picocli.CommandLine.Option;

/** {@code bobbin local}. */
@Command(
        name = "local",
        description = "Run a whole cluster in one process, on loopback, until it is stopped.",
        footer = "%nD/conf serves any YARN client. What you put or edit there is kept, apart from the addresses.")
public final class LocalCommand extends Subcommand implements DaemonCommand {
    @Option(names = "--dir", paramLabel = "D", description = "Where it keeps everything. Default: ~/.bobbin/local")
    private Path directory = ConfOption.localDirectory();

    @Option(names = "--nodes", paramLabel = "N", description = "How many nodes. Default: ${DEFAULT-VALUE}")
    private int nodes = 2;

    @Option(names = "--gpus", paramLabel = "N", description = "How many simulated GPUs each node offers. Default: none")
    private int gpus;

    @Option(names = "--base-port", paramLabel = "P", description = "The first of its ports. Default: ${DEFAULT-VALUE}")
    private int basePort = 18_000;

    @Option(
            names = "--conf",
            paramLabel = "DIR",
            description = "XML files to start D/conf from. Those that it already has are kept.")
    private @Nullable Path seed;

    private final Supplier<ResourceManagerDaemon> resourceManager;
    private final Supplier<NodeManagerDaemon> nodeManager;

    public LocalCommand(Supplier<ResourceManagerDaemon> resourceManager, Supplier<NodeManagerDaemon> nodeManager) {
        this.resourceManager = resourceManager;
        this.nodeManager = nodeManager;
    }

    @Override
    public Path stateDirectory() {
        return new LocalLayout(directory, nodes, basePort, gpus).directory();
    }

    @Override
    public Integer call() throws IOException {
        Consumer<String> warnings = warning -> commandLine().getErr().println("warning: " + warning);
        LocalLayout layout;
        try {
            layout = new LocalLayout(directory, nodes, basePort, gpus);
        } catch (IllegalArgumentException e) {
            throw wrongUsage(e.getMessage());
        }
        if (seed != null) {
            LocalConfiguration.seed(layout, seed, warnings);
        }
        try (LocalCluster cluster = LocalCluster.start(resourceManager, nodeManager, layout, warnings)) {
            out().println("Bobbin is up with " + nodes + (nodes == 1 ? " node" : " nodes") + simulated() + ": conf "
                    + layout.conf() + ", web http://localhost:"
                    + cluster.configuration().address(Endpoint.WEB).getPort() + "/, log "
                    + layout.logFile());
            cluster.watch();
        } catch (InterruptedException e) {
            out().println("Bobbin has stopped.");
        }
        return ExitCode.OK;
    }

    private String simulated() {
        return gpus == 0 ? "" : " of " + gpus + (gpus == 1 ? " simulated GPU" : " simulated GPUs");
    }
}
