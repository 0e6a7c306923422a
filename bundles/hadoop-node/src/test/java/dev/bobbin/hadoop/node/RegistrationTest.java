package dev.bobbin.hadoop.node;

import static org.assertj.core.api.Assertions.assertThat;

import dev.bobbin.hadoop.wire.GpuSharing;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import org.apache.hadoop.yarn.proto.YarnServerCommonServiceProtos.NodeAttributesProto;
import org.apache.hadoop.yarn.proto.YarnServerCommonServiceProtos.RegisterNodeManagerRequestProto;
import org.junit.jupiter.api.Test;

/** What a node says of itself in Hadoop's messages. */
class RegistrationTest extends WiredNode {
    private static final String LABELS = "yarn.nodemanager.node-labels.provider";
    private static final String ATTRIBUTES = "yarn.nodemanager.node-attributes.provider";

    private static List<String> texts(NodeAttributesProto attributes) {
        return attributes.getNodeAttributesList().stream()
                .map(each -> each.getAttributeKey().getAttributePrefix() + "/"
                        + each.getAttributeKey().getAttributeName() + "=" + each.getAttributeValue())
                .toList();
    }

    @Test
    void aPlainNodeNamesNoPartitionAndSharesNoGpu() throws IOException {
        startNode();

        RegisterNodeManagerRequestProto registration = tracker.registrations.get(0);
        assertThat(registration.hasNodeLabels()).isFalse();
        assertThat(GpuSharing.isAnnounced(registration.getPhysicalResource())).isFalse();
    }

    @Test
    void aNodeForGpusAnnouncesThatItSharesAndOffersOnlyWhatItFinds() throws IOException {
        startNode(
                "yarn.resource-types=yarn.io/gpu",
                "yarn.nodemanager.resource-plugins=yarn.io/gpu",
                "yarn.nodemanager.resource-type.yarn.io/gpu=4");

        RegisterNodeManagerRequestProto registration = tracker.registrations.get(0);
        assertThat(GpuSharing.isAnnounced(registration.getPhysicalResource())).isTrue();
        assertThat(registration.getResource().getResourceValueMapList()).isEmpty();
    }

    @Test
    void labelsGoWithTheRegistrationAndThenWithOneHeartbeatWhenTheyChange() throws IOException {
        startNode(
                LABELS + "=config",
                LABELS + ".configured-node-partition=gpu",
                LABELS + ".fetch-interval-ms=20",
                ATTRIBUTES + "=config",
                ATTRIBUTES + ".configured-node-attributes=cuda,STRING,12");
        RegisterNodeManagerRequestProto registration = tracker.registrations.get(0);
        assertThat(registration.getNodeLabels().getNodeLabels(0).getName()).isEqualTo("gpu");
        assertThat(texts(registration.getNodeAttributes())).containsExactly("nm.yarn.io/cuda=12");

        Path site = home.resolve("yarn-site.xml");
        Files.writeString(site, Files.readString(site).replace(">gpu<", "><"));
        node.checkDevices().join();
        await().until(() -> !tracker.relabellings.isEmpty());
        int turn = tracker.lastHeartbeat.getNodeStatus().getResponseId();
        await().until(() -> tracker.lastHeartbeat.getNodeStatus().getResponseId() > turn + 2);

        assertThat(tracker.relabellings).singleElement().satisfies(heartbeat -> {
            assertThat(heartbeat.getNodeLabels().getNodeLabelsList()).isEmpty();
            assertThat(texts(heartbeat.getNodeAttributes())).containsExactly("nm.yarn.io/cuda=12");
        });
        assertThat(tracker.registrations).hasSize(1);
    }
}
