package dev.bobbin.hadoop.rm;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.bobbin.hadoop.wire.Ids;
import java.io.IOException;
import java.nio.file.Path;
import java.security.PrivilegedExceptionAction;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import org.apache.hadoop.io.Text;
import org.apache.hadoop.security.AccessControlException;
import org.apache.hadoop.security.UserGroupInformation;
import org.apache.hadoop.security.token.SecretManager.InvalidToken;
import org.apache.hadoop.security.token.Token;
import org.apache.hadoop.yarn.api.ApplicationMasterProtocol;
import org.apache.hadoop.yarn.api.protocolrecords.AllocateRequest;
import org.apache.hadoop.yarn.api.protocolrecords.AllocateResponse;
import org.apache.hadoop.yarn.api.protocolrecords.FinishApplicationMasterRequest;
import org.apache.hadoop.yarn.api.protocolrecords.RegisterApplicationMasterRequest;
import org.apache.hadoop.yarn.api.protocolrecords.impl.pb.AllocateRequestPBImpl;
import org.apache.hadoop.yarn.api.records.ApplicationId;
import org.apache.hadoop.yarn.api.records.ApplicationSubmissionContext;
import org.apache.hadoop.yarn.api.records.Container;
import org.apache.hadoop.yarn.api.records.ContainerUpdateType;
import org.apache.hadoop.yarn.api.records.ExecutionType;
import org.apache.hadoop.yarn.api.records.ExecutionTypeRequest;
import org.apache.hadoop.yarn.api.records.FinalApplicationStatus;
import org.apache.hadoop.yarn.api.records.LogAggregationContext;
import org.apache.hadoop.yarn.api.records.NodeUpdateType;
import org.apache.hadoop.yarn.api.records.Priority;
import org.apache.hadoop.yarn.api.records.Resource;
import org.apache.hadoop.yarn.api.records.ResourceBlacklistRequest;
import org.apache.hadoop.yarn.api.records.ResourceRequest;
import org.apache.hadoop.yarn.api.records.SchedulingRequest;
import org.apache.hadoop.yarn.api.records.UpdateContainerRequest;
import org.apache.hadoop.yarn.client.AMRMClientUtils;
import org.apache.hadoop.yarn.client.api.AMRMClient;
import org.apache.hadoop.yarn.client.api.AMRMClient.ContainerRequest;
import org.apache.hadoop.yarn.exceptions.ApplicationAttemptNotFoundException;
import org.apache.hadoop.yarn.exceptions.ApplicationMasterNotRegisteredException;
import org.apache.hadoop.yarn.exceptions.InvalidApplicationMasterRequestException;
import org.apache.hadoop.yarn.exceptions.InvalidLabelResourceRequestException;
import org.apache.hadoop.yarn.exceptions.InvalidResourceBlacklistRequestException;
import org.apache.hadoop.yarn.exceptions.InvalidResourceRequestException;
import org.apache.hadoop.yarn.proto.YarnServerCommonServiceProtos.NodeHeartbeatResponseProto;
import org.apache.hadoop.yarn.proto.YarnServiceProtos.AllocateRequestProto;
import org.apache.hadoop.yarn.security.ContainerTokenIdentifier;
import org.apache.hadoop.yarn.server.api.ContainerType;
import org.apache.hadoop.yarn.server.utils.BuilderUtils;
import org.apache.hadoop.yarn.util.ConverterUtils;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class MasterProtocolTest {
    private static final RegisterApplicationMasterRequest REGISTER =
            RegisterApplicationMasterRequest.newInstance("here", 7, "");
    private static final Resource GIGABYTE = Resource.newInstance(1024, 1);

    private ServedCluster cluster;
    private PuppetNode node;

    @BeforeEach
    void start(@TempDir Path directory) throws IOException {
        cluster = new ServedCluster(directory, Map.of());
        node = cluster.node();
    }

    @AfterEach
    void stop() throws Exception {
        cluster.close();
    }

    @Test
    void hadoopsClientGetsContainersAndHearsOfTheirEnd() throws Exception {
        ApplicationSubmissionContext context = cluster.application();
        context.setUnmanagedAM(true);
        context.setLogAggregationContext(LogAggregationContext.newInstance("keep.*", "drop.*"));
        ApplicationId id = cluster.client.submitApplication(context);
        AMRMClient<ContainerRequest> master = cluster.closing(AMRMClient.createAMRMClient());
        cluster.holderOf(cluster.client.getAMRMToken(id)).doAs((PrivilegedExceptionAction<Void>) () -> {
            master.init(cluster.hadoop);
            master.start();
            return null;
        });

        var registration = master.registerApplicationMaster("here", 7, "here:80/ui");
        assertThat(registration.getQueue()).isEqualTo("root.default");
        assertThat(registration.getMaximumResourceCapability()).isEqualTo(Resource.newInstance(8192, 4));
        master.addContainerRequest(
                new ContainerRequest(Resource.newInstance(1500, 1), null, null, Priority.newInstance(3), 42L));
        AllocateResponse response = master.allocate(0.5f);

        assertThat(response.getNumClusterNodes()).isOne();
        assertThat(response.getAvailableResources().getMemorySize()).isEqualTo(6144);
        assertThat(response.getAllocatedContainers()).hasSize(1);
        Container container = response.getAllocatedContainers().get(0);
        assertThat(container.getResource()).isEqualTo(Resource.newInstance(2048, 1));
        assertThat(container.getPriority().getPriority()).isEqualTo(3);
        assertThat(container.getAllocationRequestId()).isEqualTo(42);
        assertThat(PuppetNode.signed(node.welcome.getContainerTokenMasterKey(), container.getContainerToken()))
                .isTrue();
        ContainerTokenIdentifier token = BuilderUtils.newContainerTokenIdentifier(container.getContainerToken());
        assertThat(token.getContainerID()).isEqualTo(container.getId());
        assertThat(token.getResource()).isEqualTo(container.getResource());
        assertThat(token.getNmHostAddress()).isEqualTo(Ids.of(node.id).toString());
        assertThat(token.getRMIdentifier()).isEqualTo(node.welcome.getRmIdentifier());
        assertThat(token.getContainerType()).isEqualTo(ContainerType.TASK);
        assertThat(token.getLogAggregationContext().getIncludePattern()).isEqualTo("keep.*");
        assertThat(token.getExpiryTimeStamp()).isGreaterThan(System.currentTimeMillis());

        node.heartbeat(PuppetNode.exited(Ids.of(container.getId()), 3));
        assertThat(master.allocate(1).getCompletedContainersStatuses())
                .singleElement()
                .satisfies(status -> {
                    assertThat(status.getContainerId()).isEqualTo(container.getId());
                    assertThat(status.getExitStatus()).isEqualTo(3);
                });
        assertThat(cluster.client.getApplicationReport(id).getOriginalTrackingUrl())
                .isEqualTo("here:80/ui");
        master.unregisterApplicationMaster(FinalApplicationStatus.SUCCEEDED, "done", "https://history/1");
        var report = cluster.client.getApplicationReport(id);
        assertThat(report.getFinalApplicationStatus()).isEqualTo(FinalApplicationStatus.SUCCEEDED);
        assertThat(report.getTrackingUrl()).isEqualTo("https://history/1");
    }

    @Test
    void aRepeatedHeartbeatIsReplayedAndNotApplied() throws Exception {
        ApplicationMasterProtocol master = registered();
        AllocateResponse first = master.allocate(ask(0, 1));

        assertThat(first.getAllocatedContainers()).hasSize(1);
        assertThat(master.allocate(ask(0, 5))).isEqualTo(first);
        assertThat(master.allocate(idle(1)).getAllocatedContainers()).isEmpty();
        assertThatThrownBy(() -> master.allocate(idle(0)))
                .isExactlyInstanceOf(InvalidApplicationMasterRequestException.class)
                .satisfies(e -> assertThat(AMRMClientUtils.parseExpectedResponseIdFromException(e.getMessage()))
                        .isEqualTo(2));
    }

    @Test
    void callsOutOfOrderGetHadoopsExceptions() throws Exception {
        ApplicationId id = cluster.submitUnmanaged();
        ApplicationMasterProtocol master = cluster.master(id);
        var finish = FinishApplicationMasterRequest.newInstance(FinalApplicationStatus.FAILED, "", "");

        assertThatThrownBy(() -> master.allocate(idle(0)))
                .isExactlyInstanceOf(ApplicationMasterNotRegisteredException.class);
        assertThatThrownBy(() -> master.finishApplicationMaster(finish))
                .isExactlyInstanceOf(ApplicationMasterNotRegisteredException.class);
        master.registerApplicationMaster(REGISTER);
        assertThatThrownBy(() -> master.registerApplicationMaster(REGISTER))
                .isExactlyInstanceOf(InvalidApplicationMasterRequestException.class)
                .hasMessageContaining(AMRMClientUtils.APP_ALREADY_REGISTERED_MESSAGE);
        cluster.client.killApplication(id);
        assertThatThrownBy(() -> master.allocate(idle(0)))
                .isExactlyInstanceOf(ApplicationAttemptNotFoundException.class);
        assertThat(master.finishApplicationMaster(finish).getIsUnregistered()).isTrue();
    }

    @Test
    void aRefusedHeartbeatChangesNothing() throws Exception {
        ApplicationMasterProtocol master = registered();
        AllocateRequest oversized = ask(0, 1);
        oversized.getAskList().get(0).setCapability(Resource.newInstance(9000, 1));
        AllocateRequest labelled = ask(0, 1);
        labelled.getAskList().get(0).setNodeLabelExpression("nowhere");
        AllocateRequest blacklisting = ask(0, 1);
        blacklisting.setResourceBlacklistRequest(ResourceBlacklistRequest.newInstance(List.of("*"), List.of()));
        AllocateRequest constrained = ask(0, 1);
        constrained.setSchedulingRequests(List.of(SchedulingRequest.newBuilder().build()));
        AllocateRequestProto.Builder unknown = ((AllocateRequestPBImpl) ask(0, 1)).getProto().toBuilder();
        unknown.getAskBuilder(0)
                .getCapabilityBuilder()
                .addResourceValueMapBuilder()
                .setKey("acme.com/tpu")
                .setValue(1);

        assertThatThrownBy(() -> master.allocate(oversized)).isExactlyInstanceOf(InvalidResourceRequestException.class);
        assertThatThrownBy(() -> master.allocate(labelled))
                .isExactlyInstanceOf(InvalidLabelResourceRequestException.class);
        assertThatThrownBy(() -> master.allocate(blacklisting))
                .isExactlyInstanceOf(InvalidResourceBlacklistRequestException.class);
        assertThatThrownBy(() -> master.allocate(constrained))
                .isExactlyInstanceOf(InvalidResourceRequestException.class)
                .hasMessageContaining("no size");
        assertThatThrownBy(() -> master.allocate(new AllocateRequestPBImpl(unknown.build())))
                .isExactlyInstanceOf(InvalidResourceRequestException.class)
                .hasMessageContaining("acme.com/tpu");
        AllocateResponse next = master.allocate(idle(0));
        assertThat(next.getResponseId()).isOne();
        assertThat(next.getAllocatedContainers()).isEmpty();
    }

    @Test
    void opportunisticAsksAreGuaranteedAndUpdatesAreDeclined() throws Exception {
        ApplicationMasterProtocol master = registered();
        AllocateRequest request = ask(0, 1);
        request.getAskList()
                .get(0)
                .setExecutionTypeRequest(ExecutionTypeRequest.newInstance(ExecutionType.OPPORTUNISTIC, true));
        Container container = master.allocate(request).getAllocatedContainers().get(0);
        assertThat(container.getExecutionType()).isEqualTo(ExecutionType.GUARANTEED);

        AllocateRequest update = idle(1);
        update.setUpdateRequests(List.of(UpdateContainerRequest.newInstance(
                0, container.getId(), ContainerUpdateType.INCREASE_RESOURCE, Resource.newInstance(2048, 1), null)));
        assertThat(master.allocate(update).getUpdateErrors())
                .singleElement()
                .satisfies(error -> assertThat(error.getUpdateContainerRequest().getContainerId())
                        .isEqualTo(container.getId()));
    }

    @Test
    void mastersHearOfANodeThatFalls() throws Exception {
        ApplicationMasterProtocol master = registered();
        node.heartbeat(false);

        assertThat(master.allocate(idle(0)).getUpdatedNodes())
                .singleElement()
                .satisfies(report -> assertThat(report.getNodeUpdateType()).isEqualTo(NodeUpdateType.NODE_UNUSABLE));
    }

    @Test
    void onlyAGenuineTokenOpensThePort() throws Exception {
        Token<?> genuine = cluster.client.getAMRMToken(cluster.submitUnmanaged());
        Token<?> other = cluster.client.getAMRMToken(cluster.submitUnmanaged());
        Token<?> mixed =
                new Token<>(other.getIdentifier(), genuine.getPassword(), genuine.getKind(), genuine.getService());
        var nobody = cluster.proxy(ApplicationMasterProtocol.class, UserGroupInformation.createRemoteUser("nobody"));

        assertThatThrownBy(() -> nobody.registerApplicationMaster(REGISTER)).isInstanceOf(AccessControlException.class);
        assertThatThrownBy(() -> connect(mixed).registerApplicationMaster(REGISTER))
                .hasMessageContaining("DIGEST-MD5");
        assertThat(connect(other).registerApplicationMaster(REGISTER).getQueue())
                .isEqualTo("root.default");
    }

    @Test
    void theMastersTokenIsReplacedBeforeItsKeyRetires() throws Exception {
        Token<?> old = cluster.client.getAMRMToken(cluster.submitUnmanaged());
        ApplicationMasterProtocol master = connect(old);
        master.registerApplicationMaster(REGISTER);
        assertThat(master.allocate(idle(0)).getAMRMToken()).isNull();

        cluster.skip(Duration.ofDays(1));
        Token<?> replacement =
                ConverterUtils.convertFromYarn(master.allocate(idle(1)).getAMRMToken(), (Text) null);
        assertThat(replacement.getService().toString()).isEmpty();
        assertThat(connect(old).allocate(idle(2)).getAMRMToken()).isNull();

        cluster.skip(Duration.ofMinutes(23));
        assertThatThrownBy(() -> connect(old).allocate(idle(3))).isInstanceOf(InvalidToken.class);
        assertThat(connect(replacement).allocate(idle(3)).getResponseId()).isEqualTo(4);
    }

    @Test
    void nodeTokensComeOnceAndAgainWhenTheNodesKnowANewKey() throws Exception {
        ApplicationMasterProtocol master = registered();
        assertThat(master.allocate(ask(0, 1)).getNMTokens())
                .singleElement()
                .matches(token -> PuppetNode.signed(node.welcome.getNmTokenMasterKey(), token.getToken()));

        cluster.skip(Duration.ofDays(1));
        NodeHeartbeatResponseProto news = node.heartbeat();
        assertThat(node.heartbeat().hasNmTokenMasterKey()).isFalse();
        AllocateResponse duringNotice = master.allocate(ask(1, 1));
        assertThat(duringNotice.getNMTokens()).isEmpty();
        assertThat(duringNotice.getAllocatedContainers())
                .singleElement()
                .matches(container ->
                        PuppetNode.signed(node.welcome.getContainerTokenMasterKey(), container.getContainerToken()));

        cluster.skip(Duration.ofMinutes(15));
        AllocateResponse after = master.allocate(ask(2, 1));
        assertThat(after.getNMTokens())
                .singleElement()
                .matches(token -> PuppetNode.signed(news.getNmTokenMasterKey(), token.getToken()));
        assertThat(after.getAllocatedContainers())
                .singleElement()
                .matches(container ->
                        PuppetNode.signed(news.getContainerTokenMasterKey(), container.getContainerToken()));
    }

    private ApplicationMasterProtocol connect(Token<?> token) throws Exception {
        return cluster.proxy(ApplicationMasterProtocol.class, cluster.holderOf(token));
    }

    private ApplicationMasterProtocol registered() throws Exception {
        ApplicationMasterProtocol master = cluster.master();
        master.registerApplicationMaster(REGISTER);
        return master;
    }

    private static AllocateRequest idle(int responseId) {
        return AllocateRequest.newInstance(responseId, 0, List.of(), List.of(), null);
    }

    static AllocateRequest ask(int responseId, int count) {
        ResourceRequest ask = ResourceRequest.newInstance(Priority.newInstance(1), "*", GIGABYTE, count);
        return AllocateRequest.newInstance(responseId, 0, List.of(ask), List.of(), null);
    }
}
