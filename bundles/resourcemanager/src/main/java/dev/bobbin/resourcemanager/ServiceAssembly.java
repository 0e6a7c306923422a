package dev.bobbin.resourcemanager;

import dev.bobbin.cluster.ClusterLoop;
import dev.bobbin.cluster.protocol.Submission;
import dev.bobbin.config.Configuration;
import dev.bobbin.config.Links;
import dev.bobbin.daemon.Components;
import dev.bobbin.daemon.Poller;
import dev.bobbin.daemon.Threads;
import dev.bobbin.daemon.security.Identities;
import dev.bobbin.resourcemanager.client.ClientServices;
import dev.bobbin.resourcemanager.label.LabelEditor;
import dev.bobbin.resourcemanager.label.LabelStore;
import dev.bobbin.resourcemanager.master.MasterLauncher;
import dev.bobbin.resourcemanager.master.MasterRegistry;
import dev.bobbin.resourcemanager.membership.Membership;
import dev.bobbin.resourcemanager.membership.NodeLookups;
import dev.bobbin.resourcemanager.membership.NodeRegistry;
import dev.bobbin.resourcemanager.membership.TokenKeeper;
import dev.bobbin.resourcemanager.policy.PolicyManager;
import dev.bobbin.resourcemanager.policy.RefreshService;
import dev.bobbin.resourcemanager.port.DelegationTokens;
import dev.bobbin.resourcemanager.port.ManagerServices;
import dev.bobbin.resourcemanager.port.ResourceManagerProtocols.Endpoints;
import dev.bobbin.resourcemanager.port.ResourceManagerProtocols.Servers;
import dev.bobbin.resourcemanager.recovery.ApplicationStore;
import dev.bobbin.resourcemanager.recovery.TokenStore;
import dev.bobbin.resourcemanager.rollout.DeviceRollouts;
import dev.bobbin.resourcemanager.rollout.RolloutTarget;
import dev.bobbin.resourcemanager.token.DelegationTokenRenewer;
import dev.bobbin.resourcemanager.usage.ApplicationSummary;
import dev.bobbin.resourcemanager.usage.UsageAccounts;
import java.io.IOException;
import java.time.InstantSource;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.ExecutorService;
import java.util.function.Supplier;
import java.util.function.UnaryOperator;

/**
 * Builds the services of one term on a cluster that has not resumed yet, and serves them by RPC.
 *
 * @param parts gets what must be closed when the term ends
 */
public record ServiceAssembly(Configuration configuration, ClusterLoop loop, ApplicationStore store, Components parts) {
    private static final int NODES_AT_ONCE = 32;

    /** There are {@code tokens} to renew only under Kerberos. */
    public ManagerServices services(
            Identities identities,
            LabelStore labels,
            RefreshService refresh,
            UnaryOperator<Submission> admission,
            NodeLookups lookups,
            Optional<DelegationTokens> tokens)
            throws IOException {
        Optional<DelegationTokenRenewer> renewer = tokens.map(this::startRenewer);
        ClientServices clients = ClientServices.create(
                configuration,
                loop,
                store,
                identities,
                admission,
                submission -> renewer.ifPresent(it -> it.verify(submission)),
                parts);
        UsageAccounts usage =
                parts.add(new UsageAccounts(loop, store.journal(), clients.access(), configuration.settings()));
        ApplicationSummary summary = new ApplicationSummary(Links.of(configuration), clients.cluster()::resourceTypes);
        loop.run(cluster -> cluster.listen(summary));
        Membership membership = new Membership(loop, store, configuration, lookups);
        return new ManagerServices(
                clients,
                new MasterRegistry(loop, store),
                new NodeRegistry(
                        loop,
                        store,
                        membership,
                        configuration.settings(),
                        renewer.isPresent() ? renewer.get() : TokenKeeper.NONE),
                membership,
                new LabelEditor(loop, labels, store),
                usage,
                refresh,
                store.backup(configuration.stateDirectory()));
    }

    /** They reach nodes once the web server has connected them. */
    public DeviceRollouts rollouts(ManagerServices services, PolicyManager policies) throws IOException {
        ExecutorService threads = Threads.pool("rollout", NODES_AT_ONCE);
        parts.add(threads::shutdownNow);
        Supplier<List<RolloutTarget>> nodes = () -> services.clients()
                .cluster()
                .nodes()
                .map(node -> new RolloutTarget(
                        node.spec().id(),
                        node.spec().httpAddress(),
                        node.state().isLive()))
                .toList();
        DeviceRollouts rollouts = new DeviceRollouts(
                configuration,
                new DeviceRollouts.Context(nodes, threads, InstantSource.system(), policies::record, store::syncAll));
        parts.add(new Poller("rollout-timer", rollouts::advance));
        return rollouts;
    }

    private DelegationTokenRenewer startRenewer(DelegationTokens tokens) {

        DelegationTokenRenewer renewer =
                parts.add(new DelegationTokenRenewer(tokens, store, loop.settings(), configuration.settings()));
        loop.run(cluster -> cluster.listen(renewer));
        return renewer;
    }

    /** Gives the cluster what the store holds, and starts the servers. The cluster resumes only once all ports are held. */
    public Servers serve(Endpoints endpoints, ManagerServices services) throws IOException {
        Runnable resume = store.load();
        Servers servers = parts.add(endpoints.bind(configuration, services, new TokenStore(store)));
        MasterLauncher launcher =
                parts.add(new MasterLauncher(loop, store, servers.masterContainers(), configuration.settings()));
        loop.run(cluster -> List.of(servers.masterSessions(), launcher).forEach(cluster::listen));
        resume.run();
        servers.start();
        return servers;
    }
}
