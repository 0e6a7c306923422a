package dev.bobbin.daemon.net;

import com.sun.jna.Native;
import com.sun.jna.Pointer;
import dev.bobbin.api.settings.ConfigurationException;
import dev.bobbin.api.settings.Settings;
import dev.bobbin.config.Configuration;
import dev.bobbin.config.ContainerAccounts;
import dev.bobbin.config.Endpoint;
import java.io.IOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.net.NetworkInterface;
import java.net.ServerSocket;
import java.util.HashSet;
import java.util.List;
import java.util.Optional;
import java.util.OptionalLong;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * Which accounts of this machine a port on loopback serves: the daemon's, root, the containers' and those that {@link
 * #ALLOWED_USERS} names. It holds where that is set, or no address is. Thread-safe.
 */
public final class AccountFilter {
    public static final String ALLOWED_USERS = "bobbin.loopback.allowed-users";

    /** Serves whoever connects. */
    public static final AccountFilter OPEN = new AccountFilter(null);

    private static final long ROOT = 0;

    private final @Nullable Rule rule;

    @FunctionalInterface
    private interface Rule {
        boolean serves(long uid) throws IOException;
    }

    private AccountFilter(@Nullable Rule rule) {
        this.rule = rule;
    }

    /**
     * For an endpoint's port, and for those that go with it: the proxy's with {@code WEB}, and the auxiliary services' with {@code NODE}.
     *
     * @throws ConfigurationException for an unknown account, or if this machine cannot tell its accounts apart
     */
    public static AccountFilter of(Configuration configuration, Endpoint endpoint) {
        Settings settings = configuration.settings();
        boolean isWanted = settings.find(ALLOWED_USERS).isPresent() || !configuration.hasAddress(endpoint);
        InetAddress bound = resolve(configuration.bindAddress(endpoint)).getAddress();
        if (!isWanted
                || bound == null
                || !bound.isLoopbackAddress()
                || settings.list(ALLOWED_USERS).contains("*")) {
            return OPEN;
        }
        requireOwnersKnown();
        long own = Integer.toUnsignedLong(LibC.INSTANCE.geteuid());
        Set<Long> named = new HashSet<>(List.of(own, ROOT));
        named.addAll(allowedUsers(settings));
        boolean isNode = endpoint == Endpoint.NODE || endpoint == Endpoint.NODE_WEB;
        ContainerAccounts accounts = isNode && own != ROOT ? ContainerAccounts.DAEMON : ContainerAccounts.of(settings);
        boolean takesOnlyTokens = endpoint == Endpoint.MASTER || endpoint == Endpoint.NODE;
        if (takesOnlyTokens && accounts.areSubmitters()) {
            // Masters and tasks may be anybody's.
            return OPEN;
        }
        Optional<Long> containers = accounts.shared().flatMap(AccountFilter::uid);
        if (own == ROOT || takesOnlyTokens) {
            containers.ifPresent(named::add);
        }
        // The two daemons may run under different accounts. A node does what its ResourceManager says in any case,
        // and containers have an account of their own only on a node of root's.
        List<InetSocketAddress> others = isNode
                ? configuration.addresses(Endpoint.TRACKER)
                : List.of(configuration.bindAddress(Endpoint.NODE_WEB));
        return new AccountFilter(uid -> named.contains(uid)
                || (isNode ? listensAt(others, uid) : containers.equals(Optional.of(uid)) && listensAt(others, ROOT)));
    }

    private static List<Long> allowedUsers(Settings settings) {
        return settings.list(ALLOWED_USERS).stream()
                .map(name -> uid(name)
                        .orElseThrow(() -> new ConfigurationException(settings.find(ALLOWED_USERS)
                                .orElseThrow()
                                .fault("this machine has no account '" + name
                                        + "'; separate names or uids with commas"))))
                .toList();
    }

    /** A kernel without sock_diag for TCP knows of no socket, so every caller would be refused. */
    private static void requireOwnersKnown() {
        try (ServerSocket probe = new ServerSocket(0, 1, InetAddress.getLoopbackAddress())) {
            if (SocketOwners.ofListener((InetSocketAddress) probe.getLocalSocketAddress())
                    .isEmpty()) {
                throw new IOException("the kernel lacks the module tcp_diag");
            }
        } catch (IOException | LinkageError e) {
            throw new ConfigurationException("This machine cannot tell which of its accounts a caller is (" + e
                    + "). To serve them all, set " + ALLOWED_USERS + " to *");
        }
    }

    private static synchronized Optional<Long> uid(String name) {
        Pointer entry = LibC.INSTANCE.getpwnam(name);
        // In struct passwd, the uid follows the name and the password.
        return entry != null
                ? Optional.of(Integer.toUnsignedLong(entry.getInt(2L * Native.POINTER_SIZE)))
                : Optional.of(name).filter(text -> text.matches("\\d{1,10}")).map(Long::valueOf);
    }

    /** What to tell the caller at the other end of a connection, unless it is served. Ask once for each connection. */
    public Optional<String> refusal(InetSocketAddress local, InetSocketAddress peer) {
        if (rule == null) {
            return Optional.empty();
        }
        try {
            long uid = SocketOwners.ofPeer(local, peer)
                    .orElseThrow(() -> new IOException("no process of this machine holds the connection"));
            return rule.serves(uid)
                    ? Optional.empty()
                    : Optional.of("The account with uid " + uid
                            + " is not served here: on loopback, this cluster serves its own account, root and its"
                            + " containers' account. To let others in, its owner adds them to " + ALLOWED_USERS
                            + " in yarn-site.xml, or * for all, and restarts it.");
        } catch (IOException e) {
            return Optional.of("This port serves only some accounts (" + ALLOWED_USERS
                    + "), and cannot tell the caller's: " + e.getMessage());
        }
    }

    private static boolean listensAt(List<InetSocketAddress> servers, long uid) throws IOException {
        for (InetSocketAddress server : servers) {
            InetSocketAddress address = resolve(server);
            InetAddress host = address.getAddress();
            boolean isHere =
                    host != null && (host.isLoopbackAddress() || NetworkInterface.getByInetAddress(host) != null);
            if (isHere && SocketOwners.ofListener(address).equals(OptionalLong.of(uid))) {
                return true;
            }
        }
        return false;
    }

    private static InetSocketAddress resolve(InetSocketAddress address) {
        return new InetSocketAddress(address.getHostString(), address.getPort());
    }
}
