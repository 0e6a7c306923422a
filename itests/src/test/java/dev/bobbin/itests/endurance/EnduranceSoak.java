package dev.bobbin.itests.endurance;

import static dev.bobbin.itests.rig.Patience.await;
import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assertions.assertAll;

import dev.bobbin.itests.rig.Admin;
import dev.bobbin.itests.rig.Cluster;
import dev.bobbin.itests.rig.Disk;
import dev.bobbin.itests.rig.Footprint;
import dev.bobbin.itests.rig.Patience;
import dev.bobbin.itests.rig.Program;
import dev.bobbin.itests.rig.Rig;
import dev.bobbin.itests.rig.UnmanagedMaster;
import dev.bobbin.itests.rig.Workspace;
import dev.bobbin.itests.rig.ZooKeeperServer;
import dev.bobbin.itests.traffic.Plan;
import dev.bobbin.itests.traffic.Submitter;
import dev.bobbin.itests.traffic.Traffic;
import java.io.IOException;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.TimeoutException;
import java.util.stream.IntStream;
import org.apache.hadoop.yarn.exceptions.YarnException;
import org.apache.hadoop.yarn.proto.YarnProtos.ApplicationIdProto;
import org.apache.hadoop.yarn.proto.YarnProtos.YarnApplicationStateProto;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.ExtendWith;

/**
 * A pair of ResourceManagers under simulated traffic, through swaps, upgrades and kills in a seeded order. In the first part
 * any daemon is killed. In the second the active one is spared, so that a leak can show. Nothing is judged by its speed.
 */
@ExtendWith(Rig.class)
class EnduranceSoak {
    private static final Duration LENGTH = Duration.ofMinutes(Integer.getInteger("minutes", 60));
    private static final long SEED = Long.getLong("seed", 7);
    private static final Duration BETWEEN_STEPS = Duration.ofSeconds(2);

    /** A kill comes every so many steps. A start costs seconds of CPU. */
    private static final int STEPS_FOR_A_KILL = 12;

    private static final int SAMPLES = (int) Math.max(HeapTrend.LEAST_SAMPLES, LENGTH.toMinutes());
    private static final int PARKED = 5;
    private static final Plan PLAN = Plan.ofNodes(100)
            .withHeartbeat(Duration.ZERO)
            .withMasters(12, 4, 6)
            .withSizes(150)
            // Somewhat more than fits.
            .withContainers(5500, Duration.ofSeconds(4))
            .with(Plan.Trait.RECOVERING);

    private final Random random = new Random(SEED);
    private final ExecutorService worker = Executors.newSingleThreadExecutor();

    /** Acknowledged applications whose masters never come, oldest first. */
    private final Deque<ApplicationIdProto> parked = new ArrayDeque<>();

    private Traffic traffic;
    private Disturbances disturbances;
    private UnmanagedMaster resident;
    private long grants;

    @Test
    void nothingIsLostOrGrantedTwiceAndTheHeapStaysFlat() throws Exception {
        Cluster cluster = startCluster();
        disturbances = new Disturbances(cluster, random);
        disturbances.upgrade();
        resident = new UnmanagedMaster(cluster);
        List<ProcessHandle> processes = fillRealNodes();
        int port = cluster.aimedAt(0).request("/").build().uri().getPort() - 4;
        try (Traffic opened = new Traffic(PLAN, List.of(port, port + 5), SEED)) {
            traffic = opened;
            patiently("the traffic's start", traffic::start);

            List<Runnable> kills = List.of(
                    disturbances::killActive,
                    disturbances::killNode,
                    disturbances::killActive,
                    disturbances::killStandby);
            int step = 0;
            for (Instant end = Instant.now().plus(LENGTH.multipliedBy(2).dividedBy(5));
                    step < 2 || Instant.now().isBefore(end);
                    step++) {
                step(step, kills);
            }

            step = 0;
            Program spared = disturbances.active();
            List<Footprint> samples = new ArrayList<>();
            while (samples.size() < SAMPLES) {
                Instant end = Instant.now().plus(LENGTH.multipliedBy(3).dividedBy(5L * SAMPLES));
                do {
                    step(step++, List.of(disturbances::killNode, disturbances::killStandby));
                } while (Instant.now().isBefore(end));
                samples.add(Footprint.of(spared));
                System.out.printf(
                        "%d grants, %s, %s%n", grants, disturbances.counts(), samples.get(samples.size() - 1));
            }

            patiently("the end of every container", () -> traffic.inParallel(PLAN.masters(), traffic::replaceMaster));
            assertAll(
                    () -> assertThat(disturbances.active())
                            .as("the ResourceManager that was spared")
                            .isSameAs(spared),
                    () -> disturbances.assertMostWereTaken("swaps"),
                    () -> disturbances.assertMostWereTaken("upgrades"),
                    () -> assertThat(disturbances.counts()).containsKeys("failovers", "kills of a node"),
                    () -> assertThat(processes)
                            .as("the containers on real nodes")
                            .allMatch(Program::isRunning),
                    () -> assertThat(errorsOf(spared)).isEmpty(),
                    () -> HeapTrend.assertFlat(samples));
        } finally {
            worker.shutdownNow();
        }
    }

    /** A rollback is none, since the policies are chosen at random and some do not suit the load. */
    private static List<String> errorsOf(Program daemon) {
        return daemon.stderr()
                .lines()
                .filter(line -> line.contains(" ERROR ") && !line.contains(" did harm on probation"))
                .toList();
    }

    private static Cluster startCluster() throws Exception {
        Cluster cluster = Cluster.ofPair(
                ZooKeeperServer.start(),
                Map.of(
                        // So that a busy machine causes no failover.
                        "hadoop.zk.timeout-ms", "30000",
                        "yarn.resourcemanager.nodemanagers.heartbeat-interval-ms", "1000",
                        "yarn.scheduler.minimum-allocation-mb", "8",
                        // From the start, or a rollback would bring back a calculator that overcommits vcores.
                        "yarn.scheduler.capacity.resource-calculator",
                                "org.apache.hadoop.yarn.util.resource.DominantResourceCalculator",
                        // So that this memory is full before the heap is judged.
                        "yarn.resourcemanager.max-completed-applications", "20"));
        Map<String, String> queues = new HashMap<>();
        List<String> names =
                IntStream.range(0, PLAN.queues()).mapToObj(Plan::queue).toList();
        queues.put("yarn.scheduler.capacity.root.queues", String.join(",", names));
        for (String name : names) {
            queues.put("yarn.scheduler.capacity.root." + name + ".capacity", "1w");
            queues.put("yarn.scheduler.capacity.root." + name + ".user-limit-factor", "-1");
        }
        for (String manager : List.of("rm1", "rm2")) {
            Disk.writeSettings(cluster.conf().resolveSibling(manager + "/capacity-scheduler.xml"), queues);
        }
        new Admin(cluster).refresh();
        return cluster;
    }

    /** With a container each that lasts throughout. Returns their processes. */
    private List<ProcessHandle> fillRealNodes() throws IOException, YarnException {
        List<ProcessHandle> processes = new ArrayList<>();
        for (int node = 0; node < Cluster.NODES; node++) {
            Path file = Disk.write(Workspace.folder("resident").resolve("pid"), "");
            resident.start(
                    resident.obtain(4096),
                    "echo $$ > '" + file + "'; exec sleep "
                            + LENGTH.plusHours(1).toSeconds());
            String pid = await("a container's start").until(() -> Disk.read(file), text -> text.endsWith("\n"));
            processes.add(ProcessHandle.of(Long.parseLong(pid.strip())).orElseThrow());
        }
        return processes;
    }

    /** One disturbance, and then the checks. */
    private void step(int step, List<Runnable> kills) throws Exception {
        if (step % STEPS_FOR_A_KILL == 1) {
            kills.get(step / STEPS_FOR_A_KILL % kills.size()).run();
            System.out.printf("%d grants, %s%n", grants, disturbances.counts());
        } else {
            switch (random.nextInt(6)) {
                case 0 -> disturbances.upgrade();
                case 1 -> replace(random.nextInt(PLAN.masters()));
                default -> disturbances.swap();
            }
        }
        grants += traffic.tally().cut().grants();
        long before = grants;
        traffic.run(BETWEEN_STEPS);
        patiently(
                "more grants",
                () -> traffic.await(() -> (grants += traffic.tally().cut().grants()) > before));
        patiently("the parked applications", this::checkAndPark);
        resident.heartbeat();
        assertThat(resident.ended())
                .as("containers on real nodes that have ended")
                .isEmpty();
    }

    private void replace(int master) throws Exception {
        patiently("the end of every container of master " + master, () -> traffic.replaceMaster(master));
    }

    private void checkAndPark() throws IOException, InterruptedException {
        try (Submitter submitter = traffic.submitter(Plan.user(0))) {
            for (ApplicationIdProto application : parked) {
                assertThat(submitter.report(application).getYarnApplicationState())
                        .as("%s", application)
                        .isEqualTo(YarnApplicationStateProto.ACCEPTED);
            }
            if (parked.size() == PARKED) {
                submitter.kill(parked.remove());
            }
            parked.add(submitter.submit(Plan.queue(random.nextInt(PLAN.queues())), true));
        }
    }

    private interface Work {
        void perform() throws Exception;
    }

    private void patiently(String what, Work work) throws Exception {
        try {
            worker.submit(() -> {
                        work.perform();
                        return null;
                    })
                    .get(Patience.LIMIT.toSeconds(), TimeUnit.SECONDS);
        } catch (TimeoutException e) {
            throw new AssertionError("Waited in vain for " + what + ", with seed " + SEED, e);
        }
    }
}
