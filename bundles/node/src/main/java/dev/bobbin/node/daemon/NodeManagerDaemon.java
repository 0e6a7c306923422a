package dev.bobbin.node.daemon;

import dev.bobbin.config.Configuration;
import dev.bobbin.config.Endpoint;
import dev.bobbin.daemon.Components;
import dev.bobbin.daemon.Daemon;
import dev.bobbin.daemon.DaemonException;
import dev.bobbin.daemon.StartCheck;
import dev.bobbin.daemon.security.LoginService;
import dev.bobbin.daemon.state.DirectoryLock;
import dev.bobbin.daemon.store.LocalStores;
import dev.bobbin.host.PluginCatalog;
import dev.bobbin.host.PluginFolders;
import dev.bobbin.host.PluginHost;
import dev.bobbin.host.PluginHosts;
import dev.bobbin.host.TrustedSigners;
import dev.bobbin.node.NodeManager;
import dev.bobbin.node.NodePlugins;
import dev.bobbin.node.NodeWeb;
import dev.bobbin.node.port.NodePorts;
import java.io.IOException;
import java.nio.file.Path;
import java.util.function.Function;
import org.osgi.service.component.annotations.Activate;
import org.osgi.service.component.annotations.Component;
import org.osgi.service.component.annotations.Reference;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Starts NodeManagers with their plugins and their web routes. One process may run several. */
@Component(service = {Daemon.class, NodeManagerDaemon.class})
public final class NodeManagerDaemon implements Daemon {
    private static final Logger LOG = LoggerFactory.getLogger(NodeManagerDaemon.class);

    /** In the state directory, which a ResourceManager on the same host may use too. */
    private static final String STATE_FOLDER = "nodemanager";

    private final LoginService login;
    private final PluginHosts hosts;
    private final NodePorts ports;
    private final LocalStores stores;
    private final NodeWeb web;

    @Activate
    public NodeManagerDaemon(
            @Reference LoginService login,
            @Reference PluginHosts hosts,
            @Reference NodePorts ports,
            @Reference LocalStores stores,
            @Reference NodeWeb web) {
        this.login = login;
        this.hosts = hosts;
        this.ports = ports;
        this.stores = stores;
        this.web = web;
    }

    /** Starts a node that has its process to itself. It registers in the background. */
    @Override
    public RunningNode start(Configuration configuration) throws IOException {
        configuration.requireSupported();
        return Components.assemble(
                parts -> new RunningNode(parts, withOwnPlugins(parts, configuration), configuration));
    }

    @Override
    public void check(StartCheck check) {
        NodeCheck.run(check, hosts.builtIn());
        login.check(check, Endpoint.NODE_WEB);
        ports.check(check);
        web.check(check);
    }

    /** Starts a node that shares the plugins of a ResourceManager in the same process. */
    public RunningNode start(Configuration configuration, PluginHost host) throws IOException {
        configuration.requireSupported();
        host.addUse(() -> HostedNodePlugins.newestDrivers(host));
        return Components.assemble(parts -> new RunningNode(
                parts, serve(parts, configuration, host, node -> HostedNodePlugins.of(node, host)), configuration));
    }

    private NodeManager withOwnPlugins(Components parts, Configuration configuration) throws IOException {
        Path state = configuration.stateDirectory().resolve(STATE_FOLDER);
        PluginHost host;
        try {
            parts.add(DirectoryLock.take(state, "NodeManager", "Give this one its own bobbin.state-dir."));
            host = parts.add(hosts.open(state, TrustedSigners.of(configuration.settings()), () -> {}, LOG::warn));
        } catch (DaemonException e) {
            return withBuiltInPlugins(parts, configuration, String.valueOf(e.getMessage()));
        } catch (IOException e) {
            return withBuiltInPlugins(
                    parts, configuration, "It cannot use " + state + " (" + e + "); set bobbin.state-dir.");
        }
        host.addUse(() -> HostedNodePlugins.newestDrivers(host));
        NodeManager node = serve(parts, configuration, host, started -> HostedNodePlugins.of(started, host));
        parts.add(PluginFolders.watch(host, new HostedNodePlugins(node, host), configuration, state, LOG::warn));
        return node;
    }

    private NodeManager withBuiltInPlugins(Components parts, Configuration configuration, String reason)
            throws IOException {
        String refusal = "This node can install no plugins. " + reason;
        LOG.warn("{}", refusal);
        PluginCatalog builtIn = hosts.builtIn();
        return serve(parts, configuration, builtIn, node -> HostedNodePlugins.fixed(builtIn, refusal));
    }

    private NodeManager serve(
            Components parts,
            Configuration configuration,
            PluginCatalog catalog,
            Function<NodeManager, NodePlugins> plugins)
            throws IOException {
        NodeWeb.Server server = parts.add(web.bind(configuration, login.logIn(configuration, Endpoint.NODE_WEB)));
        NodeManager node = parts.add(RunningNodeManager.start(configuration, server.port(), ports, stores, catalog));
        server.serve(node, plugins.apply(node));
        return node;
    }
}
