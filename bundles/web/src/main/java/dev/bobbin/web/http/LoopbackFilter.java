package dev.bobbin.web.http;

import dev.bobbin.config.Configuration;
import dev.bobbin.config.Endpoint;
import dev.bobbin.daemon.net.AccountFilter;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.util.Locale;
import java.util.Optional;
import java.util.Set;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.eclipse.jetty.http.HttpFields;
import org.eclipse.jetty.http.HttpStatus;
import org.eclipse.jetty.server.ConnectionMetaData;
import org.eclipse.jetty.server.Handler;
import org.eclipse.jetty.server.Request;
import org.eclipse.jetty.server.Response;
import org.eclipse.jetty.util.Callback;

/**
 * Keeps strangers from a port on loopback: the machine's other accounts, and any site that points a name of its own at
 * 127.0.0.1 to make a browser call it. The port in the header {@code Host} is not looked at, since a tunnel has another.
 */
final class LoopbackFilter extends Handler.Wrapper {
    private static final String ALLOWED_HOSTS = "bobbin.loopback.allowed-hosts";
    private static final String SERVED = LoopbackFilter.class.getName();
    private static final Pattern LOOPBACK = Pattern.compile("(.+\\.)?localhost|127(\\.\\d+){3}|\\[[0:]*:0*1]");

    private final AccountFilter accounts;
    private final Set<String> hosts;

    private LoopbackFilter(Configuration configuration, Endpoint endpoint, Handler routes) {
        super(routes);
        accounts = AccountFilter.of(configuration, endpoint);
        // Links to a node's pages have the host of its id.
        Stream<String> own = Stream.of(
                        configuration.address(endpoint),
                        configuration.bindAddress(endpoint),
                        configuration.address(endpoint == Endpoint.WEB ? Endpoint.CLIENT : Endpoint.NODE))
                .map(InetSocketAddress::getHostString);
        hosts = Stream.concat(own, configuration.settings().list(ALLOWED_HOSTS).stream())
                .map(LoopbackFilter::normal)
                .collect(Collectors.toSet());
    }

    /** The routes, behind a filter if the endpoint is bound to loopback. */
    static Handler around(Handler routes, Configuration configuration, Endpoint endpoint, InetAddress bound) {
        return bound.isLoopbackAddress() ? new LoopbackFilter(configuration, endpoint, routes) : routes;
    }

    @Override
    public boolean handle(Request request, Response response, Callback callback) throws Exception {
        Optional<String> refusal =
                otherAccount(request.getConnectionMetaData()).or(() -> otherHost(Request.getServerName(request)));
        if (refusal.isEmpty()) {
            return super.handle(request, response, callback);
        }
        response.setStatus(HttpStatus.FORBIDDEN_403);
        response.getHeaders().put(HttpFields.CONNECTION_CLOSE);
        Replies.send(HttpError.forbidden(refusal.get()).body(), request, response, callback);
        return true;
    }

    private Optional<String> otherAccount(ConnectionMetaData connection) {
        if (connection.getAttribute(SERVED) != null) {
            return Optional.empty();
        }
        Optional<String> refusal =
                accounts.refusal((InetSocketAddress) connection.getLocalSocketAddress(), (InetSocketAddress)
                        connection.getRemoteSocketAddress());
        if (refusal.isEmpty()) {
            connection.setAttribute(SERVED, true);
        }
        return refusal;
    }

    private Optional<String> otherHost(String host) {
        String name = normal(host);
        return LOOPBACK.matcher(name).matches() || hosts.contains(name) || hosts.contains("*")
                ? Optional.empty()
                : Optional.of("This server is on loopback, and does not answer to the name " + host
                        + ". Call it localhost, or add that name to " + ALLOWED_HOSTS + " in yarn-site.xml.");
    }

    private static String normal(String host) {
        return host.toLowerCase(Locale.ROOT).replaceFirst("\\.$", "");
    }
}
