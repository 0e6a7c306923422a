package dev.bobbin.host;

import java.io.IOException;
import java.nio.file.Path;
import java.util.function.Consumer;

/** The service that opens the process's plugin host. */
public interface PluginHosts {
    /**
     * A process has one host, which its daemons share.
     *
     * <p>Starts the plugins that were installed in earlier runs. One that no longer starts, or is no longer trusted, is reported and skipped.
     *
     * @param stateDirectory under which installed jars are kept
     */
    PluginHost open(Path stateDirectory, TrustedSigners signers, Consumer<String> warnings) throws IOException;

    /** The plugins that came with the distribution, for a process that has no state directory. */
    PluginCatalog builtIn();
}
