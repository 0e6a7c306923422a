package dev.bobbin.itests.scenario;

import static org.assertj.core.api.Assertions.assertThat;

import dev.bobbin.api.cluster.ContainerId;
import dev.bobbin.api.cluster.ExitStatus;
import dev.bobbin.api.placement.Constraint;
import dev.bobbin.api.resource.GpuNeeds;
import dev.bobbin.api.resource.GpuPool;
import dev.bobbin.api.resource.Resources;
import dev.bobbin.kernel.protocol.AskRow;
import dev.bobbin.kernel.protocol.GpuChoice;
import dev.bobbin.kernel.protocol.Grant;
import dev.bobbin.placement.processor.ProcessorPlugin;
import dev.bobbin.placement.scheduler.SchedulerPlacementPlugin;
import dev.bobbin.testkit.TestApplication;
import dev.bobbin.testkit.TestCluster;
import dev.bobbin.testkit.TestNode;
import java.io.IOException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Random;
import java.util.Set;
import java.util.stream.LongStream;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

/**
 * Random jobs on nodes of mixed GPUs, with fractions, gangs, preemption and restarts. No pool is ever overdrawn, every container has
 * what it needs, and in the end everything has run.
 */
class GpuNeedsPropertyTest extends Scenario {
    private static final List<String> SCHEDULERS = List.of("capacity", "fair", "backfill", "fifo");
    private static final List<List<GpuPool>> MACHINES = List.of(
            List.of(new GpuPool("a", "V100", 16_000, "x", "0", 2), new GpuPool("b", "V100", 16_000, "y", "1", 2)),
            List.of(new GpuPool("c", "A100", 40_000, "x", "0", 2), new GpuPool("d", "A100", 40_000, "x", "1", 2)),
            List.of(new GpuPool("e", "A100", 40_000, "", "0", 2), new GpuPool("f", "A100 MIG", 5000, "", "0", 4)));
    private static final List<GpuNeeds> NEEDS = List.of(
            GpuNeeds.NONE,
            GpuNeeds.NONE,
            new GpuNeeds("", 0, true),
            new GpuNeeds("v100", 0, true),
            new GpuNeeds("", 20_000, false),
            new GpuNeeds("*mig", 0, false));

    private record Job(TestApplication application, GpuNeeds needs) {}

    private final List<TestNode> nodes = new ArrayList<>();
    private final List<Job> jobs = new ArrayList<>();
    private final Map<ContainerId, Grant> running = new LinkedHashMap<>();
    private TestCluster cluster;
    private Random random;
    private int grantsWithNeeds;

    static LongStream seeds() {
        return LongStream.range(0, Long.getLong("seeds", 8));
    }

    @ParameterizedTest
    @MethodSource("seeds")
    void everyContainerGetsTheGpusThatItNeeds(long seed) throws IOException {
        random = new Random(seed);
        writeQueues(
                "root.queues=a,b",
                "root.a.capacity=50",
                "root.b.capacity=50",
                "root.a.user-limit-factor=-1",
                "root.b.user-limit-factor=-1");
        cluster = start(Map.of(
                        "yarn.resource-types", "yarn.io/gpu",
                        "yarn.resourcemanager.scheduler.monitor.enable", "true",
                        "yarn.resourcemanager.monitor.capacity.preemption.max_wait_before_kill", "2000",
                        "yarn.scheduler.fair.preemption", "true"))
                .use(scheduler(SCHEDULERS.get((int) seed % SCHEDULERS.size())))
                .use(random.nextBoolean() ? new ProcessorPlugin() : new SchedulerPlacementPlugin());
        for (List<GpuPool> pools : MACHINES) {
            Resources capacity = Resources.of(
                    12_288, 16, pools.stream().mapToInt(GpuPool::count).sum());
            nodes.add(cluster.addNode(spec -> spec.withCapacity(capacity).withGpuPools(Optional.of(pools))));
        }
        nodes.add(cluster.addNode(Resources.of(8192, 8, 2)));

        for (int step = 0; step < 150; step++) {
            int event = random.nextInt(100);
            if (event < 25) {
                submit();
            } else if (event < 27) {
                restart();
            } else if (event < 80) {
                endOne();
            }
            pass(Duration.ofMillis(random.nextInt(1500)));
        }
        for (int step = 0; step < 500 && cluster.queue("root").usage().pendingContainers() > 0; step++) {
            endOne();
            pass(Duration.ofSeconds(1));
        }

        assertThat(cluster.queue("root").usage().pendingContainers()).isZero();
        assertThat(jobs)
                .allSatisfy(job -> assertThat(job.application.rejections()).isEmpty());
        assertThat(grantsWithNeeds).isGreaterThan(5);
        assertThat(cluster.kernel().policies().current().failures()).isEmpty();
    }

    private void submit() {
        GpuNeeds needs = NEEDS.get(random.nextInt(NEEDS.size()));
        Set<String> tags = new HashSet<>(needs.tags());
        tags.add("bobbin.estimate=" + (5 + random.nextInt(30)) + "s");
        TestApplication application =
                cluster.submit("user" + random.nextInt(3), random.nextBoolean() ? "a" : "b", tags);
        long memory = 1024L * (1 + random.nextInt(3));
        Resources size = random.nextInt(4) == 0
                ? Resources.of(memory, 1, 0, 100 + random.nextInt(700))
                : Resources.of(memory, 1, 1 + random.nextInt(2));
        if (random.nextInt(5) == 0) {
            application.ask(AskRow.request(1, size, 2, Set.of(AskRow.GANG), Constraint.none()));
        } else {
            application.ask(size, 1 + random.nextInt(3));
        }
        jobs.add(new Job(application, needs));
    }

    private void restart() {
        cluster.restart();
        nodes.forEach(TestNode::register);
        jobs.forEach(job -> job.application.register());
    }

    private void endOne() {
        if (!running.isEmpty()) {
            Grant grant = List.copyOf(running.values()).get(random.nextInt(running.size()));
            cluster.nodeOf(grant).exit(grant.id(), ExitStatus.SUCCESS);
        }
    }

    private void pass(Duration time) {
        cluster.elapse(time);
        for (Job job : jobs) {
            for (Grant grant : job.application.heartbeat().granted()) {
                checkNeeds(grant, job.needs);
                running.put(grant.id(), grant);
                cluster.nodeOf(grant).start(grant);
            }
        }
        nodes.forEach(TestNode::heartbeat);
        running.values().removeIf(grant -> !cluster.nodeOf(grant).running().contains(grant.id()));
        nodes.forEach(this::checkPools);
    }

    private static List<GpuPool> poolsOf(Grant grant) {
        return grant.gpuChoice().map(GpuChoice::pools).orElse(List.of()).stream()
                .flatMap(id -> MACHINES.stream()
                        .flatMap(List::stream)
                        .filter(pool -> pool.id().equals(id)))
                .toList();
    }

    private void checkNeeds(Grant grant, GpuNeeds asked) {
        long count = Math.max(1, grant.size().get(2));
        GpuNeeds needs = new GpuNeeds(asked.model(), asked.memoryMb(), asked.isLinked() && count > 1);
        if (needs.isNone() && cluster.nodeOf(grant).spec().gpuPools().isEmpty()) {
            return;
        }
        grantsWithNeeds += needs.isNone() ? 0 : 1;
        assertThat(poolsOf(grant)).hasSize((int) count).allMatch(needs::accepts);
        if (needs.isLinked()) {
            assertThat(poolsOf(grant).stream().map(GpuPool::linkGroup).distinct())
                    .hasSize(1);
        }
    }

    private void checkPools(TestNode node) {
        List<GpuPool> taken = new ArrayList<>();
        Map<Long, List<Grant>> slots = new HashMap<>();
        for (ContainerId id : node.running()) {
            Grant grant = running.get(id);
            grant.gpuSlot()
                    .ifPresentOrElse(
                            slot -> slots.computeIfAbsent(slot, unused -> new ArrayList<>())
                                    .add(grant),
                            () -> taken.addAll(poolsOf(grant)));
        }
        for (List<Grant> sharers : slots.values()) {
            assertThat(sharers.stream().map(GpuNeedsPropertyTest::poolsOf).distinct())
                    .hasSize(1);
            assertThat(sharers.stream().mapToLong(grant -> grant.size().get(3)).sum())
                    .isLessThanOrEqualTo(1000);
            taken.addAll(poolsOf(sharers.get(0)));
        }
        for (GpuPool pool : node.spec().gpuPools().orElse(List.of())) {
            assertThat(Collections.frequency(taken, pool)).as(pool.id()).isLessThanOrEqualTo(pool.count());
        }
    }
}
