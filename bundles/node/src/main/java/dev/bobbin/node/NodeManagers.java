package dev.bobbin.node;

import dev.bobbin.config.Configuration;
import dev.bobbin.host.PluginCatalog;
import java.io.IOException;

/** The service that starts NodeManagers. One process may run several. */
public interface NodeManagers {
    /**
     * Binds the node's ports, and goes on to register in the background.
     *
     * @param httpPort where the caller serves this node's web routes
     * @param plugins of which the node runs those for devices; see {@link NodeManager#checkDevices}
     * @throws IOException with a message for the operator, such as for a port in use
     */
    NodeManager start(Configuration configuration, int httpPort, PluginCatalog plugins) throws IOException;
}
