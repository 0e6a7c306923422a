package dev.bobbin.web.rm.proxy;

import dev.bobbin.config.Configuration;
import dev.bobbin.config.Endpoint;
import dev.bobbin.config.Links;
import dev.bobbin.config.Managers;
import dev.bobbin.daemon.security.Identities;
import dev.bobbin.web.WebServer;
import dev.bobbin.web.http.Authenticator;
import dev.bobbin.web.http.Listener;
import dev.bobbin.web.http.Reply;
import dev.bobbin.web.http.Route;
import dev.bobbin.web.http.Router;
import java.io.IOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.util.List;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/**
 * Stands in for Hadoop's separate web proxy, if that was on the ResourceManager's host. Tracking URLs lead to its address, and
 * so do masters, which read it from their own configuration and answer to no other host.
 */
public final class ProxyAddress {
    private static final String KEY = "yarn.web-proxy.address";
    private static final Pattern HOST_AND_PORT = Pattern.compile("(.+):(\\d{1,5})");
    private static final int LAST_PORT = 65_535;

    private ProxyAddress() {}

    /** The port to take, if there is one besides the ResourceManager's own. */
    static Optional<Integer> port(Configuration configuration) {
        Optional<Matcher> address = configuration.settings().text(KEY).map(HOST_AND_PORT::matcher);
        if (address.isEmpty()) {
            return Optional.empty();
        }
        InetSocketAddress own = configuration.address(Endpoint.WEB);
        Optional<Integer> port = address.filter(Matcher::matches)
                .filter(parts -> isSameHost(parts.group(1), own.getHostString()))
                .map(parts -> Integer.parseInt(parts.group(2)))
                .filter(number -> number <= LAST_PORT);
        if (port.isEmpty() || !Managers.ids(configuration.settings()).isEmpty()) {
            warn(
                    configuration,
                    "applications' pages work only while Hadoop's web proxy runs there, or the active ResourceManager is on that"
                            + " host. To use Bobbin's proxy, remove this from the configuration of the ResourceManager and of all clients");
        }
        return port.filter(number -> number != own.getPort());
    }

    private static boolean isSameHost(String one, String other) {
        InetAddress address = new InetSocketAddress(one, 0).getAddress();
        return one.equalsIgnoreCase(other)
                || (address != null && address.equals(new InetSocketAddress(other, 0).getAddress()));
    }

    /** Sends callers on to the ResourceManager's own port. Empty if there is nothing to take, or Hadoop's proxy still has it. */
    public static Optional<Listener> serve(WebServer server, Configuration configuration, Identities identities) {
        Optional<Listener> listener = Optional.empty();
        try {
            Optional<Integer> port = port(configuration);
            if (port.isPresent()) {
                listener = Optional.of(server.bindBeside(port.get(), KEY));
                listener.get().serve(router(server.port(), configuration, identities));
            }
            return listener;
        } catch (IOException e) {
            listener.ifPresent(Listener::close);
            warn(
                    configuration,
                    "tracking URLs lead to a port that the ResourceManager could not take at its start. "
                            + e.getMessage());
            return Optional.empty();
        }
    }

    private static Router router(int mainPort, Configuration configuration, Identities identities) {
        Route onward = new Route(
                Route.ANY,
                "/proxy/{path*}",
                Route.Access.PUBLIC,
                call -> new Reply.Redirect(
                        configuration.protection().url(Links.authority(call.host(), mainPort)) + call.pathAndQuery()));
        Authenticator nobody =
                new Authenticator(identities, () -> "This port only refers callers.", configuration.settings());
        return new Router(List.of(onward), nobody, Optional.empty(), Router.StatusMapper.NONE);
    }

    private static void warn(Configuration configuration, String cause) {
        configuration.warn(configuration.settings().find(KEY).orElseThrow().fault(cause));
    }
}
