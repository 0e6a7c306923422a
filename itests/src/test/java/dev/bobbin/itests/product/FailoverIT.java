package dev.bobbin.itests.product;

import static dev.bobbin.itests.rig.Patience.await;
import static org.assertj.core.api.Assertions.assertThat;

import dev.bobbin.itests.jobs.HeldJobs;
import dev.bobbin.itests.jobs.LastNodeScheduler;
import dev.bobbin.itests.jobs.SchedulerBundles;
import dev.bobbin.itests.rig.Cluster;
import dev.bobbin.itests.rig.Program;
import dev.bobbin.itests.rig.Rig;
import dev.bobbin.itests.rig.Soak;
import dev.bobbin.itests.rig.ZooKeeperServer;
import java.io.IOException;
import java.util.List;
import java.util.Map;
import org.apache.hadoop.yarn.api.records.NodeLabel;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.ExtendWith;

@ExtendWith(Rig.class)
@Soak
class FailoverIT {
    private static final int SECOND = 3;

    private static void awaitRole(Cluster cluster, int manager, String role) {
        await("rm" + (manager + 1) + " to be " + role)
                .ignoreExceptionsInstanceOf(IOException.class)
                .until(() -> cluster.aimedAt(manager)
                        .rest("info")
                        .at("/clusterInfo/haState")
                        .asText()
                        .equals(role));
    }

    private static String state(Cluster cluster, String id) {
        return cluster.yarn("RMAdminCLI", "-getServiceState", id)
                .succeeds()
                .stdout()
                .strip();
    }

    @Test
    void jobsOutliveAKilledLeaderAndThenAPausedOneThatComesBack() throws Exception {
        Cluster cluster = Cluster.ofPair(ZooKeeperServer.start(), Map.of());
        HeldJobs jobs = new HeldJobs(cluster);

        Program standby = cluster.daemons().get(SECOND);
        await("the standby to watch").until(() -> standby.stderr().contains("watches the active ResourceManager"));
        cluster.crash(0, command -> awaitRole(cluster, 1, "ACTIVE"));
        assertThat(standby.stderr()).contains("has gone, and is taken out of the election");
        cluster.awaitNodes();
        awaitRole(cluster, 0, "STANDBY");

        Program paused = cluster.daemons().get(SECOND);
        paused.signal("STOP");
        try {
            awaitRole(cluster, 0, "ACTIVE");
            cluster.awaitNodes();
        } finally {
            paused.signal("CONT");
        }
        assertThat(cluster.aimedAt(1).send(cluster.request("/api/v1/nodes")).statusCode())
                .isIn(307, 503);
        awaitRole(cluster, 1, "STANDBY");

        jobs.finish();
    }

    @Test
    void aTransitionHandsOverPluginsLabelsAndThePolicyChoice() throws Exception {
        Cluster cluster = Cluster.ofPair(
                ZooKeeperServer.start(),
                Map.of(
                        "yarn.node-labels.enabled",
                        "true",
                        "bobbin.plugin.required-tags.tags",
                        "project",
                        "bobbin.plugin.required-tags.defaults",
                        "tier=batch"));
        awaitRole(cluster, 1, "STANDBY");
        cluster.bobbin("plugin install")
                .args(SchedulerBundles.of(LastNodeScheduler.class, "1.0.0"))
                .succeeds();
        String vendors = new LastNodeScheduler().name();
        cluster.bobbin("policy use").args("scheduler", vendors).succeeds();
        cluster.bobbin("policy use").args("admission", "required-tags").succeeds();
        cluster.yarn("RMAdminCLI", "-addToClusterNodeLabels", "fast").succeeds();
        assertThat(List.of(state(cluster, "rm1"), state(cluster, "rm2"))).containsExactly("active", "standby");
        assertThat(cluster.send(cluster.request("/ws/v1/cluster/apps?limit=1"))
                        .headers()
                        .firstValue("Location"))
                .contains(cluster.aimedAt(0)
                        .request("/ws/v1/cluster/apps?limit=1")
                        .build()
                        .uri()
                        .toString()
                        .replace("127.0.0.1", "localhost"));
        assertThat(cluster.yarn("RMAdminCLI", "-transitionToStandby", "rm1")
                        .exits(255)
                        .stderr())
                .contains("forcemanual");

        cluster.yarn("RMAdminCLI", "-transitionToStandby", "--forcemanual", "rm1")
                .under("sh", "-c", "echo Y | \"$@\"", "sh")
                .succeeds();
        awaitRole(cluster, 1, "ACTIVE");

        assertThat(state(cluster, "rm1")).isEqualTo("standby");
        assertThat(cluster.bobbin("policy")
                        .args("--json")
                        .succeeds()
                        .json()
                        .get("scheduler")
                        .asText())
                .isEqualTo(vendors);
        assertThat(cluster.client().getClusterNodeLabels())
                .map(NodeLabel::getName)
                .containsExactly("fast");
        cluster.yarn("RMAdminCLI", "-refreshQueues").succeeds();
        cluster.bobbin("policy use").args("scheduler", "capacity").succeeds();
        assertThat(cluster.bobbin("run").args("true").exits(1).stderr())
                .contains("required-tags refused", "project=VALUE");
        Program run = cluster.bobbin("run")
                .args("--tag", "project=x", "--", "echo", "still here")
                .succeeds();
        assertThat(run.stdout()).contains("still here");
        assertThat(run.stderr()).contains("default tag tier=batch");
    }
}
