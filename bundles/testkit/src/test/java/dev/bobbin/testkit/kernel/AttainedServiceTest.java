package dev.bobbin.testkit.kernel;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.entry;
import static org.assertj.core.api.Assertions.within;

import dev.bobbin.api.plugin.Metric;
import dev.bobbin.api.queue.User;
import dev.bobbin.api.resource.Resources;
import dev.bobbin.api.scheduler.Rank;
import dev.bobbin.api.scheduler.Scheduler;
import dev.bobbin.api.view.AccountView;
import dev.bobbin.api.view.ApplicationView;
import dev.bobbin.api.view.PartitionView;
import dev.bobbin.api.view.QueueView;
import dev.bobbin.kernel.ledger.ServiceTable;
import dev.bobbin.kernel.policy.PreparedPolicy;
import dev.bobbin.kernel.policy.Rehearsal;
import dev.bobbin.kernel.policy.Snapshot;
import dev.bobbin.testkit.TestApplication;
import dev.bobbin.testkit.TestCluster;
import dev.bobbin.testkit.TestNode;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Random;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class AttainedServiceTest {
    private static final Resources ONE = Resources.of(1024, 1);
    private static final int HALF_LIFE = 100;
    private static final Map<String, Double> QUEUES = Map.of("root.a", 1.0, "root.b", 1.0);

    /** Notes the vcore-seconds of every account whenever its metrics are asked for. */
    private static class Reader extends Plan {
        final Map<String, Long> attained = new HashMap<>();
        final Map<String, Long> decayed = new HashMap<>();

        Reader(Map<String, Double> queues) {
            super(queues);
        }

        @Override
        public List<Metric> metrics(List<? extends PartitionView> partitions) {
            attained.clear();
            decayed.clear();
            note("root", partitions.get(0).root());
            for (QueueView leaf : partitions.get(0).leaves()) {
                note(leaf.path(), leaf);
                leaf.users().forEach(user -> note(leaf.path() + " " + user.name(), user));
                leaf.applications().forEach(each -> note(each.id().toString(), each));
            }
            return List.of();
        }

        private void note(String name, AccountView account) {
            attained.put(name, account.attainedService().vcores());
            decayed.put(name, account.decayedService().vcores());
        }
    }

    private Reader reader = new Reader(QUEUES);
    private TestCluster cluster;
    private TestNode node;

    @BeforeEach
    void start(@TempDir Path conf) {
        cluster = TestCluster.in(
                        conf,
                        Map.of(
                                "bobbin.scheduler.half-life", HALF_LIFE + "s",
                                "yarn.nm.liveness-monitor.expiry-interval-ms", "99999999",
                                "yarn.am.liveness-monitor.expiry-interval-ms", "99999999"))
                .use("reader", reader);
        node = cluster.addNode(ONE.scale(200));
    }

    private TestApplication run(String user, String queue, int containers) {
        TestApplication application = cluster.submit(user, queue).ask(ONE, containers);
        cluster.settle();
        application.containers().forEach(node::start);
        return application;
    }

    private Map<String, Long> after(int seconds) {
        cluster.elapse(Duration.ofSeconds(seconds)).metrics();
        return reader.attained;
    }

    @Test
    void everyAccountAgreesWithASumOverEachSecondThroughSwapsMovesAndEnds() {
        Random random = new Random(7);
        Map<String, Double> attained = new HashMap<>();
        Map<String, Double> decayed = new HashMap<>();
        List<TestApplication> live = new ArrayList<>();
        double remainder = Math.pow(0.5, 1.0 / HALF_LIFE);
        for (int second = 0; second < 600; second++) {
            String queue = random.nextBoolean() ? "root.a" : "root.b";
            int roll = live.isEmpty() ? 0 : random.nextInt(12);
            TestApplication any = live.isEmpty() ? null : live.get(random.nextInt(live.size()));
            if (roll == 0 && live.size() < 15) {
                live.add(run("user" + random.nextInt(3), queue, 1 + random.nextInt(9)));
            } else if (any != null && roll == 1) {
                any.complete(Math.min(1, any.containers().size()));
            } else if (any != null && roll == 2 && random.nextBoolean()) {
                cluster.kernel().clients().kill(any.id(), "");
                live.remove(any);
            } else if (any != null && roll == 3) {
                cluster.kernel()
                        .clients()
                        .move(any.id(), queue, User.named(any.report().user()));
            } else if (roll == 4) {
                reader = new Reader(QUEUES);
                cluster.use("reader", reader);
            }
            decayed.replaceAll((name, sum) -> sum * remainder);
            for (TestApplication each : live) {
                String leaf = each.report().queue();
                double held = each.containers().size();
                for (String name : List.of(
                        "root",
                        leaf,
                        leaf + " " + each.report().user(),
                        each.id().toString())) {
                    attained.merge(name, held, Double::sum);
                    decayed.merge(name, held * Math.sqrt(remainder), Double::sum);
                }
            }
            after(1).forEach((name, sum) ->
                    assertThat((double) sum).as(name).isEqualTo(attained.getOrDefault(name, 0.0)));
            reader.decayed.forEach((name, sum) ->
                    assertThat((double) sum).as(name).isCloseTo(decayed.getOrDefault(name, 0.0), within(0.6)));
        }
        assertThat(reader.attained.get("root")).isGreaterThan(1000);
    }

    @Test
    void aRestartLosesNothingOfWhatRunsAndCountsNothingTwice() {
        TestApplication application = run("alice", "a", 10);
        after(100);
        application.complete(6);
        after(70);
        cluster.stall(Duration.ofSeconds(30)).restart().elapse(Duration.ofSeconds(5));
        node.register();

        long expected = 10 * 100 + 4 * 110;
        assertThat(after(5))
                .contains(
                        entry("root.a", expected),
                        entry("root.a alice", expected),
                        entry(application.id().toString(), expected));
        double meanLife = HALF_LIFE / Math.log(2);
        double decayed = meanLife * (4 * (1 - Math.pow(0.5, 2.1)) + 6 * 0.5 * Math.pow(0.5, 1.1));
        assertThat((double) reader.decayed.get("root.a")).isCloseTo(decayed, within(1.0));
    }

    @Test
    void aUserWithoutApplicationsIsRememberedAndHalvesAcrossARestart() {
        TestApplication first = run("alice", "a", 100);
        after(10);
        long decayed = reader.decayed.get("root.a alice");
        first.finish();
        cluster.shutDown().stall(Duration.ofSeconds(HALF_LIFE)).restart();
        cluster.submit("alice", "a").ask(ONE, 1);

        assertThat(after(0)).containsEntry("root.a alice", 1000L);
        assertThat(reader.decayed.get("root.a alice")).isCloseTo(decayed / 2, within(1L));
    }

    @Test
    void aRehearsalStartsFromTheServiceOfTheCluster() {
        run("alice", "a", 10);
        after(50);
        Reader rehearsed = new Reader(QUEUES);
        Rehearsal rehearsal = Snapshot.from(cluster.kernel().beginSnapshot()).rehearse();
        rehearsal.adopt(new PreparedPolicy.OfScheduler("reader", rehearsed, Optional.empty()));
        rehearsal.run(Duration.ofSeconds(10));

        assertThat(rehearsed.attained).isEqualTo(after(10)).containsEntry("root.a alice", 600L);
    }

    @Test
    void theUserWhoHasHadNoApplicationForLongestIsForgotten() {
        for (int user = 0; user < ServiceTable.MAX_IDLE + 200; user += 200) {
            List<TestApplication> batch = IntStream.range(user, user + 200)
                    .mapToObj(each -> cluster.submit("user" + each, "a").ask(ONE, 1))
                    .toList();
            cluster.elapse(Duration.ofSeconds(1));
            batch.forEach(TestApplication::finish);
        }
        cluster.submit("user0", "a").ask(ONE, 1);
        cluster.submit("user300", "a").ask(ONE, 1);

        assertThat(after(0))
                .contains(
                        entry("root.a user0", 0L),
                        entry("root.a user300", 1L),
                        entry("root.a", ServiceTable.MAX_IDLE + 200L));
    }

    @Test
    void aRankIsAskedForAgainWhenItGoesStaleAndNotBefore() {
        long turn = cluster.now() + 5000;
        List<String> asked = new ArrayList<>();
        cluster.use("turning", new Scheduler() {
            @Override
            public Rank rank(QueueView queue) {
                return Rank.of(
                        queue.path().equals("root.a") == (queue.partition().now() < turn) ? 0 : 1);
            }

            @Override
            public long rankStaleAt(QueueView queue) {
                return queue.partition().now() < turn ? turn : Rank.NEVER_STALE;
            }

            @Override
            public Rank rank(ApplicationView application) {
                asked.add(application.user().name());
                return Rank.of(application.queue().partition().now() < turn ? 0 : -application.arrival());
            }

            @Override
            public long rankStaleAt(ApplicationView application) {
                return rankStaleAt(application.queue());
            }
        });
        TestApplication full = run("full", "a", 200);
        List<TestApplication> waiting = Stream.of("a", "b", "b")
                .map(queue -> cluster.submit("waiter", queue).ask(ONE, 1))
                .toList();
        after(4);
        assertThat(asked).filteredOn("waiter"::equals).hasSize(3);

        after(4);
        assertThat(asked).filteredOn("waiter"::equals).hasSize(6);
        full.complete(1);
        cluster.settle();
        assertThat(waiting).extracting(each -> each.containers().size()).containsExactly(0, 0, 1);
    }
}
