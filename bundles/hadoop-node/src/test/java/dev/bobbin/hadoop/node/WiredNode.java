package dev.bobbin.hadoop.node;

import static org.assertj.core.api.Assertions.assertThat;

import dev.bobbin.api.cluster.ApplicationId;
import dev.bobbin.api.cluster.AttemptId;
import dev.bobbin.api.cluster.ContainerId;
import dev.bobbin.api.cluster.NodeId;
import dev.bobbin.config.Configuration;
import dev.bobbin.daemon.store.LocalStores;
import dev.bobbin.daemon.store.Store;
import dev.bobbin.daemon.store.StoreCopy;
import dev.bobbin.hadoop.wire.HadoopSettings;
import dev.bobbin.hadoop.wire.Ids;
import dev.bobbin.hadoop.wire.RpcProxy;
import dev.bobbin.hadoop.wire.SigningKey;
import dev.bobbin.node.NodeManager;
import dev.bobbin.node.daemon.RunningNodeManager;
import java.io.IOException;
import java.net.InetSocketAddress;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.stream.Collectors;
import org.apache.hadoop.security.proto.SecurityProtos.TokenProto;
import org.apache.hadoop.yarn.api.ContainerManagementProtocolPB;
import org.apache.hadoop.yarn.proto.YarnProtos.ContainerLaunchContextProto;
import org.apache.hadoop.yarn.proto.YarnProtos.ContainerStateProto;
import org.apache.hadoop.yarn.proto.YarnProtos.ContainerStatusProto;
import org.apache.hadoop.yarn.proto.YarnProtos.ResourceInformationProto;
import org.apache.hadoop.yarn.proto.YarnProtos.ResourceProto;
import org.apache.hadoop.yarn.proto.YarnSecurityTokenProtos.ContainerTokenIdentifierProto;
import org.apache.hadoop.yarn.proto.YarnSecurityTokenProtos.NMTokenIdentifierProto;
import org.apache.hadoop.yarn.proto.YarnServerCommonServiceProtos.NodeHeartbeatResponseProto;
import org.apache.hadoop.yarn.proto.YarnServiceProtos.StartContainersRequestProto;
import org.apache.hadoop.yarn.proto.YarnServiceProtos.StartContainersResponseProto;
import org.apache.hadoop.yarn.security.ContainerTokenIdentifier;
import org.apache.hadoop.yarn.security.NMTokenIdentifier;
import org.awaitility.Awaitility;
import org.awaitility.core.ConditionFactory;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.io.TempDir;

/** A whole NodeManager, reached over Hadoop's RPC and registered with a {@link StubTracker}. */
abstract class WiredNode {
    static final AttemptId ATTEMPT = new AttemptId(new ApplicationId(1, 1), 1);
    static final ContainerId CONTAINER = new ContainerId(ATTEMPT, 1);

    @TempDir
    Path home;

    StubTracker tracker;
    NodeManager node;
    Configuration configuration;

    static ConditionFactory await() {
        return Awaitility.await()
                .atMost(Duration.ofSeconds(30))
                .pollDelay(Duration.ZERO)
                .pollInterval(Duration.ofMillis(10));
    }

    @BeforeEach
    void startTracker() throws IOException {
        tracker = new StubTracker(configure(List.of("yarn.resourcemanager.resource-tracker.address=127.0.0.1:0")));
    }

    @AfterEach
    void stop() {
        if (node != null) {
            node.close();
        }
        tracker.close();
    }

    /** Takes settings as "key=value". */
    void startNode(String... settings) throws IOException {
        List<String> all = new ArrayList<>(List.of(
                "yarn.resourcemanager.resource-tracker.address=127.0.0.1:" + tracker.port(),
                "yarn.nodemanager.local-dirs=" + home.resolve("local"),
                "yarn.nodemanager.recovery.dir=" + home.resolve("recovery"),
                "yarn.nodemanager.recovery.supervised=false",
                "yarn.nodemanager.log-dirs=" + home.resolve("logs"),
                "yarn.nodemanager.remote-app-log-dir=" + home.resolve("aggregated"),
                "bobbin.nodemanager.container-user=nodemanager",
                "yarn.nodemanager.disk-health-checker.enable=false"));
        all.addAll(List.of(settings));
        configuration = configure(all);
        node = RunningNodeManager.start(configuration, 8042, new HadoopNodePorts(), new NoStores(), List::of);
        await().until(node.registered()::isDone);
    }

    private Configuration configure(List<String> settings) throws IOException {
        Files.writeString(
                home.resolve("yarn-site.xml"),
                settings.stream()
                        .map(each -> each.replaceFirst(
                                "(.*?)=(.*)", "<property><name>$1</name><value>$2</value></property>"))
                        .collect(Collectors.joining("\n", "<configuration>", "</configuration>")));
        return Configuration.load(home);
    }

    TokenProto callerToken(AttemptId attempt, NodeId addressee, SigningKey key) {
        return key.sign(
                NMTokenIdentifierProto.newBuilder()
                        .setAppAttemptId(Ids.proto(attempt))
                        .setNodeId(Ids.proto(addressee))
                        .setAppSubmitter("ada")
                        .setKeyId(key.id())
                        .build(),
                NMTokenIdentifier.KIND,
                "");
    }

    /** Makes a call on a connection of its own, so that its token is checked. */
    <T> T call(TokenProto token, RpcProxy.Call<ContainerManagementProtocolPB, T> call) throws IOException {
        try (RpcProxy<ContainerManagementProtocolPB> proxy = RpcProxy.withToken(
                ContainerManagementProtocolPB.class,
                address(),
                ATTEMPT,
                token,
                HadoopSettings.of(configuration),
                Duration.ofSeconds(30))) {
            return proxy.call(call);
        }
    }

    <T> T call(RpcProxy.Call<ContainerManagementProtocolPB, T> call) throws IOException {
        return call(callerToken(ATTEMPT, node.id(), tracker.callerKey), call);
    }

    InetSocketAddress address() {
        return InetSocketAddress.createUnresolved(node.id().host(), node.id().port());
    }

    ContainerTokenIdentifierProto.Builder grant(ContainerId container) {
        return ContainerTokenIdentifierProto.newBuilder()
                .setContainerId(Ids.proto(container))
                .setNmHostAddr(node.id().toString())
                .setAppSubmitter("ada")
                .setResource(ResourceProto.newBuilder()
                        .setMemory(512)
                        .setVirtualCores(1)
                        .addResourceValueMap(ResourceInformationProto.newBuilder()
                                .setKey("widgets")
                                .setValue(2)))
                .setExpiryTimeStamp(System.currentTimeMillis() + 600_000)
                .setMasterKeyId(tracker.containerKey.id())
                .setRmIdentifier(tracker.identifier);
    }

    TokenProto sign(ContainerTokenIdentifierProto.Builder grant) {
        return tracker.containerKey.sign(grant.build(), ContainerTokenIdentifier.KIND, "");
    }

    static ContainerLaunchContextProto.Builder command(String command) {
        return ContainerLaunchContextProto.newBuilder().addCommand(command);
    }

    static StartContainersRequestProto request(ContainerLaunchContextProto.Builder context, TokenProto... tokens) {
        StartContainersRequestProto.Builder request = StartContainersRequestProto.newBuilder();
        for (TokenProto token : tokens) {
            request.addStartContainerRequestBuilder().setContainerToken(token).setContainerLaunchContext(context);
        }
        return request.build();
    }

    StartContainersResponseProto start(ContainerLaunchContextProto.Builder context, TokenProto... tokens)
            throws IOException {
        return call(stub -> stub.startContainers(null, request(context, tokens)));
    }

    ContainerStatusProto completionOf(ContainerId container) {
        return await().until(
                        () -> tracker.lastHeartbeat.getNodeStatus().getContainersStatusesList().stream()
                                .filter(status ->
                                        Ids.of(status.getContainerId()).equals(container)
                                                && status.getState() == ContainerStateProto.C_COMPLETE)
                                .findFirst(),
                        Optional::isPresent)
                .orElseThrow();
    }

    ContainerStatusProto run(ContainerId container, ContainerLaunchContextProto.Builder context) throws IOException {
        assertThat(start(context, sign(grant(container))).getFailedRequestsList())
                .isEmpty();
        return completionOf(container);
    }

    void finishApplication() {
        tracker.response.add(
                NodeHeartbeatResponseProto.newBuilder().addApplicationsToCleanup(Ids.proto(ATTEMPT.application())));
    }

    private static final class NoStores implements LocalStores {
        @Override
        public Store open(Path directory) {
            return Store.NONE;
        }

        @Override
        public StoreCopy copy(Path directory) {
            throw new UnsupportedOperationException();
        }
    }
}
