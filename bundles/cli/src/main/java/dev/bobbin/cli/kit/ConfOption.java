package dev.bobbin.cli.kit;

import dev.bobbin.client.ClusterClient;
import dev.bobbin.config.Configuration;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Optional;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Option;
import picocli.CommandLine.ScopeType;

/** The option {@code --conf}, and where to look without it. Mix it into a command. */
public final class ConfOption {
    @Option(
            names = "--conf",
            paramLabel = "DIR",
            scope = ScopeType.INHERIT,
            description =
                    "The configuration directory. Default: $BOBBIN_CONF_DIR, $HADOOP_CONF_DIR, then the local cluster's.")
    private @Nullable Path given;

    /** Without a local cluster, the last resort is the configuration that ships with the distribution. */
    public Path directory() {
        Path local = localDirectory().resolve("conf");
        return Optional.ofNullable(given)
                .or(() -> variable("BOBBIN_CONF_DIR"))
                .or(() -> variable("HADOOP_CONF_DIR"))
                .orElseGet(() ->
                        Files.isDirectory(local) ? local : Path.of(System.getProperty("bobbin.home", "."), "conf"));
    }

    public Configuration load() {
        return Configuration.load(directory());
    }

    public ClusterClient client() {
        return new ClusterClient(load());
    }

    /** Where {@code bobbin local} lives unless it is told otherwise. */
    public static Path localDirectory() {
        return variable("HOME")
                .orElseGet(() -> Path.of(System.getProperty("user.home")))
                .resolve(".bobbin/local");
    }

    private static Optional<Path> variable(String name) {
        return Optional.ofNullable(System.getenv(name))
                .filter(value -> !value.isBlank())
                .map(Path::of);
    }
}
