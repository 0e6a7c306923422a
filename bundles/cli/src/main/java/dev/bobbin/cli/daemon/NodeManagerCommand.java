package dev.bobbin.cli.daemon;

import dev.bobbin.cli.kit.ConfOption;
import dev.bobbin.cli.kit.DaemonCommand;
import dev.bobbin.daemon.Daemon;
import dev.bobbin.daemon.Logging;
import dev.bobbin.node.daemon.NodeManagerDaemon;
import java.io.IOException;
import java.nio.file.Path;
import java.util.concurrent.Callable;
import java.util.function.Supplier;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;

/** {@code bobbin nodemanager}. */
@Command(name = "nodemanager", description = "Run a NodeManager until it is stopped.")
public final class NodeManagerCommand implements Callable<Integer>, DaemonCommand {
    @Mixin
    private final ConfOption conf = new ConfOption();

    private final Supplier<NodeManagerDaemon> nodeManager;

    public NodeManagerCommand(Supplier<NodeManagerDaemon> nodeManager) {
        this.nodeManager = nodeManager;
    }

    @Override
    public Path stateDirectory() {
        return conf.load().stateDirectory();
    }

    @Override
    public Integer call() throws IOException {
        Logging.toConsole();
        return Daemon.run("NodeManager", nodeManager, conf.load());
    }
}
