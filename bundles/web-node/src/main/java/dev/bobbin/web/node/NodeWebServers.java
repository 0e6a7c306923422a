package dev.bobbin.web.node;

import dev.bobbin.api.cluster.NodeId;
import dev.bobbin.config.Configuration;
import dev.bobbin.config.Endpoint;
import dev.bobbin.daemon.StartCheck;
import dev.bobbin.daemon.security.AuditLog;
import dev.bobbin.daemon.security.Identities;
import dev.bobbin.node.NodeManager;
import dev.bobbin.node.NodePlugins;
import dev.bobbin.node.NodeWeb;
import dev.bobbin.web.RouteRegistry;
import dev.bobbin.web.WebServer;
import dev.bobbin.web.http.Authenticator;
import dev.bobbin.web.http.Router;
import dev.bobbin.web.inspect.Inspection;
import java.io.IOException;
import java.util.Optional;
import org.osgi.service.component.annotations.Activate;
import org.osgi.service.component.annotations.Component;
import org.osgi.service.component.annotations.Reference;

/** Binds the web server of a NodeManager. Its routes that change something take a pass from the ResourceManager. */
@Component
public final class NodeWebServers implements NodeWeb {
    private final RouteRegistry registry;

    @Activate
    public NodeWebServers(@Reference RouteRegistry registry) {
        this.registry = registry;
    }

    @Override
    public void check(StartCheck check) {
        WebServer.check(check, Endpoint.NODE_WEB);
        check.read(() -> Inspection.check(check.settings()));
    }

    @Override
    public Server bind(Configuration configuration, Identities identities) throws IOException {
        WebServer server = new WebServer(registry, configuration, Endpoint.NODE_WEB);
        return new Bound(server, System.nanoTime(), configuration, identities);
    }

    private record Bound(WebServer server, long at, Configuration configuration, Identities identities)
            implements Server {
        @Override
        public int port() {
            return server.port();
        }

        @Override
        public void serve(NodeManager node, NodePlugins plugins) throws IOException {
            PassVerifier passes = new PassVerifier(
                    configuration, identities, new NodeId(node.id().host(), port()).toString(), at);
            Authenticator authenticator = new Authenticator(identities, passes, configuration.settings());
            AuditLog audit = new AuditLog(configuration.stateDirectory());
            server.serve(
                    new NodeContext(configuration, identities, authenticator, node, plugins, port()),
                    routes -> new Router(routes, authenticator, Optional.of(audit), Router.StatusMapper.NONE));
        }

        @Override
        public void close() {
            server.close();
        }
    }
}
