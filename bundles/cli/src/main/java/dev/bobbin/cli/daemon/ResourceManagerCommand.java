package dev.bobbin.cli.daemon;

import dev.bobbin.cli.kit.ConfOption;
import dev.bobbin.cli.kit.Logging;
import dev.bobbin.cli.kit.Services;
import dev.bobbin.config.Configuration;
import dev.bobbin.config.Endpoint;
import dev.bobbin.config.Links;
import dev.bobbin.config.Managers;
import java.io.IOException;
import java.util.Optional;
import java.util.concurrent.Callable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;
import picocli.CommandLine.Command;
import picocli.CommandLine.ExitCode;
import picocli.CommandLine.Mixin;

/** {@code bobbin resourcemanager}. */
@Command(name = "resourcemanager", description = "Run a ResourceManager until it is stopped.")
public final class ResourceManagerCommand implements Callable<Integer> {
    @Mixin
    private final ConfOption conf = new ConfOption();

    private final Services services;

    public ResourceManagerCommand(Services services) {
        this.services = services;
    }

    @Override
    public Integer call() throws IOException {
        Logging.toConsole();
        Logger log = LoggerFactory.getLogger(ResourceManagerCommand.class);
        Configuration files = conf.load();
        files.warnings().forEach(log::warn);
        Optional<String> id = Managers.ownId(files);
        Configuration configuration = id.map(files::ofManager).orElse(files);
        String up = "The ResourceManager is up, from " + configuration.directory() + ": clients at "
                + Links.authority(configuration.address(Endpoint.CLIENT)) + ", console at "
                + configuration.protection().url(Links.authority(configuration.address(Endpoint.WEB)));
        try {
            if (id.isPresent()) {
                try (Candidate candidate = Startup.run(() -> Candidate.start(services, configuration, id.get()))) {
                    log.info("{}, as the standby {}", up, id.get());
                    candidate.run();
                }
            } else {
                try (ResourceManagerDaemon daemon =
                        Startup.run(() -> ResourceManagerDaemon.start(services, configuration, log::warn))) {
                    log.info("{}", up);
                    daemon.watch();
                }
            }
        } catch (InterruptedException e) {
            log.info("The ResourceManager has stopped");
        }
        return ExitCode.OK;
    }
}
