package dev.bobbin.testkit.kernel;

import static org.assertj.core.api.Assertions.assertThat;

import dev.bobbin.api.cluster.NodeId;
import dev.bobbin.api.placement.Constraint;
import dev.bobbin.api.scheduler.Proposal;
import dev.bobbin.api.scheduler.Scheduler;
import dev.bobbin.api.view.PartitionView;
import dev.bobbin.api.view.Refusal;
import dev.bobbin.cluster.report.Wait;
import dev.bobbin.kernel.protocol.AskRow;
import dev.bobbin.kernel.protocol.Grant;
import dev.bobbin.kernel.protocol.KernelException;
import dev.bobbin.kernel.protocol.NodeSpec;
import dev.bobbin.testkit.TestApplication;
import dev.bobbin.testkit.TestNode;
import java.time.Duration;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** Gangs that require or prefer a domain. */
class TopologyTest extends KernelTest {
    private static final String IN_A_RACK = "bobbin.require-same=rack";

    private final Map<NodeId, String> racks = new HashMap<>();

    /** A rack named {@code a1} is in block {@code a}. */
    private void addRack(String rack, int nodes, int slots) {
        for (int count = 0; count < nodes; count++) {
            TestNode node = cluster.addNode(spec -> new NodeSpec(
                    spec.id(),
                    spec.httpPort(),
                    "/" + rack,
                    "",
                    room(slots),
                    spec.version(),
                    Map.of("nm.yarn.io/block", rack.substring(0, 1)),
                    true));
            racks.put(node.spec().id(), rack);
        }
    }

    private static AskRow request(long id, int containers, String... levels) {
        Set<String> tags = new HashSet<>(List.of(levels));
        tags.add(AskRow.GANG + "=job");
        return AskRow.request(id, ONE, containers, tags, Constraint.none());
    }

    private TestApplication gang(int containers, String... levels) {
        TestApplication application =
                cluster.submit("bob", "default", Set.of("bobbin.estimate=5m")).ask(request(1, containers, levels));
        cluster.settle();
        return application;
    }

    private List<String> racksOf(TestApplication application) {
        return racksOf(application.containers().stream().map(Grant::node));
    }

    private List<String> racksOf(Stream<NodeId> nodes) {
        return nodes.map(racks::get).distinct().toList();
    }

    private Wait waitOf(TestApplication application) {
        return cluster.kernel().reports().waits(application.id()).get(0);
    }

    @Test
    void takesTheTightestDomainThatFitsAndWaitsWhenNoneDoes() {
        addRack("a1", 5, 1);
        addRack("a2", 2, 1);
        addRack("b1", 3, 1);
        assertThat(racksOf(gang(3, IN_A_RACK))).containsExactly("b1");
        assertThat(racksOf(gang(3, IN_A_RACK))).containsExactly("a1");

        TestApplication third = gang(3, IN_A_RACK);
        assertThat(third.containers()).isEmpty();
        assertThat(waitOf(third).refusal().reason()).isEqualTo(Refusal.Reason.TOPOLOGY);
        assertThat(waitOf(third).text()).contains("must share one rack, and none has enough free room");
    }

    @ParameterizedTest
    @CsvSource({"2, 1, 1, 1", "4, 2, 1, 1", "8, 4, 2, 1", "16, 8, 4, 2"})
    void widensLevelByLevelAndSpansAsLittleAsItCan(int containers, int nodes, int rackCount, int blocks) {
        Stream.of("a1", "b1", "a2", "b2", "a3", "c1").forEach(rack -> addRack(rack, 2, 2));
        TestApplication gang =
                gang(containers, "bobbin.prefer-same=block", "bobbin.prefer-same=node", "bobbin.prefer-same=rack");
        assertThat(gang.containers()).hasSize(containers);
        assertThat(Set.copyOf(hosts(gang.containers()))).hasSize(nodes);
        assertThat(racksOf(gang)).hasSize(rackCount);
        assertThat(racksOf(gang).stream().map(rack -> rack.charAt(0)).distinct())
                .hasSize(blocks);
    }

    @Test
    void aPreferenceStaysWithinWhatIsRequired() {
        addRack("a1", 3, 1);
        addRack("b1", 2, 1);
        addRack("b2", 2, 1);
        cluster.addNode(room(8));
        assertThat(racksOf(gang(4, "bobbin.require-same=block", "bobbin.prefer-same=rack")))
                .containsExactlyInAnyOrder("b1", "b2");
    }

    @ParameterizedTest
    @ValueSource(booleans = {false, true})
    void holdsRoomInOneDomainOnly(boolean isProposed) {
        if (isProposed) {
            cluster.use("holding", new Scheduler() {
                @Override
                public Optional<Proposal> propose(PartitionView partition) {
                    return partition.root().nextAsk().map(Proposal::hold);
                }
            });
        }
        addRack("a1", 4, 1);
        TestApplication inA = gang(1, IN_A_RACK);
        cluster.elapse(Duration.ofSeconds(1));
        addRack("b1", 4, 1);
        cluster.submit("bob", "default")
                .ask(
                        AskRow.anywhere(1, ONE, 2).at("*", 2, false),
                        AskRow.anywhere(1, ONE, 2).at("/b1", 2, true));
        cluster.settle();

        TestApplication gang = gang(4, IN_A_RACK);
        cluster.elapse(Duration.ofSeconds(2));
        assertThat(racksOf(waitOf(gang).hold().orElseThrow().nodes().stream())).containsExactly("a1");
        assertThat(racksOf(running("default", 2))).containsExactly("b1");

        inA.finish();
        cluster.settle();
        assertThat(racksOf(gang)).containsExactly("a1");
    }

    @Test
    void aPreferenceIsNotWaitedFor() {
        addRack("a1", 3, 1);
        running("default", 2);
        TestApplication gang = gang(3, "bobbin.prefer-same=rack");
        cluster.elapse(Duration.ofSeconds(2));
        addRack("b1", 2, 1);
        cluster.elapse(Duration.ofSeconds(2));
        assertThat(racksOf(gang)).containsExactlyInAnyOrder("a1", "b1");
    }

    @Test
    void aReplacementJoinsItsGangsDomain() {
        addRack("a1", 5, 1);
        addRack("b1", 1, 1);
        TestApplication gang = gang(3, IN_A_RACK);
        gang.complete(1).ask(request(2, 1, IN_A_RACK));
        cluster.settle();
        assertThat(gang.containers()).hasSize(3);
        assertThat(racksOf(gang)).containsExactly("a1");
    }

    @Test
    void oneThatNoDomainCouldHoldSaysSoAndKeepsNoRoom() {
        addRack("a1", 2, 1);
        addRack("b1", 2, 1);
        TestApplication tooLarge = gang(3, IN_A_RACK);
        TestApplication misspelt = gang(1, "bobbin.require-same=blok");
        cluster.elapse(Duration.ofSeconds(3));
        assertThat(waitOf(tooLarge).text()).contains("can never run", "none is large enough");
        assertThat(waitOf(misspelt).text()).contains("can never run", "No node has the attribute blok");
        assertThat(running("default", 4).containers()).hasSize(4);
    }

    @Test
    void malformedTagsAreRefused() {
        KernelException.Fault fault = KernelException.Fault.INVALID_RESOURCE;
        assertRefused(fault, "with one level", () -> gang(1, "bobbin.require-same"));
        assertRefused(fault, "with one level", () -> gang(1, "bobbin.prefer-same=rack,node"));
        assertRefused(
                fault,
                "needs the tag bobbin.gang",
                () -> cluster.submit("bob", "default")
                        .ask(AskRow.request(1, ONE, 1, Set.of(IN_A_RACK), Constraint.none())));
    }
}
