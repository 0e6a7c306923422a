package dev.bobbin.resourcemanager.takeover;

import dev.bobbin.config.Configuration;
import dev.bobbin.config.Endpoint;
import dev.bobbin.config.Links;
import java.io.IOException;
import java.net.InetSocketAddress;
import java.net.Socket;

/** Finds a ResourceManager of either make that runs at a configuration's addresses. */
public final class RunningManagers {
    private static final int CONNECT_MILLIS = 3000;

    private RunningManagers() {}

    /** Throws if one is active, or standing by. */
    public static void requireNone(Configuration configuration) throws IOException {
        requireNoneActive(configuration);
        requireSilence(configuration, Endpoint.ADMIN);
    }

    static void requireNoneActive(Configuration configuration) throws IOException {
        requireSilence(configuration, Endpoint.CLIENT);
    }

    private static void requireSilence(Configuration configuration, Endpoint endpoint) throws IOException {
        for (InetSocketAddress address : configuration.addresses(endpoint)) {
            if (answers(address)) {
                throw new IOException("A ResourceManager is running at " + Links.authority(address)
                        + ", and would go on changing its state. Stop all of the cluster's ResourceManagers first.");
            }
        }
    }

    private static boolean answers(InetSocketAddress unresolved) {
        try (Socket socket = new Socket()) {
            socket.connect(new InetSocketAddress(unresolved.getHostString(), unresolved.getPort()), CONNECT_MILLIS);
            return true;
        } catch (IOException e) {
            return false;
        }
    }
}
