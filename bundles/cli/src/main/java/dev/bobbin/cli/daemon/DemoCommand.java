package dev.bobbin.cli.daemon;

import dev.bobbin.cli.kit.Subcommand;
import dev.bobbin.client.yarn.YarnClients;
import dev.bobbin.local.demo.Demo;
import dev.bobbin.node.daemon.NodeManagerDaemon;
import dev.bobbin.resourcemanager.ResourceManagerDaemon;
import java.io.IOException;
import java.util.function.Supplier;
import picocli.CommandLine.Command;
import picocli.CommandLine.ExitCode;

/** {@code bobbin demo}. */
@Command(name = "demo", description = "Start a cluster, run a job on it, and swap the scheduler under the job.")
public final class DemoCommand extends Subcommand {
    private final Demo demo;

    public DemoCommand(
            Supplier<ResourceManagerDaemon> resourceManager,
            Supplier<NodeManagerDaemon> nodeManager,
            Supplier<YarnClients> yarnClients) {
        demo = new Demo(resourceManager, nodeManager, yarnClients);
    }

    @Override
    public Integer call() throws IOException, InterruptedException {
        demo.run(out());
        out().printf(
                        "%nFor a cluster that stays: bobbin local%nThen, from another terminal: bobbin run -n 3 -- hostname%n");
        return ExitCode.OK;
    }
}
