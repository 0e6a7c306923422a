package dev.bobbin.host;

import java.io.Flushable;
import java.io.IOException;
import java.nio.file.Path;
import java.util.function.Consumer;

/** The service that opens the process's plugin host. */
public interface PluginHosts {
    /**
     * A process has one host, which its daemons share.
     *
     * <p>Starts the plugins that were installed in earlier runs. One that no longer starts, is no longer trusted or may have ended the last run is reported and skipped.
     *
     * @param stateDirectory under which installed jars are kept
     * @param share passes that directory on to the daemons that may take over, so that they know which plugins ran if this one dies
     */
    PluginHost open(Path stateDirectory, TrustedSigners signers, Flushable share, Consumer<String> warnings)
            throws IOException;

    /** A host for a command that only tries jars out. It does not watch the process for crashes and leaks. */
    PluginHost openScratch(Path directory) throws IOException;

    /** The plugins that came with the distribution, for a process that has no state directory. */
    PluginCatalog builtIn();
}
