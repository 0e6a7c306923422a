package dev.bobbin.itests.product;

import static dev.bobbin.itests.rig.Patience.await;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import dev.bobbin.itests.jobs.HeavyScheduler;
import dev.bobbin.itests.jobs.SchedulerBundles;
import dev.bobbin.itests.rig.Admin;
import dev.bobbin.itests.rig.Cluster;
import dev.bobbin.itests.rig.Disk;
import dev.bobbin.itests.rig.Footprint;
import dev.bobbin.itests.rig.Load;
import dev.bobbin.itests.rig.Make;
import dev.bobbin.itests.rig.Program;
import dev.bobbin.itests.rig.Rig;
import dev.bobbin.itests.rig.Soak;
import java.util.List;
import java.util.Map;
import java.util.concurrent.Callable;
import java.util.concurrent.CyclicBarrier;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.ExtendWith;

/** Swaps, upgrades and refreshes, many in a row and several at once, on a ResourceManager under {@link Load}. */
@ExtendWith(Rig.class)
@Soak
class ManySwapsIT {
    private static final int UPGRADES = 200;
    private static final int WARM_UP = 20;

    /** Five swaps, which end on the scheduler that is then upgraded. */
    private static final List<List<String>> SWAPS = List.of(
            List.of("scheduler", "fair"),
            List.of("calculator", "memory"),
            List.of("scheduler", "capacity"),
            List.of("calculator", "dominant"),
            List.of("scheduler", "heavy"));

    @Test
    void aThousandSwapsAndTwoHundredUpgradesLeaveNothingBehind() throws Exception {
        Cluster cluster = Cluster.ofDaemons(Make.BOBBIN, Make.BOBBIN, Map.of());
        Admin admin = new Admin(cluster);
        Program resourceManager = cluster.daemons().get(0);
        admin.install(SchedulerBundles.of(HeavyScheduler.class, "1.0.0"));
        try (Load load = new Load(cluster)) {
            swapAndUpgrade(admin, 1, WARM_UP, load);
            Footprint before = Footprint.of(resourceManager);
            swapAndUpgrade(admin, WARM_UP + 1, UPGRADES, load);

            // A loader that has just been retired may take more than one collection to go.
            Footprint after = await("retired class loaders to be collected")
                    .until(() -> Footprint.of(resourceManager), now -> now.bundleLoaders() <= before.bundleLoaders());
            System.out.println("Before: " + before + ". After: " + after);
            assertThat(after.heapBytes()).isLessThan(before.heapBytes() + 5 * HeavyScheduler.BALLAST_BYTES);
            assertThat(after.threads()).isLessThan(before.threads() + 10);
        }
        assertThat(admin.list("plugins").stream()
                        .filter(plugin -> plugin.required("name").asText().equals("heavy")))
                .extracting(plugin -> plugin.required("version").asText())
                .containsExactlyInAnyOrder("1.0." + UPGRADES, "1.0." + (UPGRADES - 1));
        assertThat(admin.get("policies").required("failures")).isEmpty();
        assertThat(resourceManager.stderr()).doesNotContain(" ERROR ", "\tat ");
    }

    private static void swapAndUpgrade(Admin admin, int first, int last, Load load) throws Exception {
        for (int version = first; version <= last; version++) {
            for (List<String> swap : SWAPS) {
                admin.use(swap.get(0), swap.get(1));
            }
            JsonNode installed = admin.install(SchedulerBundles.of(HeavyScheduler.class, "1.0." + version));
            assertThat(installed.required(0).required("inForce").asBoolean()).isTrue();
            if (version % WARM_UP == 0) {
                load.awaitProgress();
            }
        }
    }

    @Test
    void swapsAndARefreshAtOnceEndInOneState() throws Exception {
        Cluster cluster = Cluster.local();
        Admin admin = new Admin(cluster);
        ExecutorService threads = Executors.newCachedThreadPool();
        try (Load load = new Load(cluster)) {
            for (int round = 0; round < 20; round++) {
                String configured = round % 2 == 0 ? "ceei" : "capacity";
                Disk.writeSettings(
                        cluster.conf().resolve("resource-types.xml"), Map.of("bobbin.policy.scheduler", configured));
                together(
                        threads,
                        List.of(
                                () -> admin.use("scheduler", "fair"),
                                () -> admin.use("scheduler", "fifo"),
                                admin::refresh));
                assertOneState(admin);
            }
            load.awaitProgress();
        } finally {
            threads.shutdownNow();
        }
    }

    private static void together(ExecutorService threads, List<Callable<JsonNode>> changes) throws Exception {
        CyclicBarrier start = new CyclicBarrier(changes.size());
        List<Future<JsonNode>> replies = changes.stream()
                .map(change -> threads.submit(() -> {
                    start.await();
                    return change.call();
                }))
                .toList();
        for (Future<JsonNode> reply : replies) {
            reply.get();
        }
    }

    /** Each swap replaced the outcome of the one before, and the kernel, the history and the stored choice agree. */
    private static void assertOneState(Admin admin) throws Exception {
        String scheduler = "";
        for (JsonNode event : admin.list("policies/history")) {
            if (event.required("kind").asText().equals("scheduler")) {
                assertThat(event.required("previous").asText()).isEqualTo(scheduler);
                scheduler = event.required("name").asText();
            }
        }
        JsonNode inForce = admin.get("policies");
        assertThat(inForce.required("scheduler").asText()).isEqualTo(scheduler);
        assertThat(Disk.read(admin.cluster().state().resolve("policies.properties"))
                        .lines())
                .contains(
                        "scheduler=" + scheduler,
                        "queues=" + inForce.required("queuePlan").asText());
    }
}
