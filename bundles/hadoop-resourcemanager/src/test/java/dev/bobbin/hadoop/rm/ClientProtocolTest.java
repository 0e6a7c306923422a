package dev.bobbin.hadoop.rm;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.bobbin.cluster.protocol.Labelling;
import dev.bobbin.config.Endpoint;
import dev.bobbin.hadoop.wire.Attributes;
import dev.bobbin.hadoop.wire.Ids;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.util.EnumSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.TimeUnit;
import java.util.function.Consumer;
import org.apache.commons.lang3.Range;
import org.apache.hadoop.io.Text;
import org.apache.hadoop.security.UserGroupInformation;
import org.apache.hadoop.yarn.api.ApplicationClientProtocol;
import org.apache.hadoop.yarn.api.protocolrecords.ApplicationsRequestScope;
import org.apache.hadoop.yarn.api.protocolrecords.GetApplicationReportRequest;
import org.apache.hadoop.yarn.api.protocolrecords.GetApplicationsRequest;
import org.apache.hadoop.yarn.api.protocolrecords.RegisterApplicationMasterRequest;
import org.apache.hadoop.yarn.api.protocolrecords.SubmitApplicationRequest;
import org.apache.hadoop.yarn.api.protocolrecords.UpdateApplicationTimeoutsRequest;
import org.apache.hadoop.yarn.api.records.ApplicationAttemptId;
import org.apache.hadoop.yarn.api.records.ApplicationId;
import org.apache.hadoop.yarn.api.records.ApplicationReport;
import org.apache.hadoop.yarn.api.records.ApplicationSubmissionContext;
import org.apache.hadoop.yarn.api.records.ApplicationTimeoutType;
import org.apache.hadoop.yarn.api.records.ContainerId;
import org.apache.hadoop.yarn.api.records.NodeAttribute;
import org.apache.hadoop.yarn.api.records.NodeState;
import org.apache.hadoop.yarn.api.records.Priority;
import org.apache.hadoop.yarn.api.records.QueueInfo;
import org.apache.hadoop.yarn.api.records.Resource;
import org.apache.hadoop.yarn.api.records.ResourceRequest;
import org.apache.hadoop.yarn.api.records.ResourceTypeInfo;
import org.apache.hadoop.yarn.api.records.YarnApplicationState;
import org.apache.hadoop.yarn.client.api.YarnClient;
import org.apache.hadoop.yarn.exceptions.ApplicationAttemptNotFoundException;
import org.apache.hadoop.yarn.exceptions.ApplicationNotFoundException;
import org.apache.hadoop.yarn.exceptions.ContainerNotFoundException;
import org.apache.hadoop.yarn.exceptions.InvalidLabelResourceRequestException;
import org.apache.hadoop.yarn.exceptions.InvalidResourceRequestException;
import org.apache.hadoop.yarn.exceptions.YARNFeatureNotEnabledException;
import org.apache.hadoop.yarn.exceptions.YarnException;
import org.apache.hadoop.yarn.server.api.ResourceManagerAdministrationProtocol;
import org.apache.hadoop.yarn.server.api.protocolrecords.DeregisterSubClusterRequest;
import org.apache.hadoop.yarn.util.Times;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class ClientProtocolTest {
    private ServedCluster cluster;
    private YarnClient client;

    @BeforeEach
    void start(@TempDir Path directory) throws IOException {
        cluster = new ServedCluster(
                directory, Map.of("yarn.cluster.max-application-priority", "10", "yarn.resource-types", "yarn.io/gpu"));
        client = cluster.client;
    }

    @AfterEach
    void stop() throws Exception {
        cluster.close();
    }

    @Test
    void aWaitingApplicationIsReportedAndKilled() throws Exception {
        ApplicationSubmissionContext context = cluster.application();
        context.setApplicationType("A-TYPE-OF-MORE-THAN-TWENTY-LETTERS");
        ApplicationId id = client.submitApplication(context);
        client.submitApplication(context);

        ApplicationReport report = client.getApplicationReport(id);
        assertThat(report.getYarnApplicationState()).isEqualTo(YarnApplicationState.ACCEPTED);
        assertThat(report.getApplicationType()).isEqualTo("A-TYPE-OF-MORE-THAN-");
        assertThat(report.getQueue()).isEqualTo("root.default");
        assertThat(report.getHost()).isEqualTo("N/A");
        assertThat(report.getTrackingUrl()).isEqualTo("http://127.0.0.1:8088/proxy/" + id + "/");
        assertThat(client.getApplications()).hasSize(1);

        client.killApplication(id, "No longer needed");
        report = client.getApplicationReport(id);
        assertThat(report.getYarnApplicationState()).isEqualTo(YarnApplicationState.KILLED);
        assertThat(report.getDiagnostics()).contains(report.getUser(), "No longer needed");
    }

    @Test
    void badSubmissionsAreRefusedWithTheirCause() throws Exception {
        assertRefused(
                context -> context.setResource(Resource.newInstance(9000, 1)),
                InvalidResourceRequestException.class,
                "9000");
        assertRefused(
                context -> context.setResource(null), InvalidResourceRequestException.class, "what its master needs");
        assertRefused(
                context -> context.setNodeLabelExpression("nowhere"),
                InvalidLabelResourceRequestException.class,
                "nowhere");
        assertRefused(
                context -> context.setAMContainerResourceRequests(
                        List.of(ResourceRequest.newInstance(Priority.UNDEFINED, "host", context.getResource(), 1))),
                InvalidResourceRequestException.class,
                "'*'");
        assertRefused(
                context -> context.setApplicationTags(Set.of("x".repeat(101))), YarnException.class, "100 characters");
        assertRefused(
                context -> context.setApplicationTimeouts(Map.of(ApplicationTimeoutType.LIFETIME, 0L)),
                YarnException.class,
                "lifetime");
        assertRefused(
                context -> context.getAMContainerSpec().setTokens(ByteBuffer.wrap(new byte[9])),
                YarnException.class,
                "tokens");
        assertThat(client.getApplications()).isEmpty();
    }

    @Test
    void anUnknownQueueFailsTheApplicationAndNotTheCall() throws Exception {
        ApplicationSubmissionContext context = cluster.application();
        context.setQueue("nowhere");
        as("ada").submitApplication(SubmitApplicationRequest.newInstance(context));

        ApplicationReport report = client.getApplicationReport(context.getApplicationId());
        assertThat(report.getYarnApplicationState()).isEqualTo(YarnApplicationState.FAILED);
        assertThat(report.getDiagnostics()).contains("nowhere");
    }

    @Test
    void applicationsAreFiltered() throws Exception {
        ApplicationId killed = client.submitApplication(cluster.application());
        client.killApplication(killed);
        ApplicationSubmissionContext context = cluster.application();
        context.setApplicationName("sums");
        context.setApplicationType("SPARK");
        context.setApplicationTags(Set.of("nightly"));
        as("ada").submitApplication(SubmitApplicationRequest.newInstance(context));
        ApplicationId adas = context.getApplicationId();

        assertThat(found(request -> request.setApplicationTypes(Set.of("spark"))))
                .containsExactly(adas);
        assertThat(found(request -> request.setApplicationStates(EnumSet.of(YarnApplicationState.KILLED))))
                .containsExactly(killed);
        assertThat(found(request -> request.setUsers(Set.of("ada")))).containsExactly(adas);
        assertThat(found(request -> request.setApplicationTags(Set.of("nightly", "other"))))
                .containsExactly(adas);
        assertThat(found(request -> request.setName("sums"))).containsExactly(adas);
        assertThat(found(request -> request.setScope(ApplicationsRequestScope.OWN)))
                .containsExactly(adas);
        assertThat(found(request -> request.setQueues(Set.of("default")))).containsExactly(killed, adas);
        assertThat(found(request -> request.setQueues(Set.of("other")))).isEmpty();
        assertThat(found(request -> request.setStartRange(Range.of(0L, 1L)))).isEmpty();
        assertThat(found(request -> request.setFinishRange(1, Long.MAX_VALUE))).containsExactly(killed);
        assertThat(found(request -> request.setLimit(1))).hasSize(1);
    }

    @Test
    void attemptsAndContainersAreFoundOrMissedAsInHadoop() throws Exception {
        cluster.node();
        ApplicationId id = cluster.submitUnmanaged();
        var master = cluster.master(id);
        master.registerApplicationMaster(RegisterApplicationMasterRequest.newInstance("here", 7, ""));
        ContainerId container = master.allocate(MasterProtocolTest.ask(0, 1))
                .getAllocatedContainers()
                .get(0)
                .getId();
        ApplicationAttemptId attempt = container.getApplicationAttemptId();

        assertThat(client.getApplicationAttemptReport(attempt).getHost()).isEqualTo("here");
        assertThat(client.getContainers(attempt)).containsExactly(client.getContainerReport(container));
        assertThat(client.getApplicationReport(id)
                        .getApplicationResourceUsageReport()
                        .getUsedResources()
                        .getMemorySize())
                .isEqualTo(1024);
        ApplicationId unknown = ApplicationId.newInstance(1, 1);
        assertThatThrownBy(() -> client.getApplicationReport(unknown))
                .isExactlyInstanceOf(ApplicationNotFoundException.class);
        assertThatThrownBy(() -> client.killApplication(unknown))
                .isExactlyInstanceOf(ApplicationNotFoundException.class);
        assertThatThrownBy(() -> client.getApplicationAttempts(unknown))
                .isExactlyInstanceOf(ApplicationNotFoundException.class);
        assertThatThrownBy(() -> client.getApplicationAttemptReport(ApplicationAttemptId.newInstance(id, 2)))
                .isExactlyInstanceOf(ApplicationAttemptNotFoundException.class);
        assertThatThrownBy(() -> client.getContainerReport(ContainerId.newContainerId(attempt, 99)))
                .isExactlyInstanceOf(ContainerNotFoundException.class);
    }

    @Test
    void anUnmanagedMastersTokenIsForItsOwnerUntilItRegisters() throws Exception {
        cluster.node();
        ApplicationId id = cluster.submitUnmanaged();

        assertThat(as("ada")
                        .getApplicationReport(GetApplicationReportRequest.newInstance(id))
                        .getApplicationReport()
                        .getAMRMToken())
                .isNull();
        cluster.master(id).registerApplicationMaster(RegisterApplicationMasterRequest.newInstance("", 0, ""));
        assertThat(client.getAMRMToken(id)).isNull();
    }

    @Test
    void priorityAndLifetimeChange() throws Exception {
        ApplicationId id = client.submitApplication(cluster.application());
        String tomorrow =
                Times.formatISO8601(Instant.now().plus(Duration.ofDays(1)).toEpochMilli());

        assertThat(client.updateApplicationPriority(id, Priority.newInstance(99))
                        .getPriority())
                .isEqualTo(10);
        client.updateApplicationTimeouts(lifetime(id, tomorrow));
        assertThat(client.getApplicationReport(id)
                        .getApplicationTimeouts()
                        .get(ApplicationTimeoutType.LIFETIME)
                        .getExpiryTime())
                .isEqualTo(tomorrow);
        assertThatThrownBy(() -> client.updateApplicationTimeouts(lifetime(id, "soon")))
                .hasMessageContaining("'soon' is not a time");
        assertThatThrownBy(() -> client.updateApplicationTimeouts(lifetime(id, Times.formatISO8601(1000))))
                .hasMessageContaining("passed");
    }

    @Test
    void theClusterIsDescribed() throws Exception {
        cluster.node();
        cluster.submitUnmanaged();

        assertThat(client.getYarnClusterMetrics().getNumNodeManagers()).isOne();
        assertThat(client.getNodeReports().get(0).getCapability()).isEqualTo(Resource.newInstance(8192, 8));
        assertThat(client.getAllQueues()).extracting(QueueInfo::getQueuePath).containsExactly("root.default");
        QueueInfo queue = client.getQueueInfo("default");
        assertThat(queue.getMaximumCapacity()).isOne();
        assertThat(queue.getApplications()).hasSize(1);
        assertThat(client.getQueueInfo("nowhere")).isNull();
        assertThat(client.getQueueAclsInfo()).hasSize(2);
        assertThat(client.getResourceTypeInfo())
                .extracting(ResourceTypeInfo::getName)
                .containsExactly("memory-mb", "vcores", "yarn.io/gpu", "bobbin/gpu-milli");
        assertThat(client.getClusterNodeLabels()).isEmpty();
        assertThat(client.getClusterAttributes()).isEmpty();
    }

    @Test
    void aDrainingNodeKeepsItsAttributes() throws Exception {
        PuppetNode node = cluster.closing(new PuppetNode(cluster));
        var registration = node.registration();
        registration
                .getNodeAttributesBuilder()
                .addAllNodeAttributes(Attributes.protos(Map.of(Labelling.REPORTED + "disk", "ssd")));
        node.register(registration);
        client.submitApplication(cluster.application());
        assertThat(node.starts.poll(30, TimeUnit.SECONDS)).isNotNull();

        cluster.kernel.run(k -> k.nodeControl().drain(Ids.of(node.id), Optional.empty(), true));

        assertThat(client.getNodeReports(NodeState.DECOMMISSIONING)).hasSize(1);
        assertThat(client.getNodeToAttributes(Set.of()).get(node.id.getHost()))
                .extracting(NodeAttribute::getAttributeValue)
                .containsExactly("ssd");
    }

    @Test
    void unsupportedCallsAreRefusedByName() throws Exception {
        var admin = cluster.proxy(ResourceManagerAdministrationProtocol.class, UserGroupInformation.getCurrentUser());

        assertThatThrownBy(client::getResourceProfiles).isExactlyInstanceOf(YARNFeatureNotEnabledException.class);
        assertThatThrownBy(() -> client.getRMDelegationToken(new Text("ada")))
                .isInstanceOf(YarnException.class)
                .hasMessageContaining("getDelegationToken");
        assertThatThrownBy(() -> admin.deregisterSubCluster(DeregisterSubClusterRequest.newInstance("other")))
                .isInstanceOf(YarnException.class)
                .hasMessageContaining("deregisterSubCluster")
                .hasMessageNotContaining("\tat ");
    }

    @Test
    void aPortInUseIsNamed(@TempDir Path second) {
        String taken = cluster.hadoop.get(Endpoint.TRACKER.key());

        assertThatThrownBy(() -> new ServedCluster(second, Map.of(Endpoint.TRACKER.key(), taken)))
                .isInstanceOf(IOException.class)
                .hasMessageContainingAll(taken, Endpoint.TRACKER.key(), "in use");
    }

    private void assertRefused(Consumer<ApplicationSubmissionContext> fault, Class<?> exception, String cause)
            throws Exception {
        ApplicationSubmissionContext context = cluster.application();
        fault.accept(context);
        assertThatThrownBy(() -> client.submitApplication(context))
                .isExactlyInstanceOf(exception)
                .hasMessageContaining(cause);
    }

    private List<ApplicationId> found(Consumer<GetApplicationsRequest> filter) throws Exception {
        GetApplicationsRequest request = GetApplicationsRequest.newInstance();
        filter.accept(request);
        return as("ada").getApplications(request).getApplicationList().stream()
                .map(ApplicationReport::getApplicationId)
                .toList();
    }

    private ApplicationClientProtocol as(String user) throws Exception {
        return cluster.proxy(ApplicationClientProtocol.class, UserGroupInformation.createRemoteUser(user));
    }

    private static UpdateApplicationTimeoutsRequest lifetime(ApplicationId id, String end) {
        return UpdateApplicationTimeoutsRequest.newInstance(id, Map.of(ApplicationTimeoutType.LIFETIME, end));
    }
}
