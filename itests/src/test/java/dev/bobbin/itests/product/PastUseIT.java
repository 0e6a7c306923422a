package dev.bobbin.itests.product;

import static dev.bobbin.itests.rig.Patience.await;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import dev.bobbin.itests.jobs.HeldJobs;
import dev.bobbin.itests.rig.Admin;
import dev.bobbin.itests.rig.Cluster;
import dev.bobbin.itests.rig.Rig;
import dev.bobbin.itests.rig.Soak;
import dev.bobbin.itests.rig.ZooKeeperServer;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.ExtendWith;

@ExtendWith(Rig.class)
class PastUseIT {
    /** Each scheduler starts one pair of jobs, and sees another to its end. */
    @Test
    @Soak
    void mapReduceAndSparkRunThroughTheSchedulersThatKnowTimeAndThePastOutlastsAFailover() throws Exception {
        Cluster cluster = Cluster.ofPair(ZooKeeperServer.start(), Map.of());
        Admin admin = new Admin(cluster.aimedAt(0));
        admin.use("scheduler", "backfill");
        for (String successor : List.of("least-attained", "decay", "backfill")) {
            HeldJobs jobs = new HeldJobs(cluster);
            admin.use("scheduler", successor);
            jobs.finish();
            assertThat(admin.scheduler()).isEqualTo(successor);
            assertThat(admin.get("policies").required("failures")).isEmpty();
        }
        int learnt = published(admin).required("stateSize").asInt();
        assertThat(learnt).isPositive();

        cluster.yarn("RMAdminCLI", "-transitionToStandby", "--forcemanual", "rm1")
                .under("sh", "-c", "echo Y | \"$@\"", "sh")
                .succeeds();
        cluster.aimedAt(1);
        await("the other to take over")
                .ignoreExceptions()
                .until(() -> admin.scheduler().equals("backfill"));
        cluster.awaitNodes();
        assertThat(published(admin).required("stateSize").asInt()).isEqualTo(learnt);

        // Nothing has run under this ResourceManager, and decay publishes only the queues that have a past.
        admin.use("scheduler", "decay");
        assertThat(published(admin).required("metrics").findValuesAsText("queue"))
                .contains("root.default");
        assertThat(cluster.send(cluster.request("/metrics")).body())
                .contains(
                        "bobbin_plugin_scheduler_overuse_ratio{partition=\"\",policy=\"decay\",queue=\"root.default\"} 1.0");
    }

    private static JsonNode published(Admin admin) throws Exception {
        return admin.list("policies/metrics").get(0);
    }
}
