package dev.bobbin.itests.product;

import static dev.bobbin.itests.rig.Patience.await;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import dev.bobbin.itests.jobs.FaultyScheduler;
import dev.bobbin.itests.jobs.FaultyScheduler.Fault;
import dev.bobbin.itests.jobs.SchedulerBundles;
import dev.bobbin.itests.rig.Admin;
import dev.bobbin.itests.rig.Cluster;
import dev.bobbin.itests.rig.Disk;
import dev.bobbin.itests.rig.Load;
import dev.bobbin.itests.rig.Rig;
import dev.bobbin.itests.rig.UnmanagedMaster;
import dev.bobbin.itests.rig.Workspace;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Map;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.extension.ExtendWith;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

/** Each way in which a scheduler can fail, on a ResourceManager under {@link Load}. */
@ExtendWith(Rig.class)
class BadPoliciesIT {
    /** The guard's default limits. The kernel's own tests show on a fake clock that it keeps them. */
    private static final String AT_ONCE_OR_AT_A_LIMIT = "threw|for 2000 ms|within 3000 ms";

    private static final String ROOT = "yarn.scheduler.capacity.root.";
    private static final Path FAULTS = Workspace.folder("faults");

    private static Cluster cluster;
    private static Admin admin;

    @BeforeAll
    static void start() throws Exception {
        cluster = Cluster.localWith(Map.of(FaultyScheduler.FOLDER, FAULTS.toString()));
        admin = new Admin(cluster);
        Disk.writeSettings(
                cluster.conf().resolve("capacity-scheduler.xml"),
                Map.of(
                        ROOT + "queues", "default,small",
                        ROOT + "default.capacity", "87.5",
                        ROOT + "small.capacity", "12.5",
                        ROOT + "small.maximum-capacity", "12.5"));
        admin.refresh();
        admin.install(SchedulerBundles.of(FaultyScheduler.class, "1.0.0"));
    }

    @AfterAll
    static void stop() {
        Stream.ofNullable(cluster).forEach(Cluster::close);
    }

    @ParameterizedTest
    @EnumSource
    void oneThatGoesBadInForceIsReplaced(Fault fault) throws Exception {
        underLoad(fault, () -> admin.use("scheduler", "faulty"), () -> {}, "rollback");
    }

    @ParameterizedTest
    @EnumSource
    void oneThatIsBadFromTheStartIsRefused(Fault fault) throws Exception {
        underLoad(
                fault,
                () -> {},
                () -> assertThat(admin.tryUse("scheduler", "faulty").statusCode())
                        .isEqualTo(400),
                "use");
    }

    private interface Step {
        void run() throws Exception;
    }

    private static void underLoad(Fault fault, Step whileSound, Step whileFaulty, String action) throws Exception {
        try (Load load = new Load(cluster);
                UnmanagedMaster greedy = new UnmanagedMaster(cluster, "small")) {
            greedy.ask(512, 3);
            whileSound.run();
            load.awaitProgress();
            int earlier = admin.list("policies/history").size();

            Path trigger = Disk.write(FAULTS.resolve(fault.name()), "");
            try {
                whileFaulty.run();
                JsonNode event = await("an entry in the history")
                        .until(() -> admin.list("policies/history"), all -> all.size() > earlier)
                        .get(earlier);
                assertThat(event.required("action").asText()).isEqualTo(action);
                assertThat(event.required("cause").asText())
                        .contains("faulty")
                        .containsPattern(fault.cause())
                        .containsPattern(AT_ONCE_OR_AT_A_LIMIT);
                assertThat(admin.scheduler()).isEqualTo("capacity");
                load.awaitProgress();
            } finally {
                Files.delete(trigger);
            }

            greedy.heartbeat();
            assertThat(greedy.unclaimed())
                    .as("what fits in the queue's maximum")
                    .hasSize(2);
            assertThat(greedy.ended()).isEmpty();
            await("stuck threads to end")
                    .until(() -> admin.get("policies").required("stuckThreads").asInt() == 0);
        }
    }
}
