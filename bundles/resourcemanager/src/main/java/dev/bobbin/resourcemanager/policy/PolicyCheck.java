package dev.bobbin.resourcemanager.policy;

import dev.bobbin.api.settings.ConfigurationException;
import dev.bobbin.api.settings.Faults;
import dev.bobbin.cluster.Cluster;
import dev.bobbin.cluster.protocol.PolicyChange;
import dev.bobbin.config.Configuration;
import dev.bobbin.host.PluginCatalog;
import dev.bobbin.host.PluginExecutor;
import dev.bobbin.kernel.KernelClock;
import dev.bobbin.kernel.policy.Snapshot;
import java.util.Properties;
import java.util.function.Consumer;

/** Loads and rehearses the configured policies as a first start would, without a thread or a state directory. */
public final class PolicyCheck {
    private PolicyCheck() {}

    /**
     * A cluster without nodes, with the configured policies in force.
     *
     * @param warnings hears the policies' warnings, even if there are faults; not {@link Configuration#warnings}
     * @throws ConfigurationException with every fault for which a start or a refresh would be refused
     */
    public static Cluster emptyCluster(
            PluginCatalog plugins, Configuration configuration, KernelClock clock, Consumer<String> warnings) {
        PolicyState state = PolicyState.read(configuration, new Properties());
        PendingChange change = PendingChange.forStart(
                new PolicyLoader(plugins, new PluginExecutor(), PolicyLoader.STARTUP_TIMEOUT), state);
        change.warnings().forEach(warnings);
        PolicyChange prepared = change.forKernel();
        Cluster cluster = new Cluster(prepared.settings().orElseThrow(), clock);
        PolicyRehearsal.check(change, state, Snapshot.from(cluster.beginSnapshot()));
        cluster.policies().apply(prepared);
        return cluster;
    }

    /** The configured admission policies alone. Faults and warnings are as for {@link #emptyCluster}. */
    public static AdmissionChain admission(
            PluginCatalog plugins, Configuration configuration, Consumer<String> warnings) {
        Faults faults = new Faults();
        PolicyLoader loader = new PolicyLoader(plugins, new PluginExecutor(), PolicyLoader.STARTUP_TIMEOUT);
        AdmissionChain chain = new AdmissionLoader(loader, configuration, faults, warnings).loadConfigured(false);
        faults.throwIfAny();
        return chain;
    }
}
