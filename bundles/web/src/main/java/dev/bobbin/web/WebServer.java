package dev.bobbin.web;

import dev.bobbin.config.Configuration;
import dev.bobbin.config.Endpoint;
import dev.bobbin.config.KeyStores;
import dev.bobbin.web.http.Listener;
import dev.bobbin.web.http.Route;
import dev.bobbin.web.http.Router;
import java.io.IOException;
import java.util.List;
import java.util.Optional;
import java.util.function.Function;
import javax.net.ssl.SSLContext;

/** A daemon's web server. It binds first and serves later, since a node must know its port before it starts. */
public final class WebServer implements AutoCloseable {
    private final RouteRegistry registry;
    private final Configuration configuration;
    private final Endpoint endpoint;
    private final Optional<SSLContext> tls;
    private final Listener listener;
    private RouteTable table = new RouteTable();

    /**
     * Takes an endpoint's port.
     *
     * @throws IOException with a message for the operator
     */
    public WebServer(RouteRegistry registry, Configuration configuration, Endpoint endpoint) throws IOException {
        this.registry = registry;
        this.configuration = configuration;
        this.endpoint = endpoint;
        tls = configuration.protection().usesTls() ? Optional.of(KeyStores.server(configuration)) : Optional.empty();
        listener = bindBeside(configuration.bindAddress(endpoint).getPort(), endpoint.key(configuration.protection()));
    }

    public int port() {
        return listener.port();
    }

    /** Takes another port on the same address. The setting that names it is for the message of an {@link IOException}. */
    public Listener bindBeside(int port, String setting) throws IOException {
        return Listener.bind(configuration, endpoint, port, setting, tls);
    }

    /** Serves the routes that the registry has for a context, in the place of any others. */
    public synchronized void serve(Object context, Function<List<Route>, Router> router) throws IOException {
        RouteTable earlier = table;
        table = registry.tableFor(context);
        try (earlier) {
            listener.serve(router.apply(table.routes()));
        }
    }

    @Override
    public synchronized void close() {
        listener.close();
        table.close();
    }
}
