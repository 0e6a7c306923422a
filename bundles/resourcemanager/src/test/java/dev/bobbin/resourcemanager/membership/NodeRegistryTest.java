package dev.bobbin.resourcemanager.membership;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.bobbin.api.cluster.NodeId;
import dev.bobbin.api.resource.Resources;
import dev.bobbin.cluster.protocol.NodeStatus;
import dev.bobbin.cluster.report.NodeReport;
import dev.bobbin.resourcemanager.ClusterFixture;
import java.io.IOException;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.OptionalInt;
import java.util.Set;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Admission, heartbeats and decommissioning. The host "a" has the address 10.0.0.1, and versions compare as text. */
class NodeRegistryTest implements NodeLookups {
    private static final NodeId A = new NodeId("a", 1);
    private static final NodeId B = new NodeId("b", 1);
    private static final NodeLabelReport NO_LABELS = new NodeLabelReport(Optional.empty(), Optional.empty());

    private final Map<String, Optional<Integer>> excluded = new HashMap<>();
    private ClusterFixture running;
    private Membership membership;
    private NodeRegistry nodes;

    @Override
    public Map<String, Optional<Integer>> hostsIn(Path file) {
        return excluded;
    }

    @Override
    public String addressOf(String host) {
        return host.equals("a") ? "10.0.0.1" : host;
    }

    @Override
    public boolean resolves(String host) {
        return true;
    }

    @Override
    public String rackOf(String host) {
        return "/rack";
    }

    @Override
    public String ownVersion() {
        return "3.5.0";
    }

    @Override
    public int compareVersions(String one, String other) {
        return one.compareTo(other);
    }

    @BeforeEach
    void open(@TempDir Path conf) throws IOException {
        running = new ClusterFixture(
                conf,
                Map.of(
                        NodeAdmission.EXCLUDE,
                        "excluded",
                        NodeAdmission.VERSION,
                        "EqualToRM",
                        "yarn.node-labels.configuration-type",
                        "distributed"));
        membership = new Membership(running.loop, running.store, running.configuration, this);
        nodes = new NodeRegistry(
                running.loop, running.store, membership, running.configuration.settings(), TokenKeeper.NONE);
    }

    @AfterEach
    void close() {
        running.close();
    }

    @Test
    void aRepeatedHeartbeatGetsTheSameReplyAndOneOutOfStepMustRegisterAgain() {
        assertThat(heartbeat(0, NO_LABELS)).asString().contains("it is not registered");
        register(A, "3.5.0");

        HeartbeatReply first = heartbeat(0, NO_LABELS);

        assertThat(first).isInstanceOf(HeartbeatReply.Normal.class).isSameAs(heartbeat(0, NO_LABELS));
        assertThat(heartbeat(5, NO_LABELS)).asString().contains("seen response 5, and the last was 1");
        assertThat(report(A).utilisation().hardware()).isEqualTo(Resources.of(16_384, 4));
    }

    @Test
    void aNodeIsToldWhichOfItsLabelsAndAttributesCount() {
        register(A, "3.5.0");
        var labels = new NodeLabelReport(Optional.of(List.of("gpu")), Optional.of(Map.of("nm.yarn.io/os", "linux")));

        assertThat(((HeartbeatReply.Normal) heartbeat(0, labels)).feedback())
                .contains(new NodeFeedback(false, true, "The cluster has no node label 'gpu' yet."));
        assertThat(report(A).spec().attributes()).containsEntry("nm.yarn.io/os", "linux");
    }

    @Test
    void aNodeThatIsTooOldOrExcludedByItsAddressMayNotJoin() {
        excluded.put("10.0.0.1", Optional.empty());
        membership.refreshHosts(false, OptionalInt.empty());

        assertThatThrownBy(() -> register(A, "3.5.0")).hasMessageContaining(NodeAdmission.EXCLUDE);
        assertThatThrownBy(() -> register(B, "3.4.0")).hasMessageContaining("3.4.0 is below 3.5.0");
    }

    @Test
    void aDrainingNodeMayRegisterAgainUntilItIsDecommissioned() {
        register(A, "3.5.0");
        register(B, "3.5.0");
        excluded.put("A", Optional.empty());

        membership.refreshHosts(true, OptionalInt.empty());
        register(A, "3.5.0");
        assertThat(membership.draining()).containsExactly(A);

        membership.decommissionDraining();
        assertThat(report(A).state()).isEqualTo(NodeReport.State.DECOMMISSIONED);
        assertThat(report(B).state()).isEqualTo(NodeReport.State.RUNNING);
        assertThatThrownBy(() -> register(A, "3.5.0")).hasMessageContaining("lists its host");
    }

    @Test
    void noNodeIsResizedIfOneIsUnknown() {
        register(A, "3.5.0");
        NodeSize half = NodeSize.of(Resources.of(4096, 4), -1);

        assertThatThrownBy(() -> membership.resize(Map.of(A, half, B, half))).hasMessageContaining("no live node b:1");
        assertThat(report(A).spec().capacity().memory()).isEqualTo(8192);

        membership.resize(Map.of(A, half));
        assertThat(report(A).spec().capacity().memory()).isEqualTo(4096);
    }

    private void register(NodeId node, String version) {
        nodes.register(new NodeRegistration(
                node,
                8042,
                version,
                Resources.of(8192, 8),
                List.of(),
                false,
                Optional.empty(),
                NO_LABELS,
                NodeStatus.IDLE.with("", Resources.of(16_384, 4)),
                Set.of(),
                List.of()));
    }

    private HeartbeatReply heartbeat(int responseId, NodeLabelReport labels) {
        return nodes.heartbeat(new NodeHeartbeat(A, responseId, NodeStatus.IDLE, labels, List.of()));
    }

    private NodeReport report(NodeId node) {
        return running.loop.call(cluster -> cluster.reports().node(node)).orElseThrow();
    }
}
