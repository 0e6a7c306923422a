package dev.bobbin.hadoop.rm;

import static org.assertj.core.api.Assertions.assertThat;

import dev.bobbin.cluster.Cluster;
import dev.bobbin.cluster.ClusterLoop;
import dev.bobbin.cluster.protocol.ClusterSettings;
import dev.bobbin.config.Configuration;
import dev.bobbin.config.Endpoint;
import dev.bobbin.daemon.Components;
import dev.bobbin.daemon.security.Identities;
import dev.bobbin.daemon.store.Store;
import dev.bobbin.hadoop.security.HadoopLoginService;
import dev.bobbin.hadoop.wire.HadoopSettings;
import dev.bobbin.kernel.KernelClock;
import dev.bobbin.resourcemanager.ServiceAssembly;
import dev.bobbin.resourcemanager.history.ChangeRequest;
import dev.bobbin.resourcemanager.label.LabelStore;
import dev.bobbin.resourcemanager.policy.RefreshResult;
import dev.bobbin.resourcemanager.policy.RefreshService;
import dev.bobbin.resourcemanager.recovery.ApplicationStore;
import java.io.IOException;
import java.io.OutputStream;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.nio.file.Files;
import java.nio.file.Path;
import java.security.PrivilegedExceptionAction;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.atomic.AtomicLong;
import java.util.function.BinaryOperator;
import org.apache.hadoop.ipc.RPC;
import org.apache.hadoop.security.SecurityUtil;
import org.apache.hadoop.security.UserGroupInformation;
import org.apache.hadoop.security.token.Token;
import org.apache.hadoop.yarn.api.ApplicationMasterProtocol;
import org.apache.hadoop.yarn.api.records.ApplicationId;
import org.apache.hadoop.yarn.api.records.ApplicationSubmissionContext;
import org.apache.hadoop.yarn.api.records.ContainerLaunchContext;
import org.apache.hadoop.yarn.api.records.Resource;
import org.apache.hadoop.yarn.client.ClientRMProxy;
import org.apache.hadoop.yarn.client.api.YarnClient;
import org.apache.hadoop.yarn.conf.YarnConfiguration;
import org.apache.hadoop.yarn.exceptions.YarnException;

/** A real kernel behind the real servers, on loopback, with Hadoop's own client. Only the keys' clock is ours to move. */
final class ServedCluster implements AutoCloseable {
    final Configuration configuration;
    final YarnConfiguration hadoop;
    final ClusterLoop kernel;
    final YarnClient client = YarnClient.createYarnClient();

    private final AtomicLong skewMillis = new AtomicLong();
    private final Deque<AutoCloseable> parts = new ArrayDeque<>();

    ServedCluster(Path directory, Map<String, String> settings) throws IOException {
        this(directory, settings, Store.NONE);
    }

    ServedCluster(Path directory, Map<String, String> settings, Store store) throws IOException {
        configuration = configure(directory, settings);
        hadoop = HadoopSettings.of(configuration);
        KernelClock clock = KernelClock.system();
        kernel = closing(ClusterLoop.start(
                new Cluster(ClusterSettings.from(configuration.settings(), configuration.resourceTypes()), clock)));
        try {
            Identities identities = new HadoopLoginService().logIn(configuration, Endpoint.WEB);
            var endpoints = closing(new RpcResourceManager(() -> Instant.now().plusMillis(skewMillis.get()))
                    .open(configuration, identities, Optional.empty()));
            ClusterLoop fenced = ApplicationStore.fenced(kernel, store);
            ServiceAssembly assembly = new ServiceAssembly(
                    configuration, fenced, closing(new ApplicationStore(store, fenced)), closing(new Components()));
            assembly.serve(
                    endpoints,
                    assembly.services(
                            identities,
                            new LabelStore(kernel, directory),
                            new SettingsRefresher(),
                            submission -> submission,
                            endpoints.nodeLookups(configuration),
                            endpoints.delegationTokens(configuration)));
        } catch (IOException | RuntimeException e) {
            closeParts();
            throw e;
        }
        closing(client).init(hadoop);
        client.start();
    }

    /** There are no plugins here, so a refresh is of the kernel's settings alone. */
    private final class SettingsRefresher implements RefreshService {
        @Override
        public RefreshResult refresh(ChangeRequest request) {
            apply((inForce, onDisk) -> onDisk);
            return new RefreshResult(List.of(), List.of());
        }

        @Override
        public void refreshAdministrators() {
            apply(ClusterSettings::withAdministratorsOf);
        }

        @Override
        public void refreshMaxPriority() {
            apply(ClusterSettings::withMaxPriorityOf);
        }

        private void apply(BinaryOperator<ClusterSettings> merge) {
            Configuration next = configuration.reloaded();
            ClusterSettings onDisk = ClusterSettings.from(next.settings(), next.resourceTypes());
            kernel.run(k -> k.policies().refresh(merge.apply(k.policies().settings(), onDisk)));
        }
    }

    private static Configuration configure(Path directory, Map<String, String> settings) throws IOException {
        var site = new org.apache.hadoop.conf.Configuration(false);
        List<ServerSocket> held = new ArrayList<>();
        for (Endpoint endpoint : List.of(Endpoint.CLIENT, Endpoint.MASTER, Endpoint.TRACKER, Endpoint.ADMIN)) {
            ServerSocket socket = new ServerSocket(0, 1, InetAddress.getLoopbackAddress());
            held.add(socket);
            site.set(endpoint.key(), "127.0.0.1:" + socket.getLocalPort());
        }
        for (ServerSocket socket : held) {
            socket.close();
        }
        site.set(Endpoint.WEB.key(), "127.0.0.1:8088");
        site.setInt(YarnConfiguration.RM_CLIENT_THREAD_COUNT, 2);
        site.setInt(YarnConfiguration.RM_SCHEDULER_CLIENT_THREAD_COUNT, 2);
        site.setInt(YarnConfiguration.RM_RESOURCE_TRACKER_CLIENT_THREAD_COUNT, 2);
        site.setInt(YarnConfiguration.RESOURCEMANAGER_CONNECT_MAX_WAIT_MS, 0);
        site.setInt(YarnConfiguration.RESOURCEMANAGER_CONNECT_RETRY_INTERVAL_MS, 1);
        site.setInt("ipc.client.connect.max.retries.on.sasl", 0);
        // The puppet nodes send heartbeats only when a test says so.
        site.setInt(ClusterSettings.MISSED_HEARTBEATS, 1_000_000);
        settings.forEach(site::set);
        try (OutputStream file = Files.newOutputStream(directory.resolve("yarn-site.xml"))) {
            site.writeXml(file);
        }
        return Configuration.load(directory);
    }

    <T extends AutoCloseable> T closing(T part) {
        parts.push(part);
        return part;
    }

    /** Moves the clock by which keys roll. */
    void skip(Duration time) {
        skewMillis.addAndGet(time.toMillis());
    }

    /** Hadoop's client, for another user. */
    YarnClient clientOf(String user) throws IOException, InterruptedException {
        YarnClient other = closing(YarnClient.createYarnClient());
        other.init(hadoop);
        return UserGroupInformation.createRemoteUser(user).doAs((PrivilegedExceptionAction<YarnClient>) () -> {
            other.start();
            return other;
        });
    }

    /** A registered node with 8 GB and 8 vcores. */
    PuppetNode node() throws IOException {
        PuppetNode node = closing(new PuppetNode(this));
        node.register(node.registration());
        return node;
    }

    /** An application with a managed master of 1 GB, not yet submitted. */
    ApplicationSubmissionContext application() throws IOException, YarnException {
        ApplicationSubmissionContext context = client.createApplication().getApplicationSubmissionContext();
        context.setResource(Resource.newInstance(1024, 1));
        context.setAMContainerSpec(
                ContainerLaunchContext.newInstance(null, Map.of("OWN", "kept"), List.of("true"), null, null, null));
        return context;
    }

    ApplicationId submitUnmanaged() throws IOException, YarnException {
        ApplicationSubmissionContext context = application();
        context.setUnmanagedAM(true);
        return client.submitApplication(context);
    }

    /** A user who holds nothing but an AMRM token. Each has a connection of its own. */
    UserGroupInformation holderOf(Token<?> token) {
        Token<?> addressed = new Token<>(token);
        SecurityUtil.setTokenService(addressed, hadoop.getSocketAddr(Endpoint.MASTER.key(), "", 0));
        UserGroupInformation user = UserGroupInformation.createRemoteUser("master");
        user.addToken(addressed);
        return user;
    }

    /** The bare protocol of a new unmanaged application's master. */
    ApplicationMasterProtocol master() throws Exception {
        return master(submitUnmanaged());
    }

    ApplicationMasterProtocol master(ApplicationId unmanaged) throws Exception {
        return proxy(ApplicationMasterProtocol.class, holderOf(client.getAMRMToken(unmanaged)));
    }

    <P> P proxy(Class<P> protocol, String user) throws IOException, InterruptedException {
        return proxy(protocol, UserGroupInformation.createRemoteUser(user));
    }

    <P> P proxy(Class<P> protocol, UserGroupInformation user) throws IOException, InterruptedException {
        P proxy = user.doAs((PrivilegedExceptionAction<P>) () -> ClientRMProxy.createRMProxy(hadoop, protocol));
        closing(() -> RPC.stopProxy(proxy));
        return proxy;
    }

    @Override
    public void close() throws Exception {
        try {
            assertThat(kernel.call(Cluster::audit)).isEmpty();
        } finally {
            closeParts();
        }
    }

    private void closeParts() {
        assertThat(parts).allSatisfy(AutoCloseable::close);
    }
}
