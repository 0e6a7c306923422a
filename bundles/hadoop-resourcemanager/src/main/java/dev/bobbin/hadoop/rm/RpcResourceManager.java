package dev.bobbin.hadoop.rm;

import dev.bobbin.cluster.ClusterLoop;
import dev.bobbin.config.Configuration;
import dev.bobbin.daemon.security.Identities;
import dev.bobbin.hadoop.wire.HadoopContext;
import dev.bobbin.hadoop.wire.HadoopSettings;
import dev.bobbin.resourcemanager.label.LabelStore;
import dev.bobbin.resourcemanager.port.ResourceManagerProtocols;
import dev.bobbin.resourcemanager.port.ResourceManagerProtocols.Servers;
import dev.bobbin.resourcemanager.port.ResourceManagerProtocols.Station;
import dev.bobbin.resourcemanager.recovery.ApplicationStore;
import dev.bobbin.resourcemanager.service.FailoverService;
import dev.bobbin.resourcemanager.service.RefreshService;
import java.io.IOException;
import java.time.InstantSource;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.Optional;
import org.osgi.service.component.annotations.Component;

/** Opens the station of a ResourceManager that speaks Hadoop's RPC. */
@Component
public final class RpcResourceManager implements ResourceManagerProtocols {
    private final InstantSource clock;

    public RpcResourceManager() {
        this(InstantSource.system());
    }

    /** Tokens go by the wall clock and not the kernel's, because other machines check their expiry. */
    RpcResourceManager(InstantSource clock) {
        this.clock = clock;
    }

    @Override
    public Station open(Configuration configuration, Identities identities, Optional<FailoverService> failover)
            throws IOException {
        return new RpcStation(
                HadoopContext.call(() -> new AdminPort(configuration, HadoopSettings.of(configuration), failover)),
                identities,
                clock);
    }

    private record RpcStation(AdminPort admin, Identities identities, InstantSource clock) implements Station {
        @Override
        public Servers activate(
                Configuration configuration,
                ClusterLoop kernel,
                ApplicationStore archive,
                LabelStore labels,
                RefreshService refresher)
                throws IOException {
            Deque<Runnable> closers = new ArrayDeque<>();
            try {
                return HadoopContext.call(() -> {
                    ActiveServers servers =
                            new ActiveServers(configuration, identities, kernel, archive, clock, closers);
                    closers.push(admin::standBy);
                    admin.activate(servers.administration(admin, labels, refresher));
                    return servers;
                });
            } catch (IOException | RuntimeException e) {
                closers.forEach(Runnable::run);
                throw e;
            }
        }

        @Override
        public void close() {
            admin.close();
        }
    }
}
