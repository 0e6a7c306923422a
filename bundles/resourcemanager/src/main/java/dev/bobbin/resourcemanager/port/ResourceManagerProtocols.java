package dev.bobbin.resourcemanager.port;

import dev.bobbin.api.settings.ConfigurationException;
import dev.bobbin.cluster.ClusterLoop;
import dev.bobbin.config.Configuration;
import dev.bobbin.kernel.KernelSettings;
import dev.bobbin.resourcemanager.label.LabelStore;
import dev.bobbin.resourcemanager.recovery.ApplicationStore;
import dev.bobbin.resourcemanager.service.FailoverService;
import dev.bobbin.resourcemanager.service.Frontage;
import java.io.IOException;
import java.util.Optional;
import java.util.function.BinaryOperator;
import org.osgi.annotation.versioning.ProviderType;

/** The service that puts a kernel on the network as a YARN ResourceManager. Every {@link IOException} is worded for the operator. */
@ProviderType
public interface ResourceManagerProtocols {
    /** Takes the administrators' port. With high availability it answers from now on, as a standby's. */
    Station open(Configuration configuration, Optional<FailoverService> failover) throws IOException;

    /** A ResourceManager's place on the network, through all of its terms as the active one. */
    interface Station extends AutoCloseable {
        /** Gives the kernel what the archive holds, starts the other servers, and launches the masters that it grants. */
        Servers activate(
                Configuration configuration,
                ClusterLoop kernel,
                ApplicationStore archive,
                LabelStore labels,
                Refresher refresher)
                throws IOException;

        @Override
        void close();
    }

    /** Reads the configuration again for an administrator. A refusal is a {@link ConfigurationException}, and changes nothing. */
    interface Refresher {
        /** Puts all of it in force, at the request of a user. */
        void all(String user);

        /** Puts in force what a function makes of the settings in force and those on disk. */
        void part(BinaryOperator<KernelSettings> merge);
    }

    /** Running servers. */
    interface Servers extends Frontage, AutoCloseable {
        @Override
        void close();
    }
}
