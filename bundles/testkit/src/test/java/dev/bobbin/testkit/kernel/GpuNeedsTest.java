package dev.bobbin.testkit.kernel;

import static org.assertj.core.api.Assertions.assertThat;

import dev.bobbin.api.cluster.ExitStatus;
import dev.bobbin.api.placement.Constraint;
import dev.bobbin.api.queue.User;
import dev.bobbin.api.resource.GpuNeeds;
import dev.bobbin.api.resource.GpuPool;
import dev.bobbin.api.resource.Resources;
import dev.bobbin.api.scheduler.Proposal;
import dev.bobbin.api.view.PartitionView;
import dev.bobbin.cluster.protocol.NodeStatus;
import dev.bobbin.cluster.protocol.RunningContainer;
import dev.bobbin.cluster.report.FitQuery;
import dev.bobbin.cluster.report.FitReport;
import dev.bobbin.kernel.protocol.AskRow;
import dev.bobbin.kernel.protocol.GpuChoice;
import dev.bobbin.kernel.protocol.Grant;
import dev.bobbin.kernel.protocol.KernelException;
import dev.bobbin.kernel.protocol.NodeSpec;
import dev.bobbin.testkit.TestApplication;
import dev.bobbin.testkit.TestCluster;
import dev.bobbin.testkit.TestNode;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Stream;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

/** Requests for linked GPUs, a model or a least memory, and the pools from which nodes give them. */
class GpuNeedsTest extends KernelTest {
    static final GpuPool LEFT = new GpuPool("left", "Tesla V100", 16_000, "gpu0", "0", 2);
    static final GpuPool RIGHT = new GpuPool("right", "Tesla V100", 16_000, "gpu2", "1", 2);
    static final GpuPool WHOLE = new GpuPool("whole", "NVIDIA A100", 40_000, "", "0", 2);
    static final GpuPool SLICES = new GpuPool("slices", "NVIDIA A100 MIG 1g.5gb", 5000, "", "0", 3);

    private static final String LINKED = "bobbin.gpu-linked";
    private static final String LARGE = "bobbin.gpu-memory-mb=40000";
    private static final Duration GRACE = Duration.ofSeconds(15);

    @BeforeEach
    void declareGpus() {
        cluster = TestCluster.in(conf, Map.of("yarn.resource-types", "yarn.io/gpu,example.com/board"));
    }

    static NodeSpec with(NodeSpec spec, GpuPool... pools) {
        int gpus = Stream.of(pools).mapToInt(GpuPool::count).sum();
        return spec.withCapacity(machine(gpus)).withGpuPools(Optional.of(List.of(pools)));
    }

    private static Resources machine(int gpus) {
        return Resources.of(65_536, 64, gpus);
    }

    static Resources gpus(int count) {
        return Resources.of(1024, 1, count);
    }

    static List<String> poolsOf(Grant grant) {
        return grant.gpuChoice().orElseThrow().pools();
    }

    private static List<String> poolsOf(TestApplication application) {
        return application.containers().stream()
                .flatMap(grant -> poolsOf(grant).stream())
                .toList();
    }

    private static Resources fraction(int thousandths) {
        return Resources.of(1024, 1, 0, 0, thousandths);
    }

    private TestNode addNode(GpuPool... pools) {
        return cluster.addNode(spec -> with(spec, pools));
    }

    private TestApplication asking(Resources size, int count, String... tags) {
        return askingIn("default", size, count, tags);
    }

    private TestApplication askingIn(String queue, Resources size, int count, String... tags) {
        TestApplication application =
                cluster.submit("alice", queue, Set.of(tags)).ask(size, count);
        cluster.settle();
        application.containers().forEach(grant -> cluster.nodeOf(grant).start(grant));
        return application;
    }

    private void endOneOn(String pool, TestApplication application) {
        Grant grant = application.containers().stream()
                .filter(each -> poolsOf(each).contains(pool))
                .findFirst()
                .orElseThrow();
        cluster.nodeOf(grant).exit(grant.id(), ExitStatus.SUCCESS);
        cluster.settle();
    }

    private String whyWaits(TestApplication application) {
        return cluster.kernel().reports().waits(application.id()).get(0).text();
    }

    private FitReport fit(Resources size, String tag) {
        List<FitQuery.Group> one = List.of(new FitQuery.Group(size, 1));
        return cluster.kernel()
                .reports()
                .fit(new FitQuery(
                        User.named("ann"), "", Optional.empty(), Optional.empty(), one, GpuNeeds.of(Set.of(tag))));
    }

    /** Registers a node again, with one container. */
    private void report(NodeSpec spec, Grant grant, List<String> pools, Resources failed) {
        RunningContainer holder = new RunningContainer(
                grant.id(),
                grant.size(),
                grant.priority(),
                grant.requestId(),
                true,
                Set.of(),
                grant.grantedAt(),
                grant.gpuSlot(),
                pools.isEmpty() ? Optional.empty() : Optional.of(new GpuChoice(pools, false)),
                failed);
        cluster.kernel()
                .nodes()
                .register(spec, new NodeStatus(true, "", List.of(grant.id()), List.of()), Set.of(), List.of(holder));
        cluster.settle();
    }

    @Test
    void aPairWaitsForLinkedGpusAndSaysSo() {
        addNode(LEFT, RIGHT);
        TestApplication singles = asking(gpus(1), 4);
        endOneOn("left", singles);
        endOneOn("right", singles);

        TestApplication pair = asking(gpus(2), 1, LINKED);

        assertThat(pair.containers()).isEmpty();
        assertThat(whyWaits(pair)).contains("on linked GPUs waits", "yarn.io/gpu=1", "Only linked GPUs count as free");
        assertThat(fit(gpus(2), LINKED).outcome()).isEqualTo(FitReport.Outcome.AFTER_WAITING);
        assertThat(fit(gpus(2), "bobbin.gpu-model=tesla-v100").outcome()).isEqualTo(FitReport.Outcome.NOW);
        endOneOn("right", singles);
        assertThat(pair.containers().get(0).gpuChoice()).contains(new GpuChoice(List.of("right", "right"), true));
    }

    @Test
    void anAskWithNeedsHoldsUpNoOtherOfItsShape() {
        addNode(WHOLE);
        TestApplication pair = asking(gpus(2), 1, LINKED);

        assertThat(asking(gpus(2), 1).containers()).hasSize(1);
        assertThat(whyWaits(pair)).contains("can never run", "enough linked GPUs", "NVIDIA A100 with 40000 MB");
        assertThat(fit(gpus(2), LINKED).outcome()).isEqualTo(FitReport.Outcome.NEVER);
    }

    @Test
    void singleGpusBreakUpNoMorePairsThanTheyMust() {
        addNode(LEFT, RIGHT);

        assertThat(poolsOf(asking(gpus(1), 2))).containsExactly("left", "left");
    }

    @Test
    void withoutNeedsOneGpuIsTheSmallestAndSeveralAreTheLargest() {
        addNode(WHOLE, SLICES);

        assertThat(poolsOf(asking(gpus(1), 1))).containsExactly("slices");
        assertThat(poolsOf(asking(gpus(2), 1))).containsExactly("whole", "whole");
    }

    @Test
    void aRequestsOwnTagsTakeThePlaceOfItsApplications() {
        addNode(WHOLE, SLICES);
        TestApplication job = asking(gpus(1), 3, LARGE);

        job.ask(AskRow.request(1, gpus(1), 1, Set.of("bobbin.gpu-model=*mig*"), Constraint.none()))
                .ask(ONE, 1);
        cluster.settle();

        assertThat(job.containers())
                .extracting(grant -> grant.gpuChoice().map(GpuChoice::pools).orElse(List.of()))
                .containsExactlyInAnyOrder(List.of("whole"), List.of("whole"), List.of("slices"), List.of());
    }

    @Test
    void aFractionSharesOnlyAGpuThatMeetsItsNeeds() {
        addNode(WHOLE.withCount(1), SLICES);

        assertThat(poolsOf(asking(fraction(250), 1))).containsExactly("slices");
        assertThat(poolsOf(asking(fraction(400), 3, LARGE))).containsExactly("whole", "whole");
    }

    @Test
    void aNodeThatDoesNotTellGetsOnlyWorkWithoutNeeds() {
        cluster.addNode(machine(4));

        assertThat(whyWaits(asking(gpus(1), 1, LARGE))).contains("No node tells what GPUs it has");
        assertThat(asking(gpus(1), 1, LINKED).containers())
                .as("one GPU needs no link")
                .hasSize(1);
    }

    @Test
    void malformedTagsAreRefused() {
        addNode(WHOLE);

        assertRefused(
                KernelException.Fault.INVALID_RESOURCE,
                "bobbin.gpu-link'",
                () -> asking(gpus(1), 1, "bobbin.gpu-link"));
        assertRefused(
                KernelException.Fault.INVALID_RESOURCE,
                "=40Gi",
                () -> cluster.submit("alice", "default")
                        .ask(AskRow.request(1, gpus(1), 1, Set.of("bobbin.gpu-memory-mb=40Gi"), Constraint.none())));
    }

    @Test
    void aStreamOfSingleGpusDoesNotStarveAPair() {
        addNode(LEFT, RIGHT);
        TestApplication stream = asking(gpus(1), 1000);
        TestApplication pair = asking(gpus(2), 1, LINKED);

        for (int step = 0; step < 8 && pair.containers().isEmpty(); step++) {
            endOneOn(step % 2 == 0 ? "left" : "right", stream);
            cluster.elapse(Duration.ofSeconds(1));
        }

        assertThat(pair.containers()).hasSize(1);
    }

    @Test
    void aReservationKeepsOnlyGpusThatItCanUse() {
        addNode(WHOLE, SLICES);
        asking(gpus(1), 3, LARGE);
        asking(ONE, 1);
        cluster.elapse(Duration.ofSeconds(1));

        assertThat(cluster.queue("root").usage().reservedContainers()).isEqualTo(1);
        assertThat(asking(gpus(1), 9).containers()).hasSize(3);
    }

    @Test
    void preemptionFreesOnePairAndKeepsItFromOthers() {
        cluster.use("reclaiming", new Plan(Map.of("root.poor", 1.0, "root.rich", 1.0)) {
            @Override
            public List<Proposal> review(PartitionView partition) {
                Resources floor = Resources.of(2048, 2, 2);
                List<Proposal.Donor> donors =
                        List.of(new Proposal.Donor(partition.leaves().get(1), floor, floor));
                return partition.leaves().get(0).applications().stream()
                        .flatMap(application -> application.asks().stream())
                        .<Proposal>map(ask -> new Proposal.Reclaim(ask, 1, donors, GRACE))
                        .toList();
            }
        });
        addNode(LEFT, RIGHT);
        TestApplication rich = askingIn("rich", gpus(1), 5);
        // The two newest are now of different pairs.
        endOneOn("left", rich);
        TestApplication poor = askingIn("poor", gpus(2), 1, LINKED);
        cluster.elapse(Duration.ofSeconds(2));
        List<Grant> warned = rich.ask(gpus(1), 9).heartbeat().warned();
        String pool = poolsOf(warned.get(0)).get(0);

        assertThat(warned).flatMap(GpuNeedsTest::poolsOf).containsExactly(pool, pool);
        endOneOn(pool, rich);
        assertThat(rich.containers()).hasSize(3);
        cluster.elapse(GRACE);
        assertThat(poolsOf(poor)).containsExactly(pool, pool);
    }

    @Test
    void aRestartedResourceManagerKnowsWhichAreTakenAndWhichAreAway() {
        TestNode node = addNode(LEFT, RIGHT);
        addNode(WHOLE).reportHealth(false);
        TestApplication singles = asking(gpus(1), 4);
        endOneOn("left", singles);
        endOneOn("right", singles);

        cluster.restart();
        node.register();
        cluster.elapse(Duration.ofSeconds(15));
        node.heartbeat();

        assertThat(asking(gpus(2), 1, LINKED).containers()).isEmpty();
        assertThat(whyWaits(asking(gpus(1), 1, LARGE))).contains("out of service: host2");
        assertThat(asking(gpus(2), 1).containers()).hasSize(1);
    }

    @Test
    void aGpuOfUnknownPoolCountsAgainstEachUntilItsNodeTells() {
        TestNode old = cluster.addNode(machine(4));
        Grant holder = asking(gpus(1), 1).containers().get(0);
        NodeSpec upgraded = with(old.spec(), LEFT, RIGHT);

        report(upgraded, holder, List.of(), Resources.NONE);
        TestApplication pair = asking(gpus(2), 1, LINKED);
        assertThat(pair.containers()).isEmpty();

        report(upgraded, holder, List.of("left"), Resources.NONE);
        assertThat(poolsOf(pair)).containsExactly("right", "right");
    }

    @Test
    void aFailedGpuGoesToNobodyWhenTheResourceManagerEndsItsHolder() {
        TestNode node = addNode(LEFT);
        TestApplication holder = asking(gpus(1), 1);
        Grant grant = holder.containers().get(0);
        NodeSpec reduced = node.spec().withGpuPools(Optional.of(List.of(LEFT.withCount(1))));
        report(reduced, grant, List.of(GpuChoice.FAILED), Resources.of(0, 0, 1));
        TestApplication next = asking(gpus(1), 2);
        assertThat(next.containers()).hasSize(1);

        holder.release(grant);
        cluster.settle();

        assertThat(next.containers()).hasSize(1);
        assertThat(whyWaits(asking(gpus(2), 1, LINKED))).contains("offers less than it has");
    }

    @Test
    void theSameGoesForOtherDevicesAndForANodeThatHasYetToHearOfTheEnd() {
        Resources board = Resources.of(1024, 1, 0, 1);
        TestNode node = cluster.addNode(Resources.of(8192, 8, 0, 1));
        TestApplication holder = asking(board, 2);
        Grant grant = holder.containers().get(0);
        report(node.spec(), grant, List.of(), Resources.of(0, 0, 0, 1));

        holder.release(grant);
        cluster.settle();
        assertThat(holder.containers()).isEmpty();

        report(node.spec(), grant, List.of(), Resources.of(0, 0, 0, 1));
        assertThat(holder.containers()).isEmpty();

        node.restart();
        cluster.settle();
        assertThat(holder.containers()).as("once it is well again").hasSize(1);
    }
}
