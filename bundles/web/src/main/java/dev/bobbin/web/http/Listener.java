package dev.bobbin.web.http;

import dev.bobbin.api.settings.Settings;
import dev.bobbin.config.Configuration;
import dev.bobbin.config.Endpoint;
import dev.bobbin.config.KeyStores;
import dev.bobbin.config.Links;
import dev.bobbin.daemon.net.ServerSockets;
import java.io.IOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.net.StandardSocketOptions;
import java.net.UnknownHostException;
import java.nio.channels.ServerSocketChannel;
import java.util.Optional;
import javax.net.ssl.SSLContext;
import org.eclipse.jetty.http.UriCompliance;
import org.eclipse.jetty.server.AbstractConnectionFactory;
import org.eclipse.jetty.server.Handler;
import org.eclipse.jetty.server.HttpConfiguration;
import org.eclipse.jetty.server.HttpConnectionFactory;
import org.eclipse.jetty.server.NetworkConnectionLimit;
import org.eclipse.jetty.server.SecureRequestCustomizer;
import org.eclipse.jetty.server.Server;
import org.eclipse.jetty.server.ServerConnector;
import org.eclipse.jetty.util.ssl.SslContextFactory;
import org.eclipse.jetty.util.thread.QueuedThreadPool;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** One port, with threads of its own. */
public final class Listener implements AutoCloseable {
    private static final Logger LOG = LoggerFactory.getLogger(Listener.class);
    private static final int MOST_THREADS = 64;
    private static final int MOST_CONNECTIONS = 1024;

    /** A ticket from Active Directory lists its user's groups. */
    private static final int LARGEST_HEADER = 64 << 10;

    private final Server jetty;
    private final ServerConnector connector;
    private final Handler.Wrapper routes = new Handler.Wrapper(true);

    private Listener(Optional<SslContextFactory.Server> tls) {
        QueuedThreadPool threads = new QueuedThreadPool(MOST_THREADS, 2);
        threads.setName("web");
        jetty = new Server(threads);
        jetty.setErrorHandler(Router::handleError);
        HttpConfiguration http = new HttpConfiguration();
        http.setSendServerVersion(false);
        http.setRequestHeaderSize(LARGEST_HEADER);
        // Segments are decoded one by one and only ever looked up, so a log or a user may have any name.
        http.setUriCompliance(UriCompliance.DEFAULT.with(
                "segments",
                UriCompliance.Violation.AMBIGUOUS_PATH_ENCODING,
                UriCompliance.Violation.AMBIGUOUS_PATH_SEPARATOR,
                UriCompliance.Violation.AMBIGUOUS_EMPTY_SEGMENT,
                UriCompliance.Violation.SUSPICIOUS_PATH_CHARACTERS));
        // Clients check the certificate's name. The server answers to any.
        http.addCustomizer(new SecureRequestCustomizer(false));
        connector = new ServerConnector(
                jetty, 1, 1, AbstractConnectionFactory.getFactories(tls.orElse(null), new HttpConnectionFactory(http)));
        jetty.addConnector(connector);
        jetty.addBean(new NetworkConnectionLimit(MOST_CONNECTIONS, jetty));
    }

    /** The site's lists narrow what the JVM and Jetty allow. */
    private static SslContextFactory.Server factory(SSLContext context, Settings settings) {
        SslContextFactory.Server factory = new SslContextFactory.Server();
        factory.setSslContext(context);
        factory.setIncludeProtocols(
                settings.list("hadoop.ssl.enabled.protocols").toArray(String[]::new));
        factory.setIncludeCipherSuites(
                settings.list("ssl.server.include.cipher.list").toArray(String[]::new));
        factory.addExcludeCipherSuites(
                settings.list("ssl.server.exclude.cipher.list").toArray(String[]::new));
        return factory;
    }

    /**
     * Takes a port on an endpoint's host, for the callers that the endpoint serves.
     *
     * @param setting that names the port, for the message of an {@link IOException}
     */
    public static Listener bind(
            Configuration configuration, Endpoint endpoint, int port, String setting, Optional<SSLContext> tls)
            throws IOException {
        String host = configuration.bindAddress(endpoint).getHostString();
        Listener listener = new Listener(tls.map(context -> factory(context, KeyStores.serverSettings(configuration))));
        String failure = "Cannot listen on " + Links.authority(host, port);
        try {
            InetAddress address = InetAddress.getByName(host);
            listener.jetty.setHandler(LoopbackFilter.around(listener.routes, configuration, endpoint, address));
            listener.connector.open(open(new InetSocketAddress(address, port)));
        } catch (UnknownHostException e) {
            throw new IOException(
                    failure + ": the host is unknown. Name one of this machine's addresses in " + setting + ", "
                            + endpoint.hostnameKey() + " or " + endpoint.bindHostKey() + ".",
                    e);
        } catch (IOException e) {
            throw new IOException(
                    failure + " (" + e.getMessage() + "). Stop what is using it, or change " + setting + ".", e);
        }
        return listener;
    }

    private static ServerSocketChannel open(InetSocketAddress address) throws IOException {
        ServerSocketChannel channel = ServerSockets.open(address.getAddress());
        try {
            return channel.setOption(StandardSocketOptions.SO_REUSEADDR, true).bind(address);
        } catch (IOException e) {
            channel.close();
            throw e;
        }
    }

    public int port() {
        return connector.getLocalPort();
    }

    /** In the place of any other. */
    public void serve(Handler router) throws IOException {
        routes.setHandler(router);
        try {
            jetty.start();
        } catch (Exception e) {
            throw new IOException("The web server did not start: " + e, e);
        }
    }

    @Override
    public void close() {
        try {
            jetty.stop();
        } catch (Exception e) {
            LOG.warn("The web server did not stop cleanly", e);
        }
        connector.close();
    }
}
