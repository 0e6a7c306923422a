package dev.bobbin.cli.daemon;

import dev.bobbin.cli.kit.ConfOption;
import dev.bobbin.cli.kit.DaemonCommand;
import dev.bobbin.config.Configuration;
import dev.bobbin.daemon.Daemon;
import dev.bobbin.daemon.Logging;
import dev.bobbin.daemon.store.StoreKind;
import dev.bobbin.resourcemanager.ResourceManagerDaemon;
import java.io.IOException;
import java.nio.file.Path;
import java.util.concurrent.Callable;
import java.util.function.Supplier;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.ExitCode;
import picocli.CommandLine.ITypeConverter;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;
import picocli.CommandLine.TypeConversionException;

/** {@code bobbin resourcemanager}. */
@Command(name = "resourcemanager", description = "Run a ResourceManager until it is stopped.")
public final class ResourceManagerCommand implements Callable<Integer>, DaemonCommand {
    @Mixin
    private final ConfOption conf = new ConfOption();

    @Option(
            names = "--keep-store",
            paramLabel = "sqlite|zookeeper",
            converter = StoreName.class,
            description = "Only note that the next start is to go on with this store, whatever speaks against it.")
    private @Nullable StoreKind kept;

    private final Supplier<ResourceManagerDaemon> resourceManager;

    static final class StoreName implements ITypeConverter<StoreKind> {
        @Override
        public StoreKind convert(String name) {
            return Stream.of(StoreKind.values())
                    .filter(kind -> kind.name().equalsIgnoreCase(name))
                    .findAny()
                    .orElseThrow(() -> new TypeConversionException("'" + name + "' is neither sqlite nor zookeeper"));
        }
    }

    public ResourceManagerCommand(Supplier<ResourceManagerDaemon> resourceManager) {
        this.resourceManager = resourceManager;
    }

    @Override
    public Path stateDirectory() {
        return conf.load().stateDirectory();
    }

    @Override
    public Integer call() throws IOException {
        Logging.toConsole();
        Configuration configuration = conf.load();
        if (kept == null) {
            return Daemon.run("ResourceManager", resourceManager, configuration);
        }
        resourceManager.get().keepStore(configuration, kept);
        return ExitCode.OK;
    }
}
