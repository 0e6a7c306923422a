package dev.bobbin.hadoop.node;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.awaitility.Awaitility.await;

import dev.bobbin.api.cluster.ApplicationId;
import dev.bobbin.api.cluster.AttemptId;
import dev.bobbin.api.cluster.ContainerId;
import dev.bobbin.api.cluster.ExitStatus;
import dev.bobbin.api.cluster.NodeId;
import dev.bobbin.api.resource.Resources;
import dev.bobbin.hadoop.wire.HadoopSettings;
import dev.bobbin.hadoop.wire.Ids;
import dev.bobbin.hadoop.wire.ResourceCodec;
import dev.bobbin.hadoop.wire.RpcProxy;
import dev.bobbin.hadoop.wire.SigningKey;
import java.io.IOException;
import java.time.Duration;
import org.apache.hadoop.ipc.RemoteException;
import org.apache.hadoop.security.proto.SecurityProtos.TokenProto;
import org.apache.hadoop.security.token.SecretManager.InvalidToken;
import org.apache.hadoop.thirdparty.protobuf.ByteString;
import org.apache.hadoop.yarn.api.ContainerManagementProtocolPB;
import org.apache.hadoop.yarn.exceptions.InvalidAuxServiceException;
import org.apache.hadoop.yarn.exceptions.InvalidContainerException;
import org.apache.hadoop.yarn.exceptions.YarnException;
import org.apache.hadoop.yarn.proto.YarnProtos.ContainerLaunchContextProto;
import org.apache.hadoop.yarn.proto.YarnProtos.ContainerStateProto;
import org.apache.hadoop.yarn.proto.YarnProtos.PriorityProto;
import org.apache.hadoop.yarn.proto.YarnProtos.ResourceProto;
import org.apache.hadoop.yarn.proto.YarnProtos.SerializedExceptionProto;
import org.apache.hadoop.yarn.proto.YarnProtos.StringBytesMapProto;
import org.apache.hadoop.yarn.proto.YarnSecurityTokenProtos.ContainerTokenIdentifierProto;
import org.apache.hadoop.yarn.proto.YarnServerCommonProtos.NodeActionProto;
import org.apache.hadoop.yarn.proto.YarnServerCommonServiceProtos.NodeHeartbeatResponseProto;
import org.apache.hadoop.yarn.proto.YarnServerCommonServiceProtos.RegisterNodeManagerRequestProto;
import org.apache.hadoop.yarn.proto.YarnServiceProtos.GetContainerStatusesRequestProto;
import org.apache.hadoop.yarn.proto.YarnServiceProtos.StartContainersResponseProto;
import org.apache.hadoop.yarn.proto.YarnServiceProtos.StopContainersRequestProto;
import org.apache.hadoop.yarn.proto.YarnServiceProtos.StopContainersResponseProto;
import org.apache.hadoop.yarn.security.ContainerTokenIdentifier;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

class ContainerProtocolTest extends WiredNode {
    private static final ContainerId SECOND = new ContainerId(ATTEMPT, 2);
    private static final AttemptId STRANGER = new AttemptId(new ApplicationId(1, 2), 1);
    private static final StopContainersRequestProto STOP = StopContainersRequestProto.newBuilder()
            .addContainerId(Ids.proto(CONTAINER))
            .build();

    @BeforeEach
    void startNodeWithWidgets() throws IOException {
        startNode(
                "yarn.resource-types=widgets",
                "yarn.nodemanager.resource-type.widgets=4",
                "ipc.client.connect.max.retries=0",
                "yarn.resourcemanager.connect.max-wait.ms=300",
                "yarn.resourcemanager.connect.retry-interval.ms=100");
    }

    /** Closing waits for whatever was accepted, and that leaves logs. */
    private void assertNothingStarted() {
        node.close();
        assertThat(node.containersWithLogs(ATTEMPT.application())).isEmpty();
        assertThat(node.containersWithLogs(STRANGER.application())).isEmpty();
    }

    private SerializedExceptionProto refusalOf(TokenProto token) throws IOException {
        StartContainersResponseProto response = start(command("true"), token);
        assertThat(response.getSucceededRequestsList()).isEmpty();
        return response.getFailedRequests(0).getException();
    }

    private void assertInvalid(TokenProto token, String cause) {
        assertThatThrownBy(() -> start(command("true"), sign(grant(SECOND)), token))
                .isInstanceOfSatisfying(
                        RemoteException.class,
                        e -> assertThat(e.getClassName()).isEqualTo(InvalidToken.class.getName()))
                .hasMessageContaining(cause);
    }

    private void rollKeys() {
        tracker.containerKey = StubTracker.SCHEME.generate(tracker.containerKey.id() + 1);
        tracker.callerKey = StubTracker.SCHEME.generate(tracker.callerKey.id() + 1);
        await().until(() -> tracker.lastHeartbeat.getLastKnownNmTokenMasterKey().getKeyId() == tracker.callerKey.id()
                && tracker.lastHeartbeat.getLastKnownContainerTokenMasterKey().getKeyId() == tracker.containerKey.id());
    }

    @Test
    void startsReportsAndStops() throws Exception {
        assertThat(start(command("sleep 100"), sign(grant(CONTAINER))).getSucceededRequestsList())
                .containsExactly(Ids.proto(CONTAINER));
        GetContainerStatusesRequestProto query = GetContainerStatusesRequestProto.newBuilder()
                .addContainerId(Ids.proto(CONTAINER))
                .build();
        assertThat(call(stub -> stub.getContainerStatuses(null, query))
                        .getStatus(0)
                        .getState())
                .isEqualTo(ContainerStateProto.C_RUNNING);

        call(stub -> stub.stopContainers(null, STOP));

        assertThat(completionOf(CONTAINER).getExitStatus()).isEqualTo(ExitStatus.STOPPED_BY_MASTER);
        node.close();
        assertThat(tracker.unregistered).isTrue();
    }

    @Test
    void aForgedTokenFailsTheWholeCall() {
        ByteString enlarged = grant(CONTAINER)
                .setResource(ResourceProto.newBuilder().setMemory(1 << 20))
                .build()
                .toByteString();
        assertInvalid(sign(grant(CONTAINER)).toBuilder().setIdentifier(enlarged).build(), "is not signed");
        assertInvalid(
                StubTracker.SCHEME
                        .generate(tracker.containerKey.id())
                        .sign(grant(CONTAINER).build(), ContainerTokenIdentifier.KIND, ""),
                "is not signed");
        assertInvalid(
                sign(grant(CONTAINER)).toBuilder()
                        .setIdentifier(ByteString.copyFromUtf8("junk"))
                        .build(),
                "cannot be read");
        assertInvalid(sign(grant(CONTAINER).setNmHostAddr("elsewhere:1")), "is for elsewhere:1");
        assertNothingStarted();
    }

    @Test
    void aGenuineTokenThatDoesNotApplyStartsNothing() throws Exception {
        assertThat(refusalOf(sign(grant(CONTAINER).setExpiryTimeStamp(System.currentTimeMillis() - 1)))
                        .getMessage())
                .contains("expired");
        assertThat(refusalOf(sign(grant(CONTAINER).setRmIdentifier(77))).getClassName())
                .isEqualTo(InvalidContainerException.class.getName());
        assertThat(refusalOf(sign(grant(new ContainerId(STRANGER, 1)))).getMessage())
                .contains("does not belong to the application");
        assertNothingStarted();
    }

    @Test
    void aTokenWorksOnce() throws Exception {
        TokenProto token = sign(grant(CONTAINER));
        start(command("true"), token);
        completionOf(CONTAINER);
        tracker.response.add(
                NodeHeartbeatResponseProto.newBuilder().addContainersToBeRemovedFromNm(Ids.proto(CONTAINER)));
        await().until(() -> tracker.lastHeartbeat.getNodeStatus().getContainersStatusesCount() == 0);

        assertThat(refusalOf(token).getMessage()).contains("has been used already");
    }

    @Test
    void admitsOnlyCallersWithATokenForThisNode() throws Exception {
        RpcProxy.Call<ContainerManagementProtocolPB, ?> start =
                stub -> stub.startContainers(null, request(command("true"), sign(grant(CONTAINER))));
        SigningKey forged = StubTracker.SCHEME.generate(tracker.callerKey.id());

        assertThatThrownBy(() -> call(callerToken(ATTEMPT, node.id(), forged), start))
                .hasMessageContaining("DIGEST-MD5");
        assertThatThrownBy(() -> call(callerToken(ATTEMPT, new NodeId("elsewhere", 1), tracker.callerKey), start))
                .hasMessageContaining("is for elsewhere:1");
        try (RpcProxy<ContainerManagementProtocolPB> anonymous = RpcProxy.asUser(
                ContainerManagementProtocolPB.class,
                address(),
                HadoopSettings.of(configuration),
                Duration.ofSeconds(30))) {
            assertThatThrownBy(() -> anonymous.call(start))
                    .hasMessageContaining("SIMPLE authentication is not enabled");
        }
        assertNothingStarted();
    }

    @Test
    void anotherApplicationCannotStopAContainer() throws Exception {
        start(command("sleep 100"), sign(grant(CONTAINER)));
        StopContainersResponseProto response =
                call(callerToken(STRANGER, node.id(), tracker.callerKey), stub -> stub.stopContainers(null, STOP));
        assertThat(response.getFailedRequests(0).getException().getMessage())
                .contains("does not belong to the application");
    }

    @Test
    void acceptsTheNewestTwoKeysAndTheOneThatAnAttemptStartedWith() throws Exception {
        TokenProto caller = callerToken(ATTEMPT, node.id(), tracker.callerKey);
        TokenProto idleCaller = callerToken(STRANGER, node.id(), tracker.callerKey);
        TokenProto first = sign(grant(CONTAINER));
        TokenProto stale = sign(grant(new ContainerId(ATTEMPT, 3)));

        rollKeys();
        assertThat(call(caller, stub -> stub.startContainers(null, request(command("sleep 100"), first)))
                        .getSucceededRequestsCount())
                .isOne();

        rollKeys();
        assertInvalid(stale, "is not signed");
        assertThatThrownBy(() -> call(idleCaller, stub -> stub.stopContainers(null, STOP)))
                .hasMessageContaining("does not have");
        assertThat(call(caller, stub -> stub.stopContainers(null, STOP)).getSucceededRequestsCount())
                .isOne();
    }

    @Test
    void tellsANewResourceManagerAllThatItWasGranted() throws Exception {
        ContainerTokenIdentifierProto.Builder grant = grant(CONTAINER)
                .setPriority(PriorityProto.newBuilder().setPriority(20))
                .addAllocationTags("db");
        start(command("sleep 100"), sign(grant));
        TokenProto unused = sign(grant(SECOND));
        tracker.identifier++;
        tracker.response.add(NodeHeartbeatResponseProto.newBuilder().setNodeAction(NodeActionProto.RESYNC));
        await().until(() -> tracker.registrations.size() == 2);
        rollKeys();

        RegisterNodeManagerRequestProto again = tracker.registrations.get(1);
        assertThat(new ResourceCodec(configuration.resourceTypes()).of(again.getResource()))
                .isEqualTo(Resources.of(8192, 8, 4));
        assertThat(again.getContainerStatuses(0).getResource()).isEqualTo(grant.getResource());
        assertThat(again.getContainerStatuses(0).getPriority().getPriority()).isEqualTo(20);
        assertThat(again.getContainerStatuses(0).getAllocationTagsList()).containsExactly("db");
        assertThat(refusalOf(unused).getMessage()).contains("previous ResourceManager");
    }

    @Test
    void failsWhenTheResourceManagerStaysAway() {
        String address = "127.0.0.1:" + tracker.port();
        tracker.close();
        assertThat(node.failed())
                .succeedsWithin(Duration.ofSeconds(30))
                .asString()
                .contains(address, "has not answered");
    }

    @Test
    void namesWhatItCannotDo() throws Exception {
        assertThatThrownBy(() -> call(stub -> stub.restartContainer(null, Ids.proto(CONTAINER))))
                .isInstanceOfSatisfying(
                        RemoteException.class,
                        e -> assertThat(e.getClassName()).isEqualTo(YarnException.class.getName()))
                .hasMessageContaining("does not support restarting");
        ContainerLaunchContextProto.Builder context =
                command("true").addServiceData(StringBytesMapProto.newBuilder().setKey("nonesuch"));
        assertThat(start(context, sign(grant(CONTAINER)))
                        .getFailedRequests(0)
                        .getException()
                        .getClassName())
                .isEqualTo(InvalidAuxServiceException.class.getName());
        assertThat(start(command("true").setTokens(ByteString.copyFromUtf8("junk")), sign(grant(SECOND)))
                        .getFailedRequests(0)
                        .getException()
                        .getMessage())
                .contains("Credentials format");
    }
}
