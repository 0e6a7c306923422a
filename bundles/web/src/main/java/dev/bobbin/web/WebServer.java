package dev.bobbin.web;

import dev.bobbin.api.settings.ConfigurationException;
import dev.bobbin.config.Configuration;
import dev.bobbin.config.Endpoint;
import dev.bobbin.config.KeyStores;
import dev.bobbin.daemon.StartCheck;
import dev.bobbin.web.http.Authenticator;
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
    private static final String ONLY_HTTP = "Only HTTP is served, although yarn.http.policy is HTTP_AND_HTTPS: ";

    private final RouteRegistry registry;
    private final Configuration configuration;
    private final Endpoint endpoint;
    private final Optional<SSLContext> tls;
    private final Listener listener;
    private final Optional<Listener> secondListener;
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
        tls = tls(configuration);
        Optional<SecondPort> second = SecondPort.of(configuration, endpoint);
        listener = bindBeside(configuration.bindAddress(endpoint).getPort(), endpoint.key(configuration.protection()));
        secondListener = second.flatMap(this::bind);
    }

    /** Reads the settings that a server and its routes' {@link Authenticator} need, and takes no port. */
    public static void check(StartCheck check, Endpoint endpoint) {
        check.read(() -> tls(check.configuration()));
        check.read(() -> SecondPort.of(check.configuration(), endpoint));
        check.read(() -> Authenticator.check(check.settings()));
        if (check.configuration().protection().usesTls()) {
            check.read(() -> KeyStores.client(check.configuration()));
        }
    }

    private static Optional<SSLContext> tls(Configuration configuration) {
        return configuration.protection().usesTls() ? Optional.of(KeyStores.server(configuration)) : Optional.empty();
    }

    /** For HTTPS beside HTTP. Hadoop's YARN opens no such port, so a daemon starts without it if it must. */
    private record SecondPort(int number, SSLContext tls) {
        static Optional<SecondPort> of(Configuration configuration, Endpoint endpoint) {
            try {
                return configuration
                        .secondTlsPort(endpoint)
                        .map(port -> new SecondPort(port, KeyStores.server(configuration)));
            } catch (ConfigurationException e) {
                configuration.warn(ONLY_HTTP + e.getMessage());
                return Optional.empty();
            }
        }
    }

    private Optional<Listener> bind(SecondPort port) {
        try {
            return Optional.of(Listener.bind(
                    configuration,
                    endpoint,
                    port.number(),
                    endpoint.key(configuration.protection().withTls()),
                    Optional.of(port.tls())));
        } catch (IOException e) {
            configuration.warn(ONLY_HTTP + e.getMessage());
            return Optional.empty();
        }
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
            if (secondListener.isPresent()) {
                secondListener.get().serve(router.apply(table.routes()));
            }
        }
    }

    @Override
    public synchronized void close() {
        listener.close();
        secondListener.ifPresent(Listener::close);
        table.close();
    }
}
