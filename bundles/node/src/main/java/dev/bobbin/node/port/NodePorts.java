package dev.bobbin.node.port;

import dev.bobbin.api.cluster.NodeId;
import dev.bobbin.config.Configuration;
import dev.bobbin.daemon.StartCheck;
import dev.bobbin.daemon.store.Journal;
import java.io.IOException;
import java.nio.file.Path;
import java.util.Optional;

/** The service that gives each NodeManager its own ports. Every {@link IOException} is worded for the operator. */
public interface NodePorts {
    /** Reads the settings that the other methods do, and opens nothing. */
    void check(StartCheck check);

    /** Binds the node's container management port. What the link must remember through a restart, it keeps in the journal. */
    ClusterLink link(Configuration configuration, int httpPort, Journal journal) throws IOException;

    RemoteFiles files(Configuration configuration);

    LogStore logStore(Configuration configuration, NodeId node, boolean switchesUsers) throws IOException;

    /**
     * Starts the configured auxiliary services.
     *
     * @param recovery under which each keeps what it needs after a restart; empty without recovery
     */
    AuxiliaryServices auxiliaryServices(Configuration configuration, Directories local, Optional<Path> recovery)
            throws IOException;
}
