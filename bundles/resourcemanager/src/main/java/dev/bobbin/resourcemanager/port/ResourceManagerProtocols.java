package dev.bobbin.resourcemanager.port;

import dev.bobbin.cluster.ClusterLoop;
import dev.bobbin.config.Configuration;
import dev.bobbin.daemon.security.Identities;
import dev.bobbin.resourcemanager.label.LabelStore;
import dev.bobbin.resourcemanager.recovery.ApplicationStore;
import dev.bobbin.resourcemanager.service.ClientServices;
import dev.bobbin.resourcemanager.service.FailoverService;
import dev.bobbin.resourcemanager.service.Frontage;
import dev.bobbin.resourcemanager.service.RefreshService;
import java.io.IOException;
import java.util.Optional;
import org.osgi.annotation.versioning.ProviderType;

/** The service that puts a kernel on the network as a YARN ResourceManager. Every {@link IOException} is worded for the operator. */
@ProviderType
public interface ResourceManagerProtocols {
    /** Takes the administrators' port. With high availability it answers from now on, as a standby's. */
    Station open(Configuration configuration, Identities identities, Optional<FailoverService> failover)
            throws IOException;

    /** A ResourceManager's place on the network, through all of its terms as the active one. */
    interface Station extends AutoCloseable {
        /** Gives the kernel what the archive holds, starts the other servers, and launches the masters that it grants. */
        Servers activate(
                Configuration configuration,
                ClusterLoop kernel,
                ApplicationStore archive,
                LabelStore labels,
                RefreshService refresher)
                throws IOException;

        @Override
        void close();
    }

    /** Running servers. */
    interface Servers extends Frontage, AutoCloseable {
        ClientServices clients();

        @Override
        void close();
    }
}
