package dev.bobbin.hadoop.rm;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.bobbin.api.settings.ConfigurationException;
import dev.bobbin.hadoop.wire.Ids;
import dev.bobbin.hadoop.wire.NoNewContainers;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import org.apache.hadoop.yarn.api.protocolrecords.RegisterApplicationMasterRequest;
import org.apache.hadoop.yarn.api.records.NodeState;
import org.apache.hadoop.yarn.api.records.SignalContainerCommand;
import org.apache.hadoop.yarn.conf.YarnConfiguration;
import org.apache.hadoop.yarn.proto.YarnProtos.ContainerStatusProto;
import org.apache.hadoop.yarn.proto.YarnProtos.ResourceProto;
import org.apache.hadoop.yarn.proto.YarnProtos.SignalContainerCommandProto;
import org.apache.hadoop.yarn.proto.YarnServerCommonProtos.NodeActionProto;
import org.apache.hadoop.yarn.proto.YarnServerCommonServiceProtos.NodeHeartbeatResponseProto;
import org.apache.hadoop.yarn.proto.YarnServerCommonServiceProtos.RegisterNodeManagerResponseProto;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class TrackerProtocolTest {
    @TempDir
    Path directory;

    @Test
    void ordersAreReplayedUntilTheNodeHasThem() throws Exception {
        try (ServedCluster cluster = new ServedCluster(directory, Map.of())) {
            PuppetNode node = cluster.node();
            var application = cluster.submitUnmanaged();
            var master = cluster.master(application);
            master.registerApplicationMaster(RegisterApplicationMasterRequest.newInstance("", 0, ""));
            var container = master.allocate(MasterProtocolTest.ask(0, 1))
                    .getAllocatedContainers()
                    .get(0)
                    .getId();
            ContainerStatusProto running = PuppetNode.running(Ids.of(container));
            node.heartbeat(running);

            cluster.client.signalToContainer(container, SignalContainerCommand.OUTPUT_THREAD_DUMP);
            NodeHeartbeatResponseProto orders = node.heartbeat(running);
            assertThat(orders.getContainersToSignalList())
                    .singleElement()
                    .matches(signal -> signal.getCommand() == SignalContainerCommandProto.OUTPUT_THREAD_DUMP);
            node.responseId--;
            assertThat(node.heartbeat(running)).isEqualTo(orders);

            cluster.client.killApplication(application);
            orders = node.heartbeat(running);
            assertThat(orders.getContainersToSignalList()).isEmpty();
            assertThat(orders.getContainersToCleanupList()).containsExactly(running.getContainerId());
            assertThat(orders.getApplicationsToCleanupList()).containsExactly(Ids.proto(Ids.of(application)));
        }
    }

    @Test
    void aNodeThatCanStartNoContainerKeepsThoseThatRunAndGetsNoMore() throws Exception {
        try (ServedCluster cluster = new ServedCluster(directory, Map.of())) {
            PuppetNode node = cluster.node();
            var master = cluster.master(cluster.submitUnmanaged());
            master.registerApplicationMaster(RegisterApplicationMasterRequest.newInstance("", 0, ""));
            ContainerStatusProto running = PuppetNode.running(Ids.of(master.allocate(MasterProtocolTest.ask(0, 1))
                    .getAllocatedContainers()
                    .get(0)
                    .getId()));

            node.utilisation = NoNewContainers.announce(node.utilisation);
            assertThat(node.heartbeat(running).getContainersToCleanupList()).isEmpty();
            var meanwhile = master.allocate(MasterProtocolTest.ask(1, 1));
            assertThat(meanwhile.getAllocatedContainers()).isEmpty();
            assertThat(meanwhile.getCompletedContainersStatuses()).isEmpty();

            node.utilisation = node.utilisation.getDefaultInstanceForType();
            node.heartbeat(running);
            assertThat(master.allocate(MasterProtocolTest.ask(2, 1)).getAllocatedContainers())
                    .isNotEmpty();
        }
    }

    @Test
    void aNodeOutOfStepOrUnknownMustRegisterAgain() throws Exception {
        try (ServedCluster cluster = new ServedCluster(directory, Map.of())) {
            PuppetNode node = cluster.node();
            node.responseId = 5;
            assertThat(node.heartbeat().getNodeAction()).isEqualTo(NodeActionProto.RESYNC);

            node.register(node.registration());
            assertThat(node.heartbeat().getNodeAction()).isEqualTo(NodeActionProto.NORMAL);

            node.unregister();
            assertThat(node.heartbeat().getNodeAction()).isEqualTo(NodeActionProto.RESYNC);
            assertThat(cluster.client.getNodeReports(NodeState.RUNNING)).isEmpty();
            assertThat(cluster.client.getNodeReports())
                    .singleElement()
                    .matches(report -> report.getNodeState() == NodeState.SHUTDOWN);
        }
    }

    @Test
    void nodesThatAreTooSmallTooOldOrExcludedAreShutDown() throws Exception {
        Files.writeString(directory.resolve("excluded"), "\uFEFF127.0.0.2 # retired\r\n");
        Map<String, String> settings = Map.of(
                YarnConfiguration.RM_NODES_EXCLUDE_FILE_PATH, "excluded",
                YarnConfiguration.RM_NODEMANAGER_MINIMUM_VERSION, "3.3.0");
        try (ServedCluster cluster = new ServedCluster(directory, settings)) {
            PuppetNode node = cluster.closing(new PuppetNode(cluster));

            assertThat(List.of(
                            node.register(node.registration()
                                    .setResource(ResourceProto.newBuilder()
                                            .setMemory(512)
                                            .setVirtualCores(1))),
                            node.register(node.registration().setNmVersion("2.10.2")),
                            node.register(node.registration()
                                    .setNodeId(node.id.toBuilder().setHost("127.0.0.2")))))
                    .allMatch(response ->
                            response.getNodeAction() == NodeActionProto.SHUTDOWN && !response.hasNmTokenMasterKey());
            assertThat(node.register(node.registration()).getNodeAction()).isEqualTo(NodeActionProto.NORMAL);
        }
    }

    @Test
    void aSiteMayRequireThatANodesNameResolves() throws Exception {
        Map<String, String> settings = Map.of(YarnConfiguration.RM_NM_REGISTRATION_IP_HOSTNAME_CHECK_KEY, "true");
        try (ServedCluster cluster = new ServedCluster(directory, settings)) {
            PuppetNode node = cluster.node();
            // A malformed literal, so that no name server is asked.
            var stranger = node.registration().setNodeId(node.id.toBuilder().setHost("[nowhere]"));

            assertThat(node.register(stranger).getDiagnosticsMessage()).contains("does not resolve");
            assertThat(cluster.client.getNodeReports()).hasSize(1);
        }
    }

    @Test
    void onlyIncludedNodesJoinAndATableGivesTheirRacks() throws Exception {
        Files.writeString(directory.resolve("included.xml"), "<hosts><host><name>127.0.0.1</name></host></hosts>");
        Path table = Files.writeString(directory.resolve("racks"), "127.0.0.1 east");
        Map<String, String> settings = Map.of(
                YarnConfiguration.RM_NODES_INCLUDE_FILE_PATH,
                "included.xml",
                "net.topology.node.switch.mapping.impl",
                "org.apache.hadoop.net.TableMapping",
                "net.topology.table.file.name",
                table.toString());
        try (ServedCluster cluster = new ServedCluster(directory, settings)) {
            PuppetNode node = cluster.node();
            var stranger = node.registration().setNodeId(node.id.toBuilder().setHost("127.0.0.2"));

            assertThat(node.register(stranger).getDiagnosticsMessage()).contains("does not list its host");
            assertThat(cluster.client.getNodeReports())
                    .singleElement()
                    .matches(report -> report.getRackName().equals("/east"));
        }
    }

    @ParameterizedTest
    @ValueSource(strings = {YarnConfiguration.RM_NODES_INCLUDE_FILE_PATH, "net.topology.node.switch.mapping.impl"})
    void aMissingFileOrClassStopsTheStart(String key) {
        assertThatThrownBy(() -> new ServedCluster(directory, Map.of(key, "missing")))
                .isInstanceOf(ConfigurationException.class)
                .hasMessageContainingAll(key, "missing");
    }

    @Test
    void aMissingExcludeFileKeepsNoNodeOut() throws Exception {
        try (ServedCluster cluster =
                new ServedCluster(directory, Map.of(YarnConfiguration.RM_NODES_EXCLUDE_FILE_PATH, "missing"))) {
            cluster.node();

            assertThat(cluster.client.getNodeReports()).hasSize(1);
        }
    }

    @Test
    void racksComeFromTheTopologyScript() throws Exception {
        Path script = Files.writeString(directory.resolve("topology.sh"), "#!/bin/sh\necho /rack-of-$1\n");
        assertThat(script.toFile().setExecutable(true)).isTrue();
        try (ServedCluster cluster =
                new ServedCluster(directory, Map.of("net.topology.script.file.name", script.toString()))) {
            cluster.node();

            assertThat(cluster.client.getNodeReports().get(0).getRackName()).isEqualTo("/rack-of-127.0.0.1");
        }
    }

    @Test
    void aNodeIsToldOfATypeThatTheClusterLacks() throws Exception {
        try (ServedCluster cluster = new ServedCluster(directory, Map.of())) {
            PuppetNode node = cluster.closing(new PuppetNode(cluster));
            var registration = node.registration();
            registration
                    .getResourceBuilder()
                    .addResourceValueMapBuilder()
                    .setKey("acme.com/tpu")
                    .setValue(2);

            RegisterNodeManagerResponseProto response = node.register(registration);

            assertThat(response.getNodeAction()).isEqualTo(NodeActionProto.NORMAL);
            assertThat(response.getDiagnosticsMessage()).contains("acme.com/tpu");
        }
    }
}
