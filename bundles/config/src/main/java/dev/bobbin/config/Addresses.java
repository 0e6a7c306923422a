package dev.bobbin.config;

import dev.bobbin.api.settings.ConfigurationException;
import dev.bobbin.api.settings.Faults;
import dev.bobbin.api.settings.Settings;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.net.UnknownHostException;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.function.Consumer;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/**
 * Works out where each server listens, and where others reach it.
 *
 * @param manager with high availability, the id in which the settings of one ResourceManager end
 */
record Addresses(Settings settings, Protection protection, Optional<String> manager) {
    static final String LOOPBACK = "127.0.0.1";

    private static final Set<String> WILDCARDS = Set.of("0.0.0.0", "::");
    private static final Pattern LOCAL =
            Pattern.compile("localhost6?(\\.localdomain6?)?|ip6-localhost|127(\\.\\d+){3}|[0:]*:0*1");
    private static final Pattern HOST = Pattern.compile("[\\w.-]+|\\[?((?:[\\p{XDigit}.]{0,15}:){2,7}[\\w.%]*)]?");
    private static final Pattern HOST_AND_PORT = Pattern.compile("(?:\\w+://)?([\\w.-]+|\\[[^]]+])(?::(\\d{1,5}))?/?");
    private static final int LAST_PORT = 65_535;

    void check(Faults faults, Consumer<String> warnings) {
        manager.ifPresent(id -> faults.check(() -> {
            if (!isOwn(Endpoint.CLIENT.hostnameKey()) && !isOwn(Endpoint.CLIENT.key())) {
                throw new ConfigurationException("The ResourceManager " + id + " has no address; set "
                        + Endpoint.CLIENT.hostnameKey() + "." + id);
            }
        }));
        for (Endpoint endpoint : Endpoint.values()) {
            faults.check(() -> configured(endpoint));
            faults.check(() -> host(endpoint.bindHostKey()));
        }
        faults.check(() -> {
            String host = configured(Endpoint.TRACKER).getHostString();
            if (!isLoopback(host)
                    && !WILDCARDS.contains(host)
                    && isUnset(Endpoint.NODE.hostnameKey())
                    && bindAddress(Endpoint.NODE).getHostString().equals(LOOPBACK)) {
                warnings.accept("The ResourceManager is at " + host + ", but NodeManagers listen on loopback,"
                        + " where other machines cannot reach them; set " + Endpoint.NODE.bindHostKey()
                        + " to 0.0.0.0");
            }
        });
    }

    InetSocketAddress address(Endpoint endpoint) {
        InetSocketAddress configured = configured(endpoint);
        if (!WILDCARDS.contains(configured.getHostString())) {
            return configured;
        }
        try {
            return InetSocketAddress.createUnresolved(
                    InetAddress.getLocalHost().getCanonicalHostName(), configured.getPort());
        } catch (UnknownHostException e) {
            throw new ConfigurationException(
                    "This machine's name does not resolve (" + e.getMessage() + "); set " + endpoint.hostnameKey());
        }
    }

    InetSocketAddress bindAddress(Endpoint endpoint) {
        InetSocketAddress configured = configured(endpoint);
        return host(endpoint.bindHostKey())
                .map(host -> InetSocketAddress.createUnresolved(host, configured.getPort()))
                .orElse(configured);
    }

    boolean isSet(Endpoint endpoint) {
        return !Stream.of(endpoint.key(protection), endpoint.hostnameKey(), endpoint.bindHostKey())
                .map(this::own)
                .allMatch(this::isUnset);
    }

    /** Hadoop's clients split a node's id at every colon. */
    Optional<String> nodeNameFault() {
        String host = configured(Endpoint.NODE).getHostString();
        return host.contains(":") && !WILDCARDS.contains(host)
                ? Optional.of("A NodeManager cannot go by the IPv6 address " + host
                        + ", since Hadoop's clients cannot read it in a node's id. In " + Endpoint.NODE.hostnameKey()
                        + " and " + Endpoint.NODE.key()
                        + ", use a name that resolves to it, such as ip6-localhost for ::1")
                : Optional.empty();
    }

    private InetSocketAddress configured(Endpoint endpoint) {
        // As in Hadoop, a manager's own host name counts for more than an address that is set for all.
        String shared = endpoint.key(protection);
        String key = isOwn(endpoint.hostnameKey()) ? shared + "." + manager.orElseThrow() : own(shared);
        int port = endpoint.defaultPort(protection);
        return settings.parse(key, text -> parseAddress(text, port))
                .orElseGet(() -> InetSocketAddress.createUnresolved(
                        host(endpoint.hostnameKey()).orElse(LOOPBACK), port));
    }

    static boolean isLoopback(String host) {
        return LOCAL.matcher(host).matches();
    }

    private boolean isOwn(String key) {
        return !own(key).equals(key);
    }

    /** The key with the manager's id, if that is set. */
    private String own(String key) {
        return manager.map(id -> key + "." + id)
                .filter(suffixed -> settings.text(suffixed).isPresent())
                .orElse(key);
    }

    private boolean isUnset(String key) {
        return settings.find(key)
                .filter(setting -> !setting.source().equals(Layers.DEFAULT_SOURCE)
                        && !setting.value().isBlank())
                .isEmpty();
    }

    private Optional<String> host(String key) {
        return settings.parse(own(key), Addresses::parseHost);
    }

    private static String parseHost(String text) {
        Matcher host = HOST.matcher(text);
        if (!host.matches()) {
            throw new IllegalArgumentException("'" + text + "' is not a host name or an IP address without a port");
        }
        return Objects.requireNonNullElse(host.group(1), text);
    }

    private static InetSocketAddress parseAddress(String text, int defaultPort) {
        Matcher address = HOST_AND_PORT.matcher(text);
        if (!address.matches()) {
            throw new IllegalArgumentException("'" + text + "' is not of the form host:port");
        }
        int port = address.group(2) == null ? defaultPort : Integer.parseInt(address.group(2));
        if (port > LAST_PORT) {
            throw new IllegalArgumentException("the port " + port + " must be at most " + LAST_PORT);
        }
        return InetSocketAddress.createUnresolved(parseHost(address.group(1)), port);
    }
}
