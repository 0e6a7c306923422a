package dev.bobbin.resourcemanager;

import dev.bobbin.api.queue.AccessList;
import dev.bobbin.api.settings.ConfigurationException;
import dev.bobbin.cluster.protocol.ClusterSettings;
import dev.bobbin.config.Configuration;
import dev.bobbin.config.Managers;
import dev.bobbin.daemon.security.Identities;
import dev.bobbin.kernel.protocol.KernelException;
import dev.bobbin.resourcemanager.port.FailoverService;
import java.io.IOException;
import java.util.Optional;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Lets administrators, and nobody else, choose the active ResourceManager. */
record ManualFailover(FailoverController controller, Configuration configuration, Identities identities)
        implements FailoverService {
    private static final Logger LOG = LoggerFactory.getLogger(ManualFailover.class);

    @Override
    public boolean isActive() {
        return controller.isActive();
    }

    @Override
    public Optional<String> obstacle() {
        return controller.problem();
    }

    @Override
    public void transition(boolean toActive, String user, boolean isForced) throws IOException {
        if (!user.equals(identities.daemonUser()) && !administrators().allows(identities.user(user))) {
            throw new KernelException(
                    KernelException.Fault.ACCESS_DENIED,
                    "User " + user
                            + " may not change the active ResourceManager: that is for those in yarn.admin.acl.");
        }
        if (!isForced && Managers.failOverAutomatically(configuration.settings())) {
            throw new KernelException(
                    KernelException.Fault.ACCESS_DENIED,
                    "The ResourceManagers elect the active one. To override them, add --forcemanual.");
        }
        LOG.info("User {} asks this ResourceManager to {}", user, toActive ? "take over" : "stand by");
        controller.become(toActive);
    }

    /** A standby has no cluster to ask, so the list is the one on disk. */
    private AccessList administrators() throws IOException {
        try {
            return ClusterSettings.from(configuration.reloaded().settings(), configuration.resourceTypes())
                    .administrators();
        } catch (ConfigurationException e) {
            throw new IOException(e.getMessage(), e);
        }
    }
}
