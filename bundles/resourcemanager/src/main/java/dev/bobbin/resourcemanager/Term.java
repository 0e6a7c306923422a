package dev.bobbin.resourcemanager;

import dev.bobbin.api.resource.ResourceTypes;
import dev.bobbin.api.settings.Faults;
import dev.bobbin.api.settings.Settings;
import dev.bobbin.cluster.Cluster;
import dev.bobbin.cluster.ClusterLoop;
import dev.bobbin.cluster.protocol.ClusterSettings;
import dev.bobbin.config.Configuration;
import dev.bobbin.daemon.Components;
import dev.bobbin.daemon.Poller;
import dev.bobbin.daemon.security.Identities;
import dev.bobbin.daemon.store.Store;
import dev.bobbin.host.PluginFolders;
import dev.bobbin.host.PluginHost;
import dev.bobbin.host.TrustedSigners;
import dev.bobbin.kernel.KernelClock;
import dev.bobbin.resourcemanager.label.LabelStore;
import dev.bobbin.resourcemanager.policy.PolicyManager;
import dev.bobbin.resourcemanager.port.ActiveManager;
import dev.bobbin.resourcemanager.port.ManagerServices;
import dev.bobbin.resourcemanager.port.ResourceManagerProtocols.Endpoints;
import dev.bobbin.resourcemanager.port.ResourceManagerProtocols.Servers;
import dev.bobbin.resourcemanager.recovery.ApplicationStore;
import dev.bobbin.resourcemanager.rollout.DeviceRollouts;
import java.io.Flushable;
import java.io.IOException;
import java.nio.file.Path;
import java.util.concurrent.Future;
import java.util.function.Consumer;

/** A ResourceManager's time as the active one: a kernel with its policies and its store, behind the servers. */
record Term(Components parts, ClusterLoop loop, ApplicationStore store, PluginHost plugins, ActiveManager manager)
        implements AutoCloseable {
    /**
     * Returns once the RPC servers answer. None does before the policies are in force. The store stays the caller's to close.
     *
     * @param shareFiles passes the state directory's files on to the standbys
     */
    static Term begin(
            Ports ports,
            Configuration configuration,
            Identities identities,
            Endpoints endpoints,
            Store store,
            Flushable shareFiles,
            Consumer<String> warnings)
            throws IOException {
        Path state = configuration.stateDirectory();
        return Components.assemble(parts -> {
            PluginHost plugins = parts.add(
                    ports.plugins().open(state, TrustedSigners.of(configuration.settings()), shareFiles, warnings));
            ClusterLoop kernel = parts.add(startKernel(configuration));
            LabelStore labels = new LabelStore(kernel, state);
            ClusterLoop fenced = ApplicationStore.fenced(kernel, store);
            ApplicationStore archive = parts.add(new ApplicationStore(store, fenced));
            archive.loadPolicyStates();
            parts.add(() -> shutDown(kernel));
            PolicyManager policies = parts.add(new PolicyManager(plugins, kernel, configuration, archive::syncAll));
            // First, since the configuration may name a policy that is in a plugin folder.
            parts.add(PluginFolders.watch(plugins, policies.installer(), configuration, state, warnings));
            policies.start(warnings);
            parts.add(new Poller("queue-watch", policies::reloadChangedQueues));
            parts.add(new Poller("policy-watch", policies.watch()::check));
            archive.addSaver(policies::save);
            parts.add(new Poller("policy-saver", policies::trySave));
            ServiceAssembly assembly = new ServiceAssembly(configuration, fenced, archive, parts);
            ManagerServices services = assembly.services(
                    identities,
                    labels,
                    policies,
                    policies::admit,
                    endpoints.nodeLookups(configuration),
                    endpoints.delegationTokens(configuration));
            ports.publishers()
                    .open(configuration, identities)
                    .map(parts::add)
                    .ifPresent(publisher -> kernel.run(
                            cluster -> cluster.listen(new PublishingListener(cluster.reports(), publisher))));
            DeviceRollouts rollouts = assembly.rollouts(services, policies);
            Servers servers = assembly.serve(endpoints, services);
            return new Term(parts, fenced, archive, plugins, new ActiveManager(services, policies, rollouts, servers));
        });
    }

    private static void shutDown(ClusterLoop kernel) {
        if (!kernel.failed().isDone()) {
            kernel.run(Cluster::shutDown);
        }
    }

    /** A fault in the settings is left for the policies' start, which reports it with all others. */
    private static ClusterLoop startKernel(Configuration configuration) {
        ResourceTypes types = configuration.resourceTypes();
        ClusterSettings settings = new Faults()
                .read(
                        () -> ClusterSettings.from(configuration.settings(), types),
                        ClusterSettings.from(Settings.EMPTY, types));
        KernelClock clock = KernelClock.system();
        return ClusterLoop.start(new Cluster(settings, clock));
    }

    /** Completes with the cause, if the kernel stops. */
    Future<?> failure() {
        return loop.failed();
    }

    @Override
    public void close() {
        parts.close();
    }
}
