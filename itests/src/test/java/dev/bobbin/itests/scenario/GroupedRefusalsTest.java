package dev.bobbin.itests.scenario;

import static org.assertj.core.api.Assertions.assertThat;

import dev.bobbin.api.resource.Resources;
import dev.bobbin.cluster.protocol.ContainerListener;
import dev.bobbin.cluster.report.ApplicationReport;
import dev.bobbin.cluster.report.AttemptReport;
import dev.bobbin.kernel.protocol.AskRow;
import dev.bobbin.kernel.protocol.Completion;
import dev.bobbin.kernel.protocol.Grant;
import dev.bobbin.testkit.TestApplication;
import dev.bobbin.testkit.TestCluster;
import java.io.IOException;
import java.nio.file.Files;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Random;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Asks that are refused by their kind are granted as they would be if each were tried. */
class GroupedRefusalsTest extends Scenario {
    private static final int SEEDS = Integer.getInteger("seeds", 12);
    private static final int EVENTS = 250;
    private static final Map<String, String> SITE = Map.of("yarn.cluster.max-application-priority", "2");

    /** A group waits for the event that lifts its last refusal, so where both sorts of limit bind, an ask may be tried at another. */
    @ParameterizedTest
    @ValueSource(strings = {"capacity", "fair"})
    void theSameContainersAreGrantedInTheSameOrder(String scheduler) throws IOException {
        long askedSingly = 0;
        long askedByKind = 0;
        for (int seed = 0; seed < SEEDS; seed++) {
            configure(new Random(seed), seed % 2 == 0, seed % 2 != 0);
            WatchedRules singly = new WatchedRules(scheduler(scheduler), conf, Map.of("limitsByKind", false));
            WatchedRules byKind = new WatchedRules(scheduler(scheduler), conf);

            assertThat(grants(byKind, seed)).as("seed %d", seed).isNotEmpty().isEqualTo(grants(singly, seed));
            askedSingly += singly.calls("limit");
            askedByKind += byKind.calls("limit");
        }
        assertThat(askedByKind).isLessThan(askedSingly * 3 / 4);
    }

    @ParameterizedTest
    @ValueSource(strings = {"capacity", "fair", "fifo", "ceei", "decay", "least-attained"})
    void underAllLimitsTogetherNoAskStaysRefusedWithoutCause(String scheduler) throws IOException {
        for (int seed = 0; seed < SEEDS / 4; seed++) {
            configure(new Random(seed), true, true);
            boolean isFair = scheduler.equals("fair");
            WatchedRules rules = new WatchedRules(scheduler(isFair ? "fair" : "capacity"), conf);
            TestCluster cluster = start(SITE).use("watched", rules.scheduler());
            if (!isFair && !scheduler.equals("capacity")) {
                cluster.use(scheduler(scheduler));
            }
            play(cluster, seed, () -> {
                // A user's limit may rise with what a review grants, and is then looked at in the next.
                cluster.elapse(Duration.ofSeconds(3));
                assertThat(rules.refusedWithoutCause()).isEmpty();
            });
        }
    }

    private void configure(Random random, boolean limitsApplications, boolean limitsAmounts) throws IOException {
        int running = limitsApplications ? 3 + random.nextInt(30) : ENDLESS;
        int runningOfUser = limitsApplications ? 2 + random.nextInt(12) : ENDLESS;
        double masters = limitsAmounts ? 0.1 * (1 + random.nextInt(4)) : 1;
        writeQueues(
                "root.queues=a,b",
                "root.a.capacity=70",
                "root.a.minimum-user-limit-percent=" + (limitsAmounts ? 10 * (1 + random.nextInt(5)) : 100),
                "root.a.user-limit-factor=" + (limitsAmounts ? 0.5 * (1 + random.nextInt(3)) : -1),
                "root.a.ordering-policy=" + (random.nextBoolean() ? "fair" : "fifo"),
                "root.a.max-parallel-apps=" + running,
                "root.b.capacity=30",
                "root.b.user-limit-factor=-1",
                "root.b.maximum-capacity=50",
                "user.max-parallel-apps=" + runningOfUser,
                "maximum-am-resource-percent=" + masters);
        Files.writeString(conf.resolve("fair-scheduler.xml"), """
                <allocations>
                  <queue name="a"><maxRunningApps>%d</maxRunningApps><maxAMShare>%s</maxAMShare></queue>
                  <queue name="b"><schedulingPolicy>fifo</schedulingPolicy><maxResources>50%%</maxResources></queue>
                  <userMaxAppsDefault>%d</userMaxAppsDefault>
                </allocations>
                """.formatted(
                        running, limitsAmounts ? masters : -1, runningOfUser));
    }

    private List<String> grants(WatchedRules rules, int seed) {
        TestCluster cluster = start(SITE).use("watched", rules.scheduler());
        List<String> grants = new ArrayList<>();
        cluster.kernel().listen(new ContainerListener() {
            @Override
            public void containerGranted(Grant grant) {
                grants.add(cluster.now() + " " + grant.id() + " " + grant.node() + " " + grant.size());
            }

            @Override
            public void containerEnded(Grant grant, Completion completion) {}
        });
        play(cluster, seed, cluster::settle);
        return grants;
    }

    /** Has a check made after every fifty events. */
    private static void play(TestCluster cluster, int seed, Runnable check) {
        Random random = new Random(seed);
        cluster.addNodes(4, gigabytes(16, 16));
        List<TestApplication> applications = new ArrayList<>();
        for (int event = 0; event < EVENTS; event++) {
            if (applications.isEmpty() || random.nextInt(4) == 0) {
                submit(cluster, random, applications);
            } else {
                drive(cluster, random, applications);
            }
            cluster.stall(Duration.ofMillis(100)).kernel().advance();
            if (event % 50 == 49) {
                check.run();
            }
        }
        assertThat(cluster.kernel().policies().current().failures()).isEmpty();
    }

    private static void submit(TestCluster cluster, Random random, List<TestApplication> applications) {
        String user = "user" + random.nextInt(1 + random.nextInt(5));
        String queue = random.nextInt(4) == 0 ? "b" : "a";
        for (int copies = 1 + random.nextInt(6); copies > 0; copies--) {
            applications.add(
                    random.nextBoolean()
                            ? cluster.submit(user, queue, size(random))
                            : cluster.submit(user, queue).ask(size(random), 1 + random.nextInt(6)));
        }
    }

    private static Resources size(Random random) {
        return gigabytes(1 + random.nextInt(2), 1);
    }

    /** The older applications, which are those that run, get most of the events. */
    private static void drive(TestCluster cluster, Random random, List<TestApplication> applications) {
        TestApplication application = applications.get((int) (Math.pow(random.nextDouble(), 3) * applications.size()));
        int dice = random.nextInt(10);
        if (dice == 0) {
            applications.remove(application);
            cluster.kernel().clients().kill(application.id(), "scripted");
        } else if (dice == 1) {
            cluster.kernel().clients().prioritise(application.id(), random.nextInt(3));
        } else if (application.attempt().state() == AttemptReport.State.ALLOCATED) {
            application.startMaster();
        } else if (application.report().state() == ApplicationReport.State.RUNNING) {
            if (dice < 5) {
                application.ask(AskRow.anywhere(random.nextInt(2), size(random), random.nextInt(8)));
            } else {
                application.containers().stream().limit(dice - 4).forEach(application::release);
            }
        }
    }
}
