package dev.bobbin.hadoop.node.link;

import dev.bobbin.api.cluster.ApplicationId;
import dev.bobbin.api.cluster.NodeId;
import dev.bobbin.api.settings.Settings;
import dev.bobbin.config.Configuration;
import dev.bobbin.config.Endpoint;
import dev.bobbin.config.Links;
import dev.bobbin.config.Managers;
import dev.bobbin.daemon.StartCheck;
import dev.bobbin.daemon.net.AccountFilter;
import dev.bobbin.daemon.store.Journal;
import dev.bobbin.hadoop.wire.Causes;
import dev.bobbin.hadoop.wire.DeviceTags;
import dev.bobbin.hadoop.wire.GpuSharing;
import dev.bobbin.hadoop.wire.HadoopContext;
import dev.bobbin.hadoop.wire.HadoopSettings;
import dev.bobbin.hadoop.wire.Ids;
import dev.bobbin.hadoop.wire.KeyScheme;
import dev.bobbin.hadoop.wire.ResourceCodec;
import dev.bobbin.hadoop.wire.RpcServer;
import dev.bobbin.hadoop.wire.SigningKey;
import dev.bobbin.node.port.ClusterLink;
import dev.bobbin.node.port.ContainerManager;
import dev.bobbin.node.port.HeartbeatResponse;
import dev.bobbin.node.port.NodeResources;
import dev.bobbin.node.port.StatusReport;
import dev.bobbin.node.port.Submitter;
import java.io.IOException;
import java.net.InetSocketAddress;
import java.net.SocketException;
import java.net.SocketTimeoutException;
import java.net.UnknownHostException;
import java.time.Duration;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.stream.Collectors;
import org.apache.hadoop.fs.CommonConfigurationKeys;
import org.apache.hadoop.ipc.RPC;
import org.apache.hadoop.yarn.api.ContainerManagementProtocolPB;
import org.apache.hadoop.yarn.conf.YarnConfiguration;
import org.apache.hadoop.yarn.proto.YarnProtos.ResourceProto;
import org.apache.hadoop.yarn.proto.YarnServerCommonProtos.NodeActionProto;
import org.apache.hadoop.yarn.proto.YarnServerCommonServiceProtos.NodeHeartbeatRequestProto;
import org.apache.hadoop.yarn.proto.YarnServerCommonServiceProtos.NodeHeartbeatResponseProto;
import org.apache.hadoop.yarn.proto.YarnServerCommonServiceProtos.RegisterNodeManagerRequestProto;
import org.apache.hadoop.yarn.proto.YarnServerCommonServiceProtos.RegisterNodeManagerResponseProto;
import org.apache.hadoop.yarn.proto.YarnServerCommonServiceProtos.UnRegisterNodeManagerRequestProto;
import org.apache.hadoop.yarn.server.api.ResourceTracker;
import org.apache.hadoop.yarn.server.api.ServerRMProxy;
import org.apache.hadoop.yarn.server.api.protocolrecords.impl.pb.NodeHeartbeatRequestPBImpl;
import org.apache.hadoop.yarn.server.api.protocolrecords.impl.pb.NodeHeartbeatResponsePBImpl;
import org.apache.hadoop.yarn.server.api.protocolrecords.impl.pb.RegisterNodeManagerRequestPBImpl;
import org.apache.hadoop.yarn.server.api.protocolrecords.impl.pb.RegisterNodeManagerResponsePBImpl;
import org.apache.hadoop.yarn.server.api.protocolrecords.impl.pb.UnRegisterNodeManagerRequestPBImpl;
import org.apache.hadoop.yarn.util.YarnVersionInfo;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * A node's container management server and its ResourceTracker client. The client is Hadoop's, which retries as Hadoop's
 * settings say; its records only wrap our raw messages, so no resource type is lost to Hadoop's static registry.
 */
public final class RpcLink implements ClusterLink {
    private static final Logger LOG = LoggerFactory.getLogger(RpcLink.class);
    private static final String PORT = "link/port";
    private static final long DEFAULT_PAUSE_MILLIS = 1000;

    private final NodeTokenVerifier tokens;
    private final KeyScheme scheme;

    private final int httpPort;
    private final String trackerAddress;
    private final ResourceTracker tracker;
    private final RpcServer server;
    private final NodeId id;
    private final CompletableFuture<ContainerManager> manager = new CompletableFuture<>();
    private final LabelSender labels;
    private final SystemTokens systemTokens;
    private int responseId;

    /** Binds the server's port. */
    public RpcLink(Configuration configuration, int httpPort, Journal journal) throws IOException {
        this.httpPort = httpPort;
        YarnConfiguration hadoop = HadoopSettings.of(configuration);
        scheme = KeyScheme.from(configuration.settings());
        tokens = HadoopContext.call(() -> new NodeTokenVerifier(scheme, journal));

        labels = new LabelSender(configuration.settings());
        boolean expectsTokens = configuration.protection().usesKerberos()
                && configuration.settings().flag(YarnConfiguration.RM_PROXY_USER_PRIVILEGES_ENABLED, false);
        systemTokens = new SystemTokens(expectsTokens ? Duration.ofSeconds(10) : Duration.ZERO);
        trackerAddress = configuration.addresses(Endpoint.TRACKER).stream()
                .map(Links::authority)
                .collect(Collectors.joining(" or "));
        tracker = HadoopContext.call(() ->
                ServerRMProxy.createRMProxy(withQuickRetries(hadoop, configuration.settings()), ResourceTracker.class));
        server = bind(configuration, hadoop, journal.find(PORT, Integer.class));
        journal.put(PORT, server.port());
        id = new NodeId(configuration.address(Endpoint.NODE).getHostString(), server.port());
    }

    /** Reads what the constructor does. */
    public static void check(StartCheck check) {
        RpcServer.check(check, YarnConfiguration.NM_CONTAINER_MGR_THREAD_COUNT);
        check.read(() -> new LabelSender(check.settings()));
    }

    /** Scheduling waits for the nodes after a restart or a failover, and with Hadoop's defaults they would be away for half a minute. */
    private static YarnConfiguration withQuickRetries(YarnConfiguration hadoop, Settings settings) {
        YarnConfiguration own = new YarnConfiguration(hadoop);
        Map<String, String> defaults = new HashMap<>(Map.of(
                YarnConfiguration.RESOURCEMANAGER_CONNECT_RETRY_INTERVAL_MS,
                "250",
                CommonConfigurationKeys.IPC_CLIENT_CONNECT_MAX_RETRIES_KEY,
                "0"));
        if (!Managers.ids(settings).isEmpty()) {
            defaults.put(CommonConfigurationKeys.IPC_CLIENT_RPC_TIMEOUT_KEY, "10000");
            defaults.put(CommonConfigurationKeys.IPC_CLIENT_CONNECT_TIMEOUT_KEY, "3000");
        }
        defaults.forEach((key, value) -> own.set(key, settings.text(key).orElse(value)));
        return own;
    }

    /** A node is known by its port, so where any free one will do, it takes the one that it had. */
    private RpcServer bind(Configuration configuration, YarnConfiguration hadoop, Optional<Integer> lastPort)
            throws IOException {
        InetSocketAddress address = configuration.bindAddress(Endpoint.NODE);
        AccountFilter accounts = AccountFilter.of(configuration, Endpoint.NODE);
        RpcServer.Service service = new RpcServer.Service(
                ContainerManagementProtocolPB.class,
                new ContainerService(tokens, manager::join),
                RpcServer.handlers(configuration, YarnConfiguration.NM_CONTAINER_MGR_THREAD_COUNT, 20));
        if (address.getPort() == 0 && lastPort.isPresent()) {
            try {
                return RpcServer.tokenOnly(
                        InetSocketAddress.createUnresolved(address.getHostString(), lastPort.get()),
                        accounts,
                        hadoop,
                        Endpoint.NODE,
                        service,
                        tokens);
            } catch (IOException e) {
                LOG.warn(
                        "The port {} is taken, so this is a new node, and the last one's containers end",
                        lastPort.get());
            }
        }
        return RpcServer.tokenOnly(address, accounts, hadoop, Endpoint.NODE, service, tokens);
    }

    @Override
    public NodeId id() {
        return id;
    }

    @Override
    public Submitter current(ApplicationId application, Submitter launched) throws IOException {
        return HadoopContext.call(() -> systemTokens.addTo(application, launched));
    }

    @Override
    public void serve(ContainerManager containers) {
        tokens.serve(id);
        manager.complete(containers);
        server.start();
    }

    @Override
    public HeartbeatResponse register(NodeResources offered, StatusReport report) throws IOException {
        LOG.info("Registering {} with the ResourceManager at {}", id, trackerAddress);
        tokens.registering();
        responseId = 0;
        return exchange(() -> {
            ResourceCodec resources = new ResourceCodec(offered.types());
            ResourceProto machine = resources.proto(report.utilisation().hardware());
            ResourceProto hardware = offered.layout()
                    .gpuPools()
                    .map(pools -> DeviceTags.announce(machine, pools))
                    .orElse(machine);
            RegisterNodeManagerRequestProto.Builder request = RegisterNodeManagerRequestProto.newBuilder()
                    .setNodeId(Ids.proto(id))
                    .setHttpPort(httpPort)
                    .setResource(resources.proto(offered.capacity()))
                    .setPhysicalResource(offered.sharesGpus() ? GpuSharing.announce(hardware) : hardware)
                    .setNodeAttributes(LabelSender.attributes(report.labels()))
                    .setNmVersion(YarnVersionInfo.getVersion())
                    .addAllContainerStatuses(report.containers().stream()
                            .map(container -> Statuses.forRegistration(container, offered.layout()))
                            .toList())
                    .addAllRunningApplications(
                            report.applications().stream().map(Ids::proto).toList())
                    .addAllLogAggregationReportsForApps(Statuses.uploads(report))
                    .setNodeStatus(Statuses.status(id, responseId, report));
            LabelSender.partition(report.labels()).ifPresent(request::setNodeLabels);
            RegisterNodeManagerResponseProto response = ((RegisterNodeManagerResponsePBImpl)
                            tracker.registerNodeManager(new RegisterNodeManagerRequestPBImpl(request.build())))
                    .getProto();
            if (response.getNodeAction() == NodeActionProto.NORMAL) {
                labels.answered(
                        report.labels(),
                        response.getAreNodeLabelsAcceptedByRM(),
                        response.getAreNodeAttributesAcceptedByRM(),
                        "");
            }
            return read(response);
        });
    }

    private HeartbeatResponse read(RegisterNodeManagerResponseProto response) {
        if (response.getNodeAction() == NodeActionProto.SHUTDOWN) {
            return shutdown(response.getDiagnosticsMessage());
        }
        if (!response.getDiagnosticsMessage().isEmpty()) {
            LOG.warn("The ResourceManager says: {}", response.getDiagnosticsMessage());
        }
        tokens.registered(
                response.getRmIdentifier(),
                scheme.key(response.getContainerTokenMasterKey()),
                scheme.key(response.getNmTokenMasterKey()));
        return HeartbeatResponse.Proceed.AT_ONCE;
    }

    @Override
    public HeartbeatResponse heartbeat(StatusReport report) throws IOException {
        return exchange(() -> {
            NodeHeartbeatRequestProto.Builder request = NodeHeartbeatRequestProto.newBuilder()
                    .setTokenSequenceNo(systemTokens.version())
                    .setNodeStatus(Statuses.status(id, responseId, report))
                    .addAllLogAggregationReportsForApps(Statuses.uploads(report));
            tokens.containerKeys()
                    .newest()
                    .map(SigningKey::proto)
                    .ifPresent(request::setLastKnownContainerTokenMasterKey);
            tokens.callerKeys().newest().map(SigningKey::proto).ifPresent(request::setLastKnownNmTokenMasterKey);
            boolean hasLabels = labels.isDue(report.labels());
            if (hasLabels) {
                LabelSender.partition(report.labels()).ifPresent(request::setNodeLabels);
                request.setNodeAttributes(LabelSender.attributes(report.labels()));
            }
            NodeHeartbeatResponseProto response = ((NodeHeartbeatResponsePBImpl)
                            tracker.nodeHeartbeat(new NodeHeartbeatRequestPBImpl(request.build())))
                    .getProto();
            if (hasLabels && response.getNodeAction() == NodeActionProto.NORMAL) {
                labels.answered(
                        report.labels(),
                        response.getAreNodeLabelsAcceptedByRM(),
                        response.getAreNodeAttributesAcceptedByRM(),
                        response.getDiagnosticsMessage());
            }
            return read(response);
        });
    }

    private HeartbeatResponse read(NodeHeartbeatResponseProto response) {
        if (response.getNodeAction() == NodeActionProto.SHUTDOWN) {
            return shutdown(response.getDiagnosticsMessage());
        }
        if (response.getNodeAction() == NodeActionProto.RESYNC) {
            // A container that starts after the next report is made would be unknown to a new ResourceManager.
            tokens.registering();
            return new HeartbeatResponse.Resync();
        }
        responseId = response.getResponseId();
        systemTokens.note(response);
        if (response.hasContainerTokenMasterKey()) {
            tokens.containerKeys().add(scheme.key(response.getContainerTokenMasterKey()));
        }
        if (response.hasNmTokenMasterKey()) {
            tokens.callerKeys().add(scheme.key(response.getNmTokenMasterKey()));
        }
        List<ApplicationId> finished =
                response.getApplicationsToCleanupList().stream().map(Ids::of).toList();
        tokens.dropExpired(Set.copyOf(finished));
        long pause = response.getNextHeartBeatInterval();
        return new HeartbeatResponse.Proceed(
                Duration.ofMillis(pause > 0 ? pause : DEFAULT_PAUSE_MILLIS),
                response.getContainersToCleanupList().stream().map(Ids::of).toList(),
                response.getContainersToBeRemovedFromNmList().stream()
                        .map(Ids::of)
                        .toList(),
                finished,
                response.getContainersToSignalList().stream()
                        .map(Statuses::signal)
                        .toList());
    }

    private HeartbeatResponse shutdown(String reason) {
        return new HeartbeatResponse.Shutdown(
                "The ResourceManager at " + trackerAddress + " told " + id + " to stop: " + reason);
    }

    @Override
    public void unregister() throws IOException {
        UnRegisterNodeManagerRequestProto request = UnRegisterNodeManagerRequestProto.newBuilder()
                .setNodeId(Ids.proto(id))
                .build();
        try {
            HadoopContext.run(() -> tracker.unRegisterNodeManager(new UnRegisterNodeManagerRequestPBImpl(request)));
        } catch (Exception e) {
            throw new IOException(e.getMessage(), e);
        }
    }

    private HeartbeatResponse exchange(HadoopContext.Call<HeartbeatResponse, Exception> call) throws IOException {
        try {
            return HadoopContext.call(call);
        } catch (SocketException | SocketTimeoutException | UnknownHostException retriesSpent) {
            return new HeartbeatResponse.Unreachable(
                    "The ResourceManager at " + trackerAddress + " has not answered within "
                            + YarnConfiguration.RESOURCEMANAGER_CONNECT_MAX_WAIT_MS + "; start it, or correct "
                            + Endpoint.TRACKER.key());
        } catch (Exception e) {
            throw new IOException(Causes.summary(e), e);
        }
    }

    @Override
    public void close() {
        server.close();
        HadoopContext.run(() -> RPC.stopProxy(tracker));
    }
}
