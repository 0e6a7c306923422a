package dev.bobbin.cli.daemon;

import dev.bobbin.cli.kit.CommandException;
import dev.bobbin.cli.kit.ConfOption;
import dev.bobbin.cli.kit.Daemon;
import dev.bobbin.cli.kit.Logging;
import dev.bobbin.cli.kit.Services;
import dev.bobbin.config.Configuration;
import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import java.util.concurrent.Callable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;
import picocli.CommandLine.Command;
import picocli.CommandLine.ExitCode;
import picocli.CommandLine.Mixin;

/** {@code bobbin nodemanager}. */
@Command(name = "nodemanager", description = "Run a NodeManager until it is stopped.")
public final class NodeManagerCommand implements Callable<Integer>, Daemon {
    /** The ResourceManager would not admit the node. The systemd unit does not start it again after this status. */
    private static final int REFUSED = 3;

    @Mixin
    private final ConfOption conf = new ConfOption();

    private final Services services;

    public NodeManagerCommand(Services services) {
        this.services = services;
    }

    @Override
    public Path stateDirectory() {
        return conf.load().stateDirectory();
    }

    @Override
    public Integer call() throws IOException {
        Logging.toConsole();
        Logger log = LoggerFactory.getLogger(NodeManagerCommand.class);
        Configuration configuration = conf.load();
        configuration.warnings().forEach(log::warn);
        try (NodeDaemon node = Startup.run(() -> NodeDaemon.start(services, configuration, log::warn))) {
            log.info("The NodeManager {} is up, from {}", node.id(), configuration.directory());
            try {
                NodeDaemon.watch(List.of(node));
            } catch (CommandException e) {
                if (!node.isDismissed()) {
                    throw e;
                }
                log.warn("{}", e.getMessage());
                return node.wasRegistered() ? ExitCode.OK : REFUSED;
            }
        } catch (InterruptedException e) {
            log.info("The NodeManager has stopped");
        }
        return ExitCode.OK;
    }
}
