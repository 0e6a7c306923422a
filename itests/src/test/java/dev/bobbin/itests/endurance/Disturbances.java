package dev.bobbin.itests.endurance;

import static dev.bobbin.itests.rig.Patience.await;
import static org.assertj.core.api.Assertions.assertThat;

import dev.bobbin.itests.jobs.HeavyScheduler;
import dev.bobbin.itests.jobs.SchedulerBundles;
import dev.bobbin.itests.rig.Admin;
import dev.bobbin.itests.rig.Cluster;
import dev.bobbin.itests.rig.Program;
import java.io.IOException;
import java.net.http.HttpRequest.BodyPublishers;
import java.net.http.HttpResponse;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.OptionalInt;
import java.util.Random;
import java.util.TreeMap;
import java.util.stream.IntStream;

/** What the soak does to a pair of ResourceManagers and their real nodes. It counts each kind. */
final class Disturbances {
    private static final List<String> SCHEDULERS =
            List.of("capacity", "fair", "fifo", "decay", "least-attained", "backfill", "heavy");
    private static final List<String> RANKERS = List.of("spread", "pack", "least-stranded");

    /** The places of the two among the cluster's daemons. */
    private static final List<Integer> MANAGERS = List.of(0, Cluster.NODES + 1);

    private final Cluster cluster;
    private final Admin admin;
    private final Random random;
    private final Map<String, Integer> counts = new TreeMap<>();
    private int version;

    Disturbances(Cluster cluster, Random random) {
        this.cluster = cluster;
        this.random = random;
        admin = new Admin(cluster);
    }

    Map<String, Integer> counts() {
        return counts;
    }

    /** A change that is refused disturbs nothing. */
    void assertMostWereTaken(String kind) {
        assertThat(counts.getOrDefault(kind, 0))
                .as("%s in %s", kind, counts)
                .isGreaterThan(counts.getOrDefault("refused " + kind, 0));
    }

    Program active() {
        return cluster.daemons().get(MANAGERS.get(awaitRole("ACTIVE")));
    }

    /** Returns 0 or 1, and aims the cluster's requests at that one. */
    private int awaitRole(String role) {
        return await("a ResourceManager that is " + role)
                .until(
                        () -> IntStream.of(0, 1)
                                .filter(manager -> has(manager, role))
                                .findAny(),
                        OptionalInt::isPresent)
                .getAsInt();
    }

    private boolean has(int manager, String role) {
        Program daemon = cluster.daemons().get(MANAGERS.get(manager));
        assertThat(daemon.handle().isAlive()).as(daemon::stderr).isTrue();
        try {
            return cluster.send(cluster.aimedAt(manager).request("/api/v1/role"))
                    .body()
                    .contains(role);
        } catch (IOException notUpYet) {
            return false;
        } catch (InterruptedException e) {
            throw new IllegalStateException(e);
        }
    }

    void swap() throws IOException, InterruptedException {
        boolean isRanker = random.nextInt(3) == 0;
        List<String> names = isRanker ? RANKERS : SCHEDULERS;
        String name = names.get(random.nextInt(names.size()));
        active();
        count("swaps", admin.tryUse(isRanker ? "ranker" : "scheduler", name));
    }

    /** Of a scheduler whose class holds a megabyte, and that is at times in force. */
    void upgrade() throws IOException, InterruptedException {
        active();
        Path jar = SchedulerBundles.of(HeavyScheduler.class, "1.0." + version++);
        count("upgrades", admin.send("POST", "plugins", BodyPublishers.ofFile(jar)));
    }

    void killActive() {
        awaitRole("STANDBY");
        cluster.crash(MANAGERS.get(awaitRole("ACTIVE")));
        count("failovers");
    }

    void killStandby() {
        cluster.crash(MANAGERS.get(awaitRole("STANDBY")));
        count("kills of the standby");
    }

    void killNode() {
        cluster.crash(1 + random.nextInt(Cluster.NODES));
        count("kills of a node");
    }

    /** A rehearsal may refuse a change, and a kill may have left the plugin out. */
    private void count(String kind, HttpResponse<String> reply) {
        if (reply.statusCode() != 200) {
            assertThat(reply.statusCode()).as(reply.body()).isIn(400, 404, 409, 422);
            System.out.println("Refused: " + reply.body());
        }
        count(reply.statusCode() == 200 ? kind : "refused " + kind);
    }

    private void count(String kind) {
        counts.merge(kind, 1, Integer::sum);
    }
}
