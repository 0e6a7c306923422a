package dev.bobbin.web.rm.server;

import dev.bobbin.client.Transport;
import dev.bobbin.config.AdminToken;
import dev.bobbin.config.Configuration;
import dev.bobbin.config.Endpoint;
import dev.bobbin.daemon.StartCheck;
import dev.bobbin.daemon.security.AuditLog;
import dev.bobbin.daemon.security.Identities;
import dev.bobbin.resourcemanager.port.ActiveManager;
import dev.bobbin.resourcemanager.port.HaStatus;
import dev.bobbin.resourcemanager.port.ManagerWeb;
import dev.bobbin.web.RouteRegistry;
import dev.bobbin.web.WebServer;
import dev.bobbin.web.http.Authenticator;
import dev.bobbin.web.http.Listener;
import dev.bobbin.web.http.Router;
import dev.bobbin.web.http.SiteAdministrators;
import dev.bobbin.web.inspect.Inspection;
import dev.bobbin.web.rm.KernelStatuses;
import dev.bobbin.web.rm.ManagerContext;
import dev.bobbin.web.rm.NodeQueries;
import dev.bobbin.web.rm.StandbyContext;
import dev.bobbin.web.rm.access.TokenAuthority;
import dev.bobbin.web.rm.access.UserTokens;
import dev.bobbin.web.rm.proxy.ProxyAddress;
import dev.bobbin.web.rm.proxy.ProxyRoutes;
import dev.bobbin.web.token.NodePasses;
import java.io.IOException;
import java.time.InstantSource;
import java.util.Optional;
import org.eclipse.jetty.server.Server;
import org.osgi.service.component.annotations.Activate;
import org.osgi.service.component.annotations.Component;
import org.osgi.service.component.annotations.Reference;

/** Binds the web server of a ResourceManager. */
@Component
public final class ManagerWebServers implements ManagerWeb {
    private final RouteRegistry registry;

    @Activate
    public ManagerWebServers(@Reference RouteRegistry registry) {
        this.registry = registry;
    }

    @Override
    public void check(StartCheck check) {
        WebServer.check(check, Endpoint.WEB);
        check.read(() -> Inspection.check(check.settings()));
        ProxyRoutes.check(check);
    }

    @Override
    public Server bind(Configuration configuration, Identities identities) throws IOException {
        WebServer server = new WebServer(registry, configuration, Endpoint.WEB);
        return new Bound(server, ProxyAddress.serve(server, configuration, identities), configuration, identities);
    }

    private record Bound(
            WebServer server, Optional<Listener> proxyAddress, Configuration configuration, Identities identities)
            implements Server {
        @Override
        public int port() {
            return server.port();
        }

        @Override
        public void serve(ActiveManager manager, HaStatus status) throws IOException {
            AdminToken administrator = AdminToken.readOrCreate(configuration.stateDirectory());
            boolean takesDelegation = configuration
                    .settings()
                    .flag("yarn.resourcemanager.webapp.delegation-token-auth-filter.enabled", true);
            UserTokens tokens = new UserTokens(administrator, InstantSource.system());
            Authenticator authenticator = new Authenticator(
                    identities,
                    new TokenAuthority(
                            administrator,
                            tokens,
                            manager.services().clients().access(),
                            takesDelegation ? manager.hadoop().issuer() : Optional.empty()),
                    configuration.settings());
            NodePasses passes = new NodePasses(InstantSource.system());
            Transport transport = Transport.of(configuration);
            NodeQueries nodes = new NodeQueries(transport, passes);
            AuditLog audit = new AuditLog(configuration.stateDirectory());
            server.serve(
                    new ManagerContext(
                            configuration, manager, status, server, authenticator, identities, tokens, passes, nodes),
                    routes -> new Router(routes, authenticator, Optional.of(audit), KernelStatuses::of));
            // Only now can a node have its pass checked.
            manager.rollouts().connect(new RestNodeGateway(transport, passes));
        }

        /** A standby judges no tokens: it refers their holders to the active one. */
        @Override
        public void standBy(HaStatus status) throws IOException {
            Authenticator authenticator = new Authenticator(
                    identities,
                    new SiteAdministrators(
                            identities,
                            configuration.settings(),
                            "This ResourceManager is a standby, and takes no token."),
                    configuration.settings());
            server.serve(
                    new StandbyContext(configuration, status, authenticator, identities),
                    routes -> new Router(routes, authenticator, Optional.empty(), Router.StatusMapper.NONE));
        }

        @Override
        public void close() {
            proxyAddress.ifPresent(Listener::close);
            server.close();
        }
    }
}
