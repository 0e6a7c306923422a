package dev.bobbin.resourcemanager.port;

import dev.bobbin.cluster.protocol.ClusterListener;
import dev.bobbin.cluster.protocol.ClusterSettings;
import dev.bobbin.config.Configuration;
import dev.bobbin.daemon.StartCheck;
import dev.bobbin.daemon.security.Identities;
import dev.bobbin.resourcemanager.master.MasterContainers;
import dev.bobbin.resourcemanager.membership.NodeLookups;
import dev.bobbin.resourcemanager.recovery.TokenStore;
import java.io.Closeable;
import java.io.IOException;
import java.util.Optional;

/** Serves a ResourceManager by Hadoop's RPC. Every {@link IOException} is worded for the operator. */
public interface ResourceManagerProtocols {
    /** Takes the administrators' port. With high availability it answers from now on, as a standby's. */
    Endpoints open(Configuration configuration, Identities identities, Optional<FailoverService> failover)
            throws IOException;

    /** Reads the settings of the servers and their keys, and the files about nodes, and opens nothing. */
    void check(StartCheck check, ClusterSettings cluster);

    /** A ResourceManager's addresses, through all of its terms as the active one. */
    interface Endpoints extends AutoCloseable {
        NodeLookups nodeLookups(Configuration configuration) throws IOException;

        /** Empty under simple authentication. */
        Optional<DelegationTokens> delegationTokens(Configuration configuration) throws IOException;

        /** Has callers wait at the ports of a term that may be about to begin, until {@link #bind} or else until the result is closed. */
        Closeable holdPorts(Configuration configuration);

        /** Takes the other ports for a term, and reads or makes the signing keys in the store. */
        Servers bind(Configuration configuration, ManagerServices services, TokenStore store) throws IOException;

        @Override
        void close();
    }

    /** The servers of one term. */
    interface Servers extends HadoopFormats, AutoCloseable {
        /** Must hear of every attempt's start and end. */
        ClusterListener masterSessions();

        MasterContainers masterContainers();

        /** They answer from now on. */
        void start();

        @Override
        void close();
    }
}
