package dev.bobbin.cli.daemon;

import dev.bobbin.cli.kit.ConfOption;
import dev.bobbin.cli.kit.Daemon;
import dev.bobbin.cli.kit.Logging;
import dev.bobbin.cli.kit.Services;
import dev.bobbin.config.Configuration;
import dev.bobbin.config.Endpoint;
import dev.bobbin.config.Links;
import dev.bobbin.config.Managers;
import dev.bobbin.daemon.store.StoreKind;
import java.io.IOException;
import java.nio.file.Path;
import java.util.Optional;
import java.util.concurrent.Callable;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;
import picocli.CommandLine.Command;
import picocli.CommandLine.ExitCode;
import picocli.CommandLine.ITypeConverter;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;
import picocli.CommandLine.TypeConversionException;

/** {@code bobbin resourcemanager}. */
@Command(name = "resourcemanager", description = "Run a ResourceManager until it is stopped.")
public final class ResourceManagerCommand implements Callable<Integer>, Daemon {
    @Mixin
    private final ConfOption conf = new ConfOption();

    @Option(
            names = "--keep-store",
            paramLabel = "sqlite|zookeeper",
            converter = StoreName.class,
            description = "Only note that the next start is to go on with this store, whatever speaks against it.")
    private @Nullable StoreKind kept;

    private final Services services;

    static final class StoreName implements ITypeConverter<StoreKind> {
        @Override
        public StoreKind convert(String name) {
            return Stream.of(StoreKind.values())
                    .filter(kind -> kind.name().equalsIgnoreCase(name))
                    .findAny()
                    .orElseThrow(() -> new TypeConversionException("'" + name + "' is neither sqlite nor zookeeper"));
        }
    }

    public ResourceManagerCommand(Services services) {
        this.services = services;
    }

    @Override
    public Path stateDirectory() {
        return conf.load().stateDirectory();
    }

    @Override
    public Integer call() throws IOException {
        Logging.toConsole();
        Logger log = LoggerFactory.getLogger(ResourceManagerCommand.class);
        Configuration files = conf.load();
        files.warnings().forEach(log::warn);
        Optional<String> id = Managers.ownId(files);
        Configuration configuration = id.map(files::ofManager).orElse(files);
        if (kept != null) {
            ManagerStores.keep(services, configuration, kept);
            log.info("The choice is noted in {}. Start the ResourceManager as usual", configuration.stateDirectory());
            return ExitCode.OK;
        }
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
