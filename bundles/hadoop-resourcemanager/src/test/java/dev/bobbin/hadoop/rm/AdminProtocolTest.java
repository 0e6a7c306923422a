package dev.bobbin.hadoop.rm;

import static dev.bobbin.hadoop.rm.AccessTest.assertDenied;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.awaitility.Awaitility.await;

import dev.bobbin.config.SiteFiles;
import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import org.apache.hadoop.security.GroupMappingServiceProvider;
import org.apache.hadoop.security.UserGroupInformation;
import org.apache.hadoop.yarn.api.ApplicationMasterProtocol;
import org.apache.hadoop.yarn.api.protocolrecords.AllocateRequest;
import org.apache.hadoop.yarn.api.protocolrecords.RegisterApplicationMasterRequest;
import org.apache.hadoop.yarn.api.protocolrecords.impl.pb.AllocateRequestPBImpl;
import org.apache.hadoop.yarn.api.records.ApplicationId;
import org.apache.hadoop.yarn.api.records.Container;
import org.apache.hadoop.yarn.api.records.NodeReport;
import org.apache.hadoop.yarn.api.records.Priority;
import org.apache.hadoop.yarn.api.records.ResourceTypeInfo;
import org.apache.hadoop.yarn.exceptions.InvalidResourceRequestException;
import org.apache.hadoop.yarn.exceptions.YarnException;
import org.apache.hadoop.yarn.proto.YarnProtos.ResourceInformationProto;
import org.apache.hadoop.yarn.proto.YarnProtos.ResourceProto;
import org.apache.hadoop.yarn.proto.YarnProtos.ResourceRequestProto;
import org.apache.hadoop.yarn.proto.YarnSecurityTokenProtos.ContainerTokenIdentifierProto;
import org.apache.hadoop.yarn.proto.YarnServerCommonProtos.NodeActionProto;
import org.apache.hadoop.yarn.proto.YarnServiceProtos.AllocateRequestProto;
import org.apache.hadoop.yarn.server.api.ResourceManagerAdministrationProtocol;
import org.apache.hadoop.yarn.server.api.protocolrecords.RefreshAdminAclsRequest;
import org.apache.hadoop.yarn.server.api.protocolrecords.RefreshClusterMaxPriorityRequest;
import org.apache.hadoop.yarn.server.api.protocolrecords.RefreshQueuesRequest;
import org.apache.hadoop.yarn.server.api.protocolrecords.RefreshUserToGroupsMappingsRequest;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** What {@code yarn rmadmin} calls, and what follows from it. */
class AdminProtocolTest {
    private static final String LICENCE = "com.acme/licence";
    private static final Set<String> OPERATORS = ConcurrentHashMap.newKeySet();

    private Path directory;
    private ServedCluster cluster;
    private int responseId;

    /** A directory of users that the test can edit. */
    public static final class Operators implements GroupMappingServiceProvider {
        @Override
        public List<String> getGroups(String user) {
            return List.of(OPERATORS.contains(user) ? "ops" : "staff");
        }

        @Override
        public void cacheGroupsRefresh() {}

        @Override
        public void cacheGroupsAdd(List<String> groups) {}
    }

    @BeforeEach
    void start(@TempDir Path folder) throws IOException {
        directory = folder;
        OPERATORS.clear();
        OPERATORS.add("olga");
        cluster = new ServedCluster(
                directory,
                Map.of(
                        "yarn.acl.enable",
                        "true",
                        "yarn.admin.acl",
                        " ops",
                        "hadoop.security.group.mapping",
                        Operators.class.getName()));
    }

    @AfterEach
    void stop() throws Exception {
        cluster.close();
    }

    @Test
    void onlyAdministratorsRefresh() throws Exception {
        var eve = admin("eve");

        assertDenied(() -> eve.refreshQueues(RefreshQueuesRequest.newInstance()));
        assertDenied(() -> eve.refreshAdminAcls(RefreshAdminAclsRequest.newInstance()));
        assertDenied(() -> eve.refreshClusterMaxPriority(RefreshClusterMaxPriorityRequest.newInstance()));
        assertDenied(() -> eve.refreshUserToGroupsMappings(RefreshUserToGroupsMappingsRequest.newInstance()));
    }

    @Test
    void groupsAreKeptUntilTheyAreRefreshed() throws Exception {
        var eve = admin("eve");
        assertThat(eve.getGroupsForUser("eve")).containsExactly("staff");
        OPERATORS.add("eve");
        assertThat(eve.getGroupsForUser("eve")).containsExactly("staff");

        admin("olga").refreshUserToGroupsMappings(RefreshUserToGroupsMappingsRequest.newInstance());

        assertThat(eve.getGroupsForUser("eve")).containsExactly("ops");
    }

    @Test
    void theAdministratorsAndTheMaximumPriorityAreRefreshedSeparately() throws Exception {
        ApplicationId id = cluster.submitUnmanaged();
        edit(Map.of("yarn.admin.acl", "eve", "yarn.cluster.max-application-priority", "5"));

        admin(UserGroupInformation.getLoginUser().getShortUserName())
                .refreshAdminAcls(RefreshAdminAclsRequest.newInstance());
        assertDenied(() -> admin("olga").refreshQueues(RefreshQueuesRequest.newInstance()));
        assertThat(cluster.client
                        .updateApplicationPriority(id, Priority.newInstance(9))
                        .getPriority())
                .isZero();

        admin("eve").refreshClusterMaxPriority(RefreshClusterMaxPriorityRequest.newInstance());
        assertThat(cluster.client
                        .updateApplicationPriority(id, Priority.newInstance(9))
                        .getPriority())
                .isEqualTo(5);
    }

    @Test
    void everyFaultReachesTheCaller() throws Exception {
        edit(Map.of("yarn.resource-types", "memory", "yarn.scheduler.maximum-allocation-mb", "lots"));

        assertThatThrownBy(() -> admin("olga").refreshQueues(RefreshQueuesRequest.newInstance()))
                .isExactlyInstanceOf(YarnException.class)
                .hasMessageContainingAll("resource-types.xml", "'memory' is reserved", "lots");
    }

    @Test
    void aNewTypeIsUsableOnANodeThatAlreadyOfferedIt() throws Exception {
        PuppetNode node = cluster.closing(new PuppetNode(cluster));
        var registration = node.registration().setResource(size(8192, 8, 4));
        assertThat(node.register(registration).getDiagnosticsMessage()).contains(LICENCE, "resource-types.xml");
        node.heartbeat();
        assertThat(cluster.client.getNodeReports())
                .filteredOn(report -> report.getHealthReport().contains(LICENCE))
                .hasSize(1);
        var master = cluster.master();
        master.registerApplicationMaster(RegisterApplicationMasterRequest.newInstance("", 0, ""));
        obtain(master, MasterProtocolTest.ask(0, 1), node);
        var ask = new AllocateRequestPBImpl(AllocateRequestProto.newBuilder()
                .setResponseId(responseId)
                .addAsk(ResourceRequestProto.newBuilder()
                        .setResourceName("*")
                        .setNumContainers(1)
                        .setAllocationRequestId(77)
                        .setCapability(size(1024, 1, 3)))
                .build());
        assertThatThrownBy(() -> master.allocate(ask)).isInstanceOf(InvalidResourceRequestException.class);

        PuppetNode plain = cluster.node();
        edit(Map.of("yarn.resource-types", LICENCE));
        admin("olga").refreshQueues(RefreshQueuesRequest.newInstance());

        assertThat(cluster.client.getResourceTypeInfo())
                .extracting(ResourceTypeInfo::getName)
                .contains(LICENCE);
        assertThat(plain.heartbeat().getNodeAction()).isEqualTo(NodeActionProto.NORMAL);
        assertThat(node.heartbeat().getNodeAction()).isEqualTo(NodeActionProto.RESYNC);
        assertThat(node.register(registration).getDiagnosticsMessage()).isEmpty();
        assertThat(cluster.client.getNodeReports())
                .extracting(NodeReport::getHealthReport)
                .containsOnly("");
        var token = ContainerTokenIdentifierProto.parseFrom(
                obtain(master, ask, node).getContainerToken().getIdentifier());
        assertThat(token.getNmHostAddr()).endsWith(":" + node.id.getPort());
        assertThat(token.getResource().getResourceValueMapList())
                .singleElement()
                .matches(entry -> entry.getKey().equals(LICENCE) && entry.getValue() == 3);
    }

    /** Asks, and heartbeats until a container comes. None may end meanwhile. */
    private Container obtain(ApplicationMasterProtocol master, AllocateRequest ask, PuppetNode node) {
        Deque<AllocateRequest> requests = new ArrayDeque<>(List.of(ask));
        return await().pollInSameThread()
                .until(
                        () -> {
                            node.heartbeat();
                            var answer = master.allocate(
                                    requests.isEmpty()
                                            ? AllocateRequest.newInstance(responseId, 0, List.of(), List.of(), null)
                                            : requests.remove());
                            responseId = answer.getResponseId();
                            assertThat(answer.getCompletedContainersStatuses()).isEmpty();
                            return answer.getAllocatedContainers();
                        },
                        containers -> !containers.isEmpty())
                .get(0);
    }

    private static ResourceProto size(long memory, int vcores, long licences) {
        return ResourceProto.newBuilder()
                .setMemory(memory)
                .setVirtualCores(vcores)
                .addResourceValueMap(
                        ResourceInformationProto.newBuilder().setKey(LICENCE).setValue(licences))
                .build();
    }

    /** This file is laid over the cluster's yarn-site.xml. */
    private void edit(Map<String, String> settings) throws IOException {
        SiteFiles.write(directory.resolve("resource-types.xml"), settings);
    }

    private ResourceManagerAdministrationProtocol admin(String user) throws Exception {
        return cluster.proxy(ResourceManagerAdministrationProtocol.class, user);
    }
}
