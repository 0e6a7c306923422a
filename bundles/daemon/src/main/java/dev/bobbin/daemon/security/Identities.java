package dev.bobbin.daemon.security;

import dev.bobbin.api.queue.User;
import java.io.IOException;
import java.net.InetAddress;

/** What a daemon knows of its users. Calls may be slow: keep them off the kernel's thread. Thread-safe. */
public interface Identities {
    /** A browser or a client that has proved who it is, and the proof of the server's identity to send back. */
    record Negotiated(String user, String reply) {}

    /** A user with the groups from Hadoop's group mapping, the primary one first. One whom it does not know has none. */
    User user(String name);

    /** Has groups looked up afresh from now on. */
    default void forgetGroups() {}

    /** The user who runs the daemon, and is always an administrator. */
    String daemonUser();

    /**
     * Checks by {@code hadoop.proxyuser.*} that a gateway at an address may act as a user, and returns that user's short name.
     *
     * @throws IOException with the cause for the caller, if it may not
     */
    default String impersonate(String gateway, String user, InetAddress address) throws IOException {
        throw new IOException("This cluster has no proxy users");
    }

    /** Whether callers of the web routes must prove who they are even to read. */
    default boolean negotiates() {
        return false;
    }

    /**
     * Takes a SPNEGO token, in Base64.
     *
     * @throws IOException with the cause for the caller, if it proves nothing
     */
    default Negotiated negotiate(String token) throws IOException {
        throw new IOException("This cluster does not use Kerberos.");
    }

    /** A SPNEGO token, in Base64, by which the daemon proves itself in one request to the web server of a host. */
    default String offerTo(String host) throws IOException {
        throw new IOException("This cluster does not use Kerberos.");
    }
}
