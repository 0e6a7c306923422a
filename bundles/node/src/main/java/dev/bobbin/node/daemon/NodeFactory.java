package dev.bobbin.node.daemon;

import dev.bobbin.config.Configuration;
import dev.bobbin.daemon.Components;
import dev.bobbin.daemon.store.LocalStores;
import dev.bobbin.host.PluginCatalog;
import dev.bobbin.node.NodeManager;
import dev.bobbin.node.NodeManagers;
import dev.bobbin.node.port.NodePorts;
import java.io.IOException;
import org.osgi.service.component.annotations.Activate;
import org.osgi.service.component.annotations.Component;
import org.osgi.service.component.annotations.Reference;

/** Starts NodeManagers on whichever bundle speaks Hadoop's protocols. */
@Component
public final class NodeFactory implements NodeManagers {
    private final NodePorts ports;
    private final LocalStores stores;

    @Activate
    public NodeFactory(@Reference NodePorts ports, @Reference LocalStores stores) {
        this.stores = stores;
        this.ports = ports;
    }

    @Override
    public NodeManager start(Configuration configuration, int httpPort, PluginCatalog plugins) throws IOException {
        return Components.assemble(
                parts -> new RunningNodeManager(configuration, httpPort, ports, stores, plugins, parts));
    }
}
