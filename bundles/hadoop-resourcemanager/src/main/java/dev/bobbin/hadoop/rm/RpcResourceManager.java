package dev.bobbin.hadoop.rm;

import dev.bobbin.cluster.protocol.ClusterSettings;
import dev.bobbin.config.Configuration;
import dev.bobbin.config.Endpoint;
import dev.bobbin.daemon.Components;
import dev.bobbin.daemon.StartCheck;
import dev.bobbin.daemon.security.Identities;
import dev.bobbin.daemon.store.Codec;
import dev.bobbin.daemon.store.Journal;
import dev.bobbin.daemon.store.Store;
import dev.bobbin.hadoop.flow.HeldPorts;
import dev.bobbin.hadoop.rm.tokens.DelegationSecrets;
import dev.bobbin.hadoop.rm.tokens.HadoopDelegationTokens;
import dev.bobbin.hadoop.rm.tokens.MasterKeys;
import dev.bobbin.hadoop.rm.tracker.HadoopNodeLookups;
import dev.bobbin.hadoop.wire.HadoopContext;
import dev.bobbin.hadoop.wire.HadoopSettings;
import dev.bobbin.hadoop.wire.RpcServer;
import dev.bobbin.resourcemanager.membership.Membership;
import dev.bobbin.resourcemanager.membership.NodeLookups;
import dev.bobbin.resourcemanager.port.DelegationTokens;
import dev.bobbin.resourcemanager.port.FailoverService;
import dev.bobbin.resourcemanager.port.ManagerServices;
import dev.bobbin.resourcemanager.port.ResourceManagerProtocols;
import dev.bobbin.resourcemanager.port.ResourceManagerProtocols.Servers;
import dev.bobbin.resourcemanager.recovery.TokenStore;
import java.io.Closeable;
import java.io.IOException;
import java.time.InstantSource;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;
import org.apache.hadoop.yarn.conf.YarnConfiguration;
import org.osgi.service.component.annotations.Component;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Opens the endpoints of a ResourceManager that speaks Hadoop's RPC. */
@Component
public final class RpcResourceManager implements ResourceManagerProtocols {
    private static final Logger LOG = LoggerFactory.getLogger(RpcResourceManager.class);

    private final InstantSource clock;

    public RpcResourceManager() {
        this(InstantSource.system());
    }

    /** Tokens go by the wall clock and not the cluster's, because other machines check their expiry. */
    RpcResourceManager(InstantSource clock) {
        this.clock = clock;
    }

    @Override
    public Endpoints open(Configuration configuration, Identities identities, Optional<FailoverService> failover)
            throws IOException {
        return new RpcEndpoints(
                HadoopContext.call(() -> new AdminPort(configuration, HadoopSettings.of(configuration), failover)),
                identities,
                clock);
    }

    private static NodeLookups lookups(Configuration configuration) {
        return HadoopContext.call(
                () -> new HadoopNodeLookups(configuration.settings(), HadoopSettings.of(configuration)));
    }

    @Override
    public void check(StartCheck check, ClusterSettings cluster) {
        Stream.of(
                        YarnConfiguration.RM_CLIENT_THREAD_COUNT,
                        YarnConfiguration.RM_SCHEDULER_CLIENT_THREAD_COUNT,
                        YarnConfiguration.RM_RESOURCE_TRACKER_CLIENT_THREAD_COUNT,
                        YarnConfiguration.RM_ADMIN_CLIENT_THREAD_COUNT)
                .forEach(key -> RpcServer.check(check, key));
        check.read(() -> Membership.check(check, lookups(check.configuration())));
        try (Journal scratch = new Journal(Store.NONE, new Codec(check.configuration()::resourceTypes))) {
            check.read(() -> HadoopContext.run(() -> MasterKeys.of(check.settings(), cluster, clock, scratch)));
            if (check.configuration().protection().usesKerberos()) {
                check.read(() -> check.settings().integer(YarnConfiguration.RM_DELEGATION_TOKEN_MAX_CONF_SIZE, 0));
                check.read(() -> HadoopContext.run(() -> DelegationSecrets.check(check.settings(), scratch)));
            }
        }
    }

    private record RpcEndpoints(AdminPort admin, Identities identities, InstantSource clock) implements Endpoints {
        @Override
        public NodeLookups nodeLookups(Configuration configuration) throws IOException {
            return lookups(configuration);
        }

        @Override
        public Optional<DelegationTokens> delegationTokens(Configuration configuration) throws IOException {
            return configuration.protection().usesKerberos()
                    ? Optional.of(
                            HadoopContext.call(() -> new HadoopDelegationTokens(HadoopSettings.of(configuration))))
                    : Optional.empty();
        }

        @Override
        public Closeable holdPorts(Configuration configuration) {
            Components held = new Components();
            for (Endpoint endpoint : List.of(Endpoint.MASTER, Endpoint.TRACKER, Endpoint.CLIENT)) {
                try {
                    held.add(HeldPorts.hold(configuration.bindAddress(endpoint)));
                } catch (IOException e) {
                    LOG.debug("A takeover will report that {} cannot be had: {}", endpoint.key(), e.toString());
                }
            }
            return held::close;
        }

        @Override
        public Servers bind(Configuration configuration, ManagerServices services, TokenStore store)
                throws IOException {
            return HadoopContext.call(() -> Components.assemble(
                    parts -> new ActiveServers(configuration, services, store, identities, admin, clock, parts)));
        }

        @Override
        public void close() {
            admin.close();
        }
    }
}
