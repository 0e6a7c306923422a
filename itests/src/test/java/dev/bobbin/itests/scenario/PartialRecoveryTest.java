package dev.bobbin.itests.scenario;

import static org.assertj.core.api.Assertions.assertThat;

import dev.bobbin.api.placement.Constraint;
import dev.bobbin.api.resource.Resources;
import dev.bobbin.cluster.protocol.Allocation;
import dev.bobbin.cluster.protocol.Submission;
import dev.bobbin.kernel.protocol.AskRow;
import dev.bobbin.kernel.protocol.Grant;
import dev.bobbin.placement.scheduler.SchedulerPlacementPlugin;
import dev.bobbin.testkit.TestApplication;
import dev.bobbin.testkit.TestCluster;
import dev.bobbin.testkit.TestNode;
import java.io.IOException;
import java.nio.file.Files;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Collection;
import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Random;
import java.util.Set;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** After a restart, nodes and masters come back in a seeded order. Each grant is held against what runs on all nodes, be they back or not. */
class PartialRecoveryTest extends Scenario {
    private static final Resources ONE = gigabytes(1, 1);
    private static final int NODES = 12;
    private static final int ROOM = 8;
    private static final int KEPT = 6;

    /** The most containers of each queue, and under Capacity those of one user and of all masters in "small". */
    private static final Map<String, Integer> MAXIMUMS = Map.of("small", 24, "medium", 48, "large", NODES * ROOM);

    private static final int OF_ONE_USER = 13;
    private static final int OF_MASTERS = 3;
    private static final int RUNNING_IN_MEDIUM = 3;

    private record Job(TestApplication application, String user, String queue) {}

    private final List<Job> jobs = new ArrayList<>();
    private final Set<Job> registered = new LinkedHashSet<>();
    private final Map<Grant, Job> running = new LinkedHashMap<>();
    private final List<TestNode> absent = new ArrayList<>();
    private TestCluster cluster;
    private Random random;
    private boolean isCapacity;
    private int earlyGrants;
    private int earlyMasters;

    private List<TestNode> startUnder(String scheduler) throws IOException {
        isCapacity = scheduler.equals("capacity");
        writeQueues(
                "root.queues=small,medium,large",
                "root.small.capacity=12.5",
                "root.small.maximum-capacity=25",
                "root.small.maximum-am-resource-percent=0.125",
                "root.medium.capacity=37.5",
                "root.medium.maximum-capacity=50",
                "root.medium.user-limit-factor=-1",
                "root.medium.max-parallel-apps=" + RUNNING_IN_MEDIUM,
                "root.large.capacity=50",
                "root.large.user-limit-factor=-1",
                "maximum-am-resource-percent=0.5");
        Files.writeString(conf.resolve("fair-scheduler.xml"), """
                <allocations>
                  <defaultFairSharePreemptionTimeout>0</defaultFairSharePreemptionTimeout>
                  <queue name="small"><maxResources>25%%</maxResources></queue>
                  <queue name="medium"><maxResources>50%%</maxResources><maxRunningApps>%d</maxRunningApps></queue>
                  <queue name="large"/>
                </allocations>
                """.formatted(RUNNING_IN_MEDIUM));
        cluster = start(Map.of(
                        "yarn.resourcemanager.scheduler.monitor.enable", "true",
                        "yarn.resourcemanager.monitor.capacity.preemption.monitoring_interval", "1000",
                        "yarn.scheduler.fair.preemption", "true",
                        "yarn.scheduler.fair.preemption.cluster-utilization-threshold", "0"))
                .use(scheduler(scheduler));
        return cluster.addNodes(NODES, gigabytes(ROOM, ROOM));
    }

    @ParameterizedTest
    @ValueSource(strings = {"capacity", "fair"})
    void noGrantBreaksALimitAndNothingIsPreempted(String scheduler) throws IOException {
        for (int seed = 0; seed < 20; seed++) {
            random = new Random(seed);
            Stream.of(jobs, registered, running.keySet()).forEach(Collection::clear);
            List<TestNode> nodes = startUnder(scheduler);
            for (int step = 0; step < 30; step++) {
                act();
            }
            cluster.restart();
            registered.clear();
            absent.addAll(nodes);
            while (!absent.isEmpty()) {
                // Within the wait of 10 s.
                cluster.elapse(Duration.ofMillis(random.nextInt(800)));
                for (int step = 0; step < 3; step++) {
                    act();
                }
                absent.remove(random.nextInt(absent.size())).register();
            }
            act();
            assertThat(cluster.kernel().policies().current().failures()).isEmpty();
        }
        assertThat(earlyGrants).isGreaterThan(100);
        assertThat(earlyMasters).isPositive();
    }

    private void act() {
        int dice = random.nextInt(10);
        if (dice < 3) {
            String user = "user" + random.nextInt(2);
            String queue = List.of("small", "medium", "large").get(random.nextInt(3));
            jobs.add(new Job(cluster.submit(user, queue, ONE), user, queue));
        } else if (dice < 6) {
            registered.stream()
                    .filter(job -> random.nextInt(3) == 0)
                    .forEach(job -> job.application.ask(ONE, 1 + random.nextInt(10)));
        } else if (dice < 8) {
            for (Grant grant : List.copyOf(running.keySet())) {
                if (!grant.isMaster() && random.nextInt(4) == 0) {
                    running.remove(grant);
                    cluster.nodeOf(grant).exit(grant.id(), 0);
                }
            }
        }
        cluster.settle();
        jobs.forEach(this::follow);
    }

    private void follow(Job job) {
        Optional<Grant> master = job.application.attempt().master();
        if (master.isPresent() && !running.containsKey(master.get())) {
            started(master.get(), job);
            job.application.startMaster();
            registered.add(job);
        } else if (master.isPresent() && !registered.contains(job) && random.nextBoolean()) {
            job.application.register();
            registered.add(job);
        }
        if (registered.contains(job)) {
            Allocation news = job.application.heartbeat();
            if (!absent.isEmpty()) {
                assertThat(news.warned()).isEmpty();
                assertThat(news.completed()).allMatch(completion -> completion.exitStatus() == 0);
            }
            for (Grant grant : news.granted()) {
                started(grant, job);
                cluster.nodeOf(grant).start(grant);
            }
        }
    }

    private void started(Grant grant, Job job) {
        running.put(grant, job);
        if (!absent.isEmpty()) {
            earlyGrants++;
            earlyMasters += grant.isMaster() ? 1 : 0;
        }
        List<Grant> inQueue = running.keySet().stream()
                .filter(other -> running.get(other).queue.equals(job.queue))
                .toList();
        long masters = inQueue.stream().filter(Grant::isMaster).count();
        assertThat(inQueue).hasSizeLessThanOrEqualTo(MAXIMUMS.get(job.queue));
        if (job.queue.equals("medium")) {
            assertThat(masters).isLessThanOrEqualTo(RUNNING_IN_MEDIUM);
        }
        if (job.queue.equals("small") && isCapacity) {
            assertThat(masters).isLessThanOrEqualTo(OF_MASTERS);
            assertThat(inQueue)
                    .filteredOn(other -> running.get(other).user.equals(job.user))
                    .hasSizeLessThanOrEqualTo(OF_ONE_USER);
        }
    }

    @ParameterizedTest
    @ValueSource(ints = {1, 2, 3, 4, 5})
    void aMasterThatInheritsContainersIsNotGrantedThemAgain(int seed) throws IOException {
        List<TestNode> nodes = new ArrayList<>(startUnder("capacity"));
        TestApplication application = cluster.submit(
                "ann", "large", List.of(AskRow.anywhere(0, ONE, 1)), new Submission.Retries(2, Optional.empty(), true));
        cluster.settle();
        application.startMaster();
        application.ask(ONE, KEPT);
        cluster.settle();
        application.containers().forEach(grant -> cluster.nodeOf(grant).start(grant));
        application.exitMaster(1);
        cluster.settle();
        application.startMaster();

        cluster.restart();
        int held = application.register().inherited().size();
        Collections.shuffle(nodes, new Random(seed));
        for (TestNode node : nodes) {
            node.register();
            held += application.heartbeat().inherited().size();
            application.ask(AskRow.anywhere(1, ONE, KEPT - held));
            cluster.settle();
            assertThat(application.heartbeat().granted()).isEmpty();
        }
        assertThat(held).isEqualTo(KEPT);
    }

    @Test
    void aQueueThatIsHeldBackKeepsItsRoom() throws IOException {
        List<TestNode> nodes = startUnder("capacity");
        TestApplication limited = cluster.submit("ann", "small");
        TestApplication unlimited = cluster.submit("bob", "large");
        cluster.restart();
        Stream.of(limited, unlimited).forEach(TestApplication::register);
        limited.ask(ONE, 12);
        unlimited.ask(ONE, ENDLESS);
        nodes.subList(0, NODES / 2).forEach(TestNode::register);
        cluster.elapse(Duration.ofSeconds(5));
        assertThat(limited.containers()).isEmpty();
        assertThat(unlimited.containers()).hasSize(NODES * ROOM / 4);

        nodes.subList(NODES / 2, NODES).forEach(TestNode::register);
        cluster.settle();
        assertThat(limited.containers()).hasSize(12);
    }

    @Test
    void aConstraintWaitsForTheTagsOnEveryNode() throws IOException {
        List<TestNode> nodes = startUnder("capacity");
        cluster.use(new SchedulerPlacementPlugin());
        TestApplication application = cluster.submit("ann", "large");
        cluster.restart();
        application.register();
        application.ask(AskRow.request(1, ONE, 1, Set.of("db"), Constraint.none()));
        nodes.subList(1, NODES).forEach(TestNode::register);
        cluster.elapse(Duration.ofSeconds(5));
        assertThat(application.containers()).isEmpty();
        nodes.get(0).register();
        cluster.settle();
        assertThat(application.containers()).hasSize(1);
    }

    @Test
    void nothingIsPreemptedUntilTheWaitIsOver() throws IOException {
        List<TestNode> nodes = startUnder("fair");
        TestApplication greedy = cluster.submit("ann", "medium").ask(ONE, 48);
        TestApplication filler = cluster.submit("ann", "small").ask(ONE, 24);
        TestApplication starved = cluster.submit("bob", "large");
        cluster.settle();
        Stream.of(greedy, filler)
                .flatMap(each -> each.containers().stream())
                .forEach(grant -> cluster.nodeOf(grant).start(grant));
        cluster.restart();
        Stream.of(greedy, filler, starved).forEach(TestApplication::register);
        starved.ask(gigabytes(4, 1), 10);
        nodes.subList(1, NODES).forEach(TestNode::register);
        cluster.elapse(Duration.ofMillis(9999));
        assertThat(greedy.heartbeat().warned()).isEmpty();
        cluster.elapse(Duration.ofSeconds(5));
        assertThat(greedy.heartbeat().warned()).isNotEmpty();
    }
}
