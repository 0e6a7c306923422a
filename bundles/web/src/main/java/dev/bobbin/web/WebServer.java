package dev.bobbin.web;

import dev.bobbin.api.cluster.NodeId;
import dev.bobbin.api.queue.User;
import dev.bobbin.config.AdminToken;
import dev.bobbin.config.Configuration;
import dev.bobbin.config.Endpoint;
import dev.bobbin.config.KeyStores;
import dev.bobbin.config.Protection;
import dev.bobbin.daemon.security.AuditLog;
import dev.bobbin.daemon.security.Identities;
import dev.bobbin.node.NodeManager;
import dev.bobbin.node.NodePlugins;
import dev.bobbin.node.NodeWeb;
import dev.bobbin.resourcemanager.port.ActiveManager;
import dev.bobbin.resourcemanager.port.ManagerWeb;
import dev.bobbin.resourcemanager.port.Standing;
import dev.bobbin.web.access.MetricsAccess;
import dev.bobbin.web.access.Permissions;
import dev.bobbin.web.http.Gate;
import dev.bobbin.web.http.Listener;
import dev.bobbin.web.http.Route;
import dev.bobbin.web.http.Router;
import dev.bobbin.web.node.NodeRoutes;
import dev.bobbin.web.node.PassCheck;
import dev.bobbin.web.proxy.ApplicationProxy;
import dev.bobbin.web.rm.ResourceManagerRoutes;
import dev.bobbin.web.rm.RoleRoutes;
import java.io.IOException;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.List;
import java.util.Optional;
import java.util.function.Predicate;
import javax.net.ssl.SSLContext;

/** A daemon's web server. It binds first and serves later, since a node must know its port before it starts. */
public final class WebServer implements ManagerWeb.Server, NodeWeb.Server {
    private final Configuration configuration;
    private final Identities identities;
    private final Optional<SSLContext> tls;
    private final Listener listener;

    /** What lasts only for as long as a ResourceManager is active. */
    private final Deque<Runnable> ofTerm = new ArrayDeque<>();

    private WebServer(Configuration configuration, Endpoint endpoint, Identities identities) throws IOException {
        this.configuration = configuration;
        this.identities = identities;
        tls = configuration.protection().usesTls() ? Optional.of(KeyStores.server(configuration)) : Optional.empty();
        listener = Listener.bind(
                configuration,
                endpoint,
                configuration.bindAddress(endpoint).getPort(),
                endpoint.key(configuration.protection()),
                tls);
    }

    /**
     * Takes an endpoint's port.
     *
     * @throws IOException with a message for the operator
     */
    public static WebServer bind(Configuration configuration, Endpoint endpoint, Identities identities)
            throws IOException {
        return new WebServer(configuration, endpoint, identities);
    }

    @Override
    public int port() {
        return listener.port();
    }

    @Override
    public void createAdminToken() throws IOException {
        AdminToken.readOrCreate(configuration.stateDirectory());
    }

    /** Serves an active ResourceManager's routes, and makes the administrator's token if there is none. */
    @Override
    public synchronized void serve(ActiveManager manager, Standing standing) throws IOException {
        Permissions permissions =
                new Permissions(manager.kernel(), identities, AdminToken.readOrCreate(configuration.stateDirectory()));
        Gate gate = new Gate(identities, permissions, configuration.settings());
        Optional<AuditLog> audit = Optional.of(new AuditLog(configuration.stateDirectory()));

        ApplicationProxy proxy =
                new ApplicationProxy(configuration, manager.kernel(), permissions, gate, port(), this::bindBeside);
        ofTerm.push(proxy::close);
        proxy.start();

        ResourceManagerRoutes routes =
                new ResourceManagerRoutes(configuration, manager, standing, permissions, gate, proxy);
        ofTerm.push(routes::close);
        listener.serve(new Router(
                guarded(
                        routes.all(),
                        user -> manager.kernel().call(kernel -> kernel.access().isAdministrator(user))),
                gate,
                audit));
    }

    /** Another port on the ResourceManager's web address. */
    private Listener bindBeside(int port, String setting) throws IOException {
        return Listener.bind(configuration, Endpoint.WEB, port, setting, tls);
    }

    /** Serves a standby's routes, in the place of any others. */
    @Override
    public synchronized void standBy(Standing standing) throws IOException {
        listener.serve(new Router(
                RoleRoutes.ofStandby(standing, configuration.protection(), System.currentTimeMillis()),
                new Gate(identities, RoleRoutes.NO_TOKENS, configuration.settings()),
                Optional.empty()));
        endTerm();
    }

    /** Serves a NodeManager's routes. Those that change something take a pass from its ResourceManager. */
    @Override
    public void serve(NodeManager node, NodePlugins plugins) throws IOException {
        PassCheck passes = new PassCheck(configuration, new NodeId(node.id().host(), port()).toString());
        listener.serve(new Router(
                guarded(
                        NodeRoutes.of(node, plugins, configuration, identities, port()),
                        Protection.administrators(configuration.settings())::allows),
                new Gate(identities, passes, configuration.settings()),
                Optional.of(new AuditLog(configuration.stateDirectory()))));
    }

    private List<Route> guarded(List<Route> routes, Predicate<User> isAdministrator) {
        return MetricsAccess.restrict(routes, configuration.settings(), identities, isAdministrator);
    }

    private void endTerm() {
        while (!ofTerm.isEmpty()) {
            ofTerm.pop().run();
        }
    }

    @Override
    public synchronized void close() {
        listener.close();
        endTerm();
    }
}
