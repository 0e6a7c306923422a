package dev.bobbin.itests.scenario;

import static org.assertj.core.api.Assertions.assertThat;

import dev.bobbin.api.cluster.AttemptId;
import dev.bobbin.api.cluster.ContainerId;
import dev.bobbin.api.cluster.ExitStatus;
import dev.bobbin.api.placement.Constraint;
import dev.bobbin.api.resource.Resources;
import dev.bobbin.cluster.protocol.Allocation;
import dev.bobbin.cluster.protocol.MasterUpdate;
import dev.bobbin.config.SiteFiles;
import dev.bobbin.kernel.protocol.AskRow;
import dev.bobbin.kernel.protocol.Grant;
import dev.bobbin.testkit.TestApplication;
import dev.bobbin.testkit.TestCluster;
import dev.bobbin.testkit.TestNode;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.Set;

/**
 * A seeded cluster under a load that comes in bursts, and loses nodes. Its jobs differ in size and length, and some want hosts,
 * constraints or gangs. Capacity, Fair and {@code least-attained} are set to preempt.
 */
final class BurstyCluster {
    private static final List<String> LEAVES = List.of("root.a", "root.b", "root.c.x", "root.c.y");
    private static final int MOST_JOBS = 16;
    private static final int MOST_TURNS = 200;

    private enum Kind {
        PLAIN,
        LOCAL,
        SPREAD,
        GANG
    }

    private record Task(Grant grant, long endsAt) {}

    final TestCluster cluster;
    private final long seed;
    private final Random random;
    private final boolean takesRequests;
    private final List<TestNode> nodes = new ArrayList<>();
    private final Map<TestNode, Long> lostUntil = new LinkedHashMap<>();
    private final List<Job> jobs = new ArrayList<>();

    BurstyCluster(Path conf, long seed, boolean takesRequests) throws IOException {
        // Neighbouring seeds would otherwise begin alike.
        random = new Random(new Random(seed).nextLong());
        this.seed = seed;
        this.takesRequests = takesRequests;
        configure(conf);
        cluster = TestCluster.in(conf);
        for (int node = 5 + random.nextInt(6); node > 0; node--) {
            nodes.add(cluster.addNode(
                    "/r" + node % 2, "", Resources.of(8192L << random.nextInt(2), 8 + random.nextInt(9))));
        }
    }

    private void configure(Path conf) throws IOException {
        String preemption = "yarn.resourcemanager.monitor.capacity.preemption.";
        Map<String, String> site = new HashMap<>(Map.of(
                "yarn.scheduler.maximum-allocation-vcores",
                "8",
                "yarn.resourcemanager.scheduler.monitor.enable",
                "true",
                preemption + "max_wait_before_kill",
                pick("0", "2000", "15000"),
                preemption + "total_preemption_per_round",
                pick("0.1", "1"),
                preemption + "natural_termination_factor",
                pick("0.2", "1"),
                "yarn.scheduler.fair.preemption",
                "true",
                "yarn.scheduler.fair.waitTimeBeforeKill",
                pick("1000", "15000"),
                "bobbin.plugin.least-attained.preempt-percent",
                "30",
                "bobbin.plugin.least-attained.preempt-grace",
                "2s",
                "bobbin.plugin.least-attained.thresholds",
                "1m,5m"));
        site.put(Scenario.PREFIX + "root.queues", "a,b,c");
        site.put(Scenario.PREFIX + "root.c.queues", "x,y");
        List<Object> fair = new ArrayList<>(List.of(1 + random.nextInt(20), pick("0.5", "1"), pick("fair", "drf")));
        for (String queue : List.of("root.a", "root.b", "root.c", "root.c.x", "root.c.y")) {
            int weight = 1 + random.nextInt(4);
            site.put(Scenario.PREFIX + queue + ".capacity", weight + "w");
            fair.add(weight);
        }
        for (String leaf : LEAVES) {
            site.put(Scenario.PREFIX + leaf + ".user-limit-factor", pick("-1", "-1", "2"));
            site.put(Scenario.PREFIX + leaf + ".ordering-policy", pick("fifo", "fair"));
        }
        site.put(Scenario.PREFIX + "root.c.maximum-capacity", pick("100", "70"));
        SiteFiles.write(conf.resolve("yarn-site.xml"), site);
        fair.add(pick("0", "8192"));
        Files.writeString(conf.resolve("fair-scheduler.xml"), """
                <allocations>
                  <defaultFairSharePreemptionTimeout>%s</defaultFairSharePreemptionTimeout>
                  <defaultFairSharePreemptionThreshold>%s</defaultFairSharePreemptionThreshold>
                  <defaultMinSharePreemptionTimeout>5</defaultMinSharePreemptionTimeout>
                  <defaultQueueSchedulingPolicy>%s</defaultQueueSchedulingPolicy>
                  <queue name="a"><weight>%s</weight></queue>
                  <queue name="b"><weight>%s</weight></queue>
                  <queue name="c"><weight>%s</weight>
                    <queue name="x"><weight>%s</weight></queue>
                    <queue name="y"><weight>%s</weight><minResources>%s mb, 0 vcores</minResources></queue>
                  </queue>
                </allocations>
                """.formatted(fair.toArray()));
    }

    private String pick(String... options) {
        return options[random.nextInt(options.length)];
    }

    /** Has one queue ask for far more than the cluster has. */
    void burst() {
        String queue = LEAVES.get(random.nextInt(LEAVES.size()));
        for (int job = 1 + random.nextInt(3); job > 0; job--) {
            submit(queue, 30 + random.nextInt(120));
        }
    }

    /** One second, in which the kernel's timers fire at their moments. */
    void second() {
        if (random.nextInt(30) == 0) {
            burst();
        } else if (random.nextInt(5) == 0) {
            submit(LEAVES.get(random.nextInt(LEAVES.size())), 1 + random.nextInt(12));
        }
        loseAndRegainNodes();
        jobs.removeIf(Job::heartbeat);
        long end = cluster.now() + 1000;
        for (int turn = 0; cluster.now() < end; turn++) {
            assertThat(turn).as("turns in a second, on seed %d", seed).isLessThan(MOST_TURNS);
            long due = cluster.kernel().advance();
            cluster.stall(Duration.ofMillis(Math.max(0, Math.min(due, end) - cluster.now())));
        }
    }

    private void loseAndRegainNodes() {
        if (random.nextInt(40) == 0 && lostUntil.size() < nodes.size() / 2) {
            TestNode lost = nodes.get(random.nextInt(nodes.size()));
            if (lostUntil.putIfAbsent(lost, cluster.now() + 1000L * (5 + random.nextInt(60))) == null) {
                cluster.kernel().nodes().unregister(lost.spec().id());
            }
        }
        for (TestNode node : List.copyOf(lostUntil.keySet())) {
            if (lostUntil.remove(node, cluster.now())) {
                node.restart();
            }
        }
    }

    private void submit(String queue, int tasks) {
        if (jobs.size() >= MOST_JOBS) {
            // Its owner gives up, so that the mix goes on changing.
            jobs.remove(random.nextInt(jobs.size())).application.finish();
        }
        jobs.add(new Job(queue, tasks));
    }

    /** It asks again for the tasks that it loses. */
    private final class Job {
        final TestApplication application;
        private final AttemptId attempt;
        private final Kind kind;
        private final Resources size;
        private final int longestSeconds;
        private final Map<ContainerId, Task> running = new LinkedHashMap<>();
        private int unfinished;
        private int asks;

        Job(String queue, int tasks) {
            application = cluster.submit("user" + random.nextInt(3), queue);
            attempt = application.attempt().id();
            Kind drawn = random.nextBoolean() ? Kind.PLAIN : Kind.values()[random.nextInt(Kind.values().length)];
            kind = takesRequests || drawn == Kind.LOCAL ? drawn : Kind.PLAIN;
            size = Resources.of(
                    1024L * Integer.parseInt(pick("1", "1", "2", "2", "3", "6")),
                    Integer.parseInt(pick("1", "1", "2", "4")));
            longestSeconds = Integer.parseInt(pick("6", "20", "20", "120"));
            unfinished = kind == Kind.GANG ? Math.min(tasks, 2 + random.nextInt(4)) : tasks;
            send(ask(unfinished));
        }

        private List<AskRow> ask(int count) {
            AskRow row = AskRow.anywhere(++asks, size, count);
            Set<String> tags = Set.of(application.id().toString());
            return switch (kind) {
                case PLAIN -> List.of(row);
                case LOCAL ->
                    List.of(
                            row,
                            row.at(nodes.get(random.nextInt(nodes.size())).host(), count, true),
                            row.at("/r1", count, true));
                case SPREAD ->
                    List.of(AskRow.request(
                            asks,
                            size,
                            count,
                            tags,
                            new Constraint.Cardinality(
                                    Constraint.Scope.NODE, new Constraint.Namespace.All(), tags, 0, 1)));
                case GANG -> List.of(AskRow.request(asks, size, count, Set.of(AskRow.GANG), Constraint.none()));
            };
        }

        private void send(List<AskRow> rows) {
            cluster.kernel().masters().update(attempt, MasterUpdate.of(rows, List.of()));
        }

        /** Returns whether it has finished. */
        boolean heartbeat() {
            send(List.of());
            Allocation news = cluster.kernel().masters().collect(attempt);
            news.granted()
                    .forEach(grant -> running.put(
                            grant.id(), new Task(grant, cluster.now() + 1000L * (2 + random.nextInt(longestSeconds)))));
            long lost = news.completed().stream()
                    .filter(ended -> running.remove(ended.id()) != null)
                    .count();
            if (lost > 0) {
                send(ask((int) lost));
            }
            for (Task task : List.copyOf(running.values())) {
                if (task.endsAt <= cluster.now()) {
                    running.remove(task.grant.id());
                    cluster.nodeOf(task.grant).exit(task.grant.id(), ExitStatus.SUCCESS);
                    unfinished--;
                }
            }
            boolean isOver = unfinished <= 0 || !news.rejected().isEmpty();
            if (isOver) {
                application.finish();
            }
            return isOver;
        }
    }
}
