package dev.bobbin.itests.product;

import static dev.bobbin.itests.rig.Patience.await;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import dev.bobbin.api.plugin.Harm;
import dev.bobbin.itests.jobs.HarmfulScheduler;
import dev.bobbin.itests.jobs.HarmfulScheduler.Bug;
import dev.bobbin.itests.jobs.SchedulerBundles;
import dev.bobbin.itests.rig.Admin;
import dev.bobbin.itests.rig.Cluster;
import dev.bobbin.itests.rig.Disk;
import dev.bobbin.itests.rig.Rig;
import dev.bobbin.itests.rig.Soak;
import dev.bobbin.itests.rig.UnmanagedMaster;
import dev.bobbin.itests.rig.Workspace;
import java.io.IOException;
import java.net.http.HttpResponse;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.FutureTask;
import java.util.concurrent.TimeUnit;
import java.util.stream.Stream;
import org.apache.hadoop.yarn.api.records.ContainerId;
import org.apache.hadoop.yarn.exceptions.YarnException;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.ExtendWith;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

/** Schedulers that break no rule and do harm, on a ResourceManager with default settings whose two queues always want more. */
@ExtendWith(Rig.class)
@Soak
class ProbationIT {
    private static final String ROOT = "yarn.scheduler.capacity.root.";
    private static final Path BUGS = Workspace.folder("bugs");

    /** Of 512 MB each. */
    private static final int SLOTS = 16;

    private static Cluster cluster;
    private static Admin admin;

    @BeforeAll
    static void start() throws Exception {
        cluster = Cluster.localWith(Map.of(HarmfulScheduler.FOLDER, BUGS.toString()));
        admin = new Admin(cluster);
        Disk.writeSettings(
                cluster.conf().resolve("capacity-scheduler.xml"),
                Map.of(
                        ROOT + "queues", "default,b",
                        ROOT + "default.capacity", "50",
                        ROOT + "default.user-limit-factor", "2",
                        ROOT + "b.capacity", "50",
                        ROOT + "b.user-limit-factor", "2"));
        admin.refresh();
        admin.install(SchedulerBundles.of(HarmfulScheduler.class, "1.0.0"));
    }

    @AfterAll
    static void stop() {
        Stream.ofNullable(cluster).forEach(Cluster::close);
    }

    @ParameterizedTest
    @EnumSource(names = "HOLDS_ALL_FOR_LATER", mode = EnumSource.Mode.EXCLUDE)
    void eachIsRefusedOrRolledBackAndRolledBackIfItHidesFromItsRehearsal(Bug bug) throws Exception {
        Path chosen = Disk.write(BUGS.resolve(bug.name()), "");
        Path hides = BUGS.resolve(HarmfulScheduler.ONLY_IN_FORCE);
        try (Demand demand = new Demand()) {
            HttpResponse<String> reply = admin.tryUse("scheduler", "harmful");
            if (reply.statusCode() == 200) {
                awaitRollback(bug.harm());
            } else {
                assertThat(reply.body()).contains("--accept", bug.harm().label());
            }

            Disk.write(hides, "");
            admin.use("scheduler", "harmful");
            awaitRollback(bug.harm());
        } finally {
            Files.delete(chosen);
            Files.deleteIfExists(hides);
        }
    }

    /** The time is the daemon's own, from its history. */
    private static void awaitRollback(Harm harm) throws Exception {
        List<JsonNode> events = await("the rollback")
                .until(
                        ProbationIT::lastTwoEventsOfSchedulers,
                        last -> last.get(1).required("action").asText().equals("rollback"));
        Duration inForce = Duration.ofMillis(events.get(1).required("at").asLong()
                - events.get(0).required("at").asLong());
        String cause = events.get(1).required("cause").asText();
        System.out.println("After " + inForce + ": " + cause);
        assertThat(events.get(0).required("action").asText()).isEqualTo("use");
        assertThat(cause.toLowerCase(Locale.ROOT))
                .contains("did harm on probation", harm.label() + ": it", "on a snapshot, capacity");
        assertThat(inForce).isLessThan(Duration.ofSeconds(30));
        assertThat(admin.scheduler()).isEqualTo("capacity");
        if (harm == Harm.KILLING) {
            assertThat(cause).containsPattern("\\([0-" + SLOTS / 10 + "] killed in all");
        }
    }

    /** Any other policy that is on probation goes back too. */
    private static List<JsonNode> lastTwoEventsOfSchedulers() throws IOException, InterruptedException {
        List<JsonNode> all = admin.list("policies/history").stream()
                .filter(event -> event.required("kind").asText().equals("scheduler"))
                .toList();
        return all.subList(all.size() - 2, all.size());
    }

    @Test
    void anOperatorSeesDeclarationsAndTheProbationAndAcceptsAHarm() throws Exception {
        assertThat(cluster.bobbin("policy use")
                        .args("scheduler", "fifo", "--dry-run")
                        .succeeds()
                        .stdout())
                .contains("The scheduler fifo declares starvation: it serves the oldest");
        assertThat(cluster.bobbin("policy use")
                        .args("scheduler", "fifo", "--accept", "idleness")
                        .succeeds()
                        .stdout())
                .containsPattern("fifo is on probation for \\d+ s more of load. The way back is capacity@");
        cluster.bobbin("policy accept").args("scheduler", "killing").succeeds();

        String shown = cluster.bobbin("policy").succeeds().stdout();
        System.out.println(shown);

        assertThat(shown)
                .contains("Accepted from the scheduler fifo: killing, idleness.", "its budget is 100%", "BEFORE");
        assertThat(cluster.send(cluster.request("/metrics")).body())
                .contains("bobbin_policy_on_probation{kind=\"scheduler\",name=\"fifo\"} 1");
        admin.use("scheduler", "capacity");
    }

    /** A master in each queue, which gives back two containers in each second and never runs out of asks. */
    private static final class Demand implements AutoCloseable {
        private final List<UnmanagedMaster> masters =
                List.of(new UnmanagedMaster(cluster), new UnmanagedMaster(cluster, "b"));
        private final CountDownLatch closed = new CountDownLatch(1);
        private final FutureTask<Void> churn = new FutureTask<>(this::churnUntilClosed);

        Demand() throws IOException, YarnException, InterruptedException {
            for (UnmanagedMaster master : masters) {
                master.ask(512, 2000);
            }
            new Thread(churn, "demand").start();
        }

        private Void churnUntilClosed() throws IOException, YarnException, InterruptedException {
            while (!closed.await(500, TimeUnit.MILLISECONDS)) {
                for (UnmanagedMaster master : masters) {
                    Set<ContainerId> ended = master.ended();
                    master.unclaimed().stream()
                            .filter(held -> !ended.contains(held.getId()))
                            .findFirst()
                            .ifPresent(master::release);
                    master.heartbeat();
                }
            }
            return null;
        }

        @Override
        public void close() throws IOException, YarnException, InterruptedException, ExecutionException {
            closed.countDown();
            churn.get();
            for (UnmanagedMaster master : masters) {
                master.close();
            }
        }
    }
}
