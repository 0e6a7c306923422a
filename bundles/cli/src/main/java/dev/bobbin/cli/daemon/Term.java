package dev.bobbin.cli.daemon;

import dev.bobbin.api.resource.ResourceTypes;
import dev.bobbin.api.settings.Faults;
import dev.bobbin.api.settings.Settings;
import dev.bobbin.cli.kit.Services;
import dev.bobbin.cluster.ClusterLoop;
import dev.bobbin.cluster.Clusters;
import dev.bobbin.config.Configuration;
import dev.bobbin.daemon.Components;
import dev.bobbin.daemon.Poller;
import dev.bobbin.daemon.store.Store;
import dev.bobbin.host.PluginFolders;
import dev.bobbin.host.PluginHost;
import dev.bobbin.host.PluginHosts;
import dev.bobbin.kernel.KernelClock;
import dev.bobbin.kernel.KernelSettings;
import dev.bobbin.resourcemanager.history.ChangeRequest;
import dev.bobbin.resourcemanager.label.LabelStore;
import dev.bobbin.resourcemanager.label.StoredLabels;
import dev.bobbin.resourcemanager.policy.PolicyManager;
import dev.bobbin.resourcemanager.recovery.ApplicationStore;
import dev.bobbin.resourcemanager.recovery.FencedLoop;
import dev.bobbin.resourcemanager.service.ResourceManagerProtocols.Refresher;
import dev.bobbin.resourcemanager.service.ResourceManagerProtocols.Servers;
import dev.bobbin.resourcemanager.service.ResourceManagerProtocols.Station;
import dev.bobbin.web.ActiveManager;
import java.io.IOException;
import java.nio.file.Path;
import java.util.function.BinaryOperator;
import java.util.function.Consumer;

/** A ResourceManager's time as the active one: a kernel with its policies and its store, behind the servers. */
final class Term implements AutoCloseable {
    private final Components parts;
    private final ActiveManager manager;

    private Term(Components parts, ActiveManager manager) {
        this.parts = parts;
        this.manager = manager;
    }

    /** Returns once the RPC servers answer. None does before the policies are in force. The store stays the caller's to close. */
    static Term begin(
            Services services, Configuration configuration, Station station, Store store, Consumer<String> warnings)
            throws IOException {
        Path state = configuration.stateDirectory();
        return Components.assemble(parts -> {
            PluginHost plugins = parts.add(services.get(PluginHosts.class).open(state, warnings));
            ClusterLoop kernel = parts.add(startKernel(configuration));
            LabelStore labels = new StoredLabels(kernel, state);
            PolicyManager policies = parts.add(new PolicyManager(plugins, kernel, configuration));
            // First, since the configuration may name a policy that is in a plugin folder.
            parts.add(PluginFolders.watch(plugins, policies.installs(), configuration, state, warnings));
            policies.start(warnings);
            parts.add(new Poller("queue-watch", policies::reloadChangedQueues));
            ClusterLoop fenced = new FencedLoop(kernel, store);
            ApplicationStore archive = parts.add(new ApplicationStore(store, fenced));
            archive.include(policies::save);
            parts.add(new Poller("policy-saver", policies::trySave));
            Servers servers =
                    parts.add(station.activate(configuration, fenced, archive, labels, new Refreshes(policies)));
            return new Term(parts, new ActiveManager(fenced, archive, labels, plugins, policies, servers));
        });
    }

    /** A fault in the settings is left for the policies' start, which reports it with all others. */
    private static ClusterLoop startKernel(Configuration configuration) {
        ResourceTypes types = configuration.resourceTypes();
        KernelSettings settings = new Faults()
                .read(
                        () -> KernelSettings.from(configuration.settings(), types),
                        KernelSettings.from(Settings.EMPTY, types));
        KernelClock clock = KernelClock.system();
        return Clusters.start(Clusters.create(settings, clock), clock);
    }

    private record Refreshes(PolicyManager policies) implements Refresher {
        @Override
        public void all(String user) {
            policies.refresh(ChangeRequest.by(user));
        }

        @Override
        public void part(BinaryOperator<KernelSettings> merge) {
            policies.refreshSettings(merge);
        }
    }

    ActiveManager manager() {
        return manager;
    }

    @Override
    public void close() {
        parts.close();
    }
}
