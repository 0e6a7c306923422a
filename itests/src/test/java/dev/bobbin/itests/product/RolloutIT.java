package dev.bobbin.itests.product;

import static dev.bobbin.itests.rig.Patience.await;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import dev.bobbin.itests.jobs.PluginBundles;
import dev.bobbin.itests.jobs.Probes;
import dev.bobbin.itests.jobs.Widgets;
import dev.bobbin.itests.jobs.Widgets.Flaw;
import dev.bobbin.itests.rig.Admin;
import dev.bobbin.itests.rig.Cluster;
import dev.bobbin.itests.rig.Disk;
import dev.bobbin.itests.rig.Make;
import dev.bobbin.itests.rig.Nodes;
import dev.bobbin.itests.rig.Program;
import dev.bobbin.itests.rig.Rig;
import dev.bobbin.itests.rig.Soak;
import dev.bobbin.itests.rig.Workspace;
import java.nio.file.Path;
import java.util.Map;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.ExtendWith;

/** Rolls a device plugin out to five nodes, beside a sixth that is Hadoop's. */
@ExtendWith(Rig.class)
class RolloutIT {
    private static final int OURS = 5;
    private static final String WIDGET = "memory-mb=128," + Widgets.TYPE + "=1";

    private final Path journals = Workspace.folder("journals");

    @Test
    @Soak
    void aBrokenUpgradeReachesOneNodeAndALateNodeCatchesUp() throws Exception {
        try (Cluster cluster = Cluster.ofDaemons(
                Make.BOBBIN,
                IntStream.rangeClosed(1, OURS + 1)
                        .mapToObj(node -> node <= OURS ? Make.BOBBIN : Make.HADOOP)
                        .toList(),
                Map.of("yarn.resource-types", Widgets.TYPE, "bobbin.rollout.watch-ms", "3000"),
                node -> Map.of(
                        Widgets.JOURNAL,
                        Disk.write(journals.resolve("node" + node), "").toString()))) {
            Program first = cluster.bobbin("plugin install")
                    .args(PluginBundles.widgets("1.0.0", Flaw.NONE))
                    .succeeds();
            assertThat(first.stderr())
                    .containsPattern(new Nodes(cluster).id(OURS + 1) + " +skipped .* not a Bobbin NodeManager");
            awaitEverywhere(cluster, "1.0.0");

            breakUnderLoad(cluster);
            upgradeWithoutOneNode(cluster);
            rollBackAndRemove(cluster);
        }
    }

    private void breakUnderLoad(Cluster cluster) throws Exception {
        Path ran = Disk.write(Workspace.folder("load").resolve("ran"), "");
        Program load = cluster.bobbin("run")
                .args(
                        "-n",
                        3000,
                        "--resources",
                        WIDGET,
                        "--",
                        "sh",
                        "-c",
                        "echo $WIDGETS_VERSION >>" + ran + "; sleep 3")
                .start();
        load.awaitWhileAlive("containers on every node", () -> nodesThatCalled("1.0.0 prepare") == OURS);

        assertStopsAtOneNode(cluster, "1.1.0", Flaw.FINDS_NOTHING, "fewer devices than 1.0.0: 0 of");
        assertStopsAtOneNode(cluster, "1.2.0", Flaw.FINDS_ONE, "fewer devices than 1.0.0: 1 of");
        assertStopsAtOneNode(cluster, "1.3.0", Flaw.CANNOT_PREPARE, "the widget is jammed");

        long soFar = Disk.read(ran).lines().count();
        load.awaitWhileAlive("more containers", () -> Disk.read(ran).lines().count() > soFar);
        assertThat(Disk.read(ran).lines().distinct()).containsExactly("1.0.0");
        assertThat(load.stderr() + load.stdout()).doesNotContain("failed", "another is asked for");
        cluster.client()
                .killApplication(cluster.client().getApplications().get(0).getApplicationId());
        load.status();
    }

    private void assertStopsAtOneNode(Cluster cluster, String version, Flaw flaw, String cause) throws Exception {
        Program install = cluster.bobbin("plugin install")
                .args(PluginBundles.widgets(version, flaw), "--nodes", "all")
                .start()
                .exits(1);

        assertThat(install.stdout().lines().filter(row -> row.contains("FAILED")))
                .singleElement()
                .asString()
                .contains(cause);
        assertThat(nodesThatCalled(version)).as("the nodes that ran " + version).isEqualTo(1);
        awaitEverywhere(cluster, "1.0.0");
        assertThat(new Admin(cluster).list("policies/history"))
                .anyMatch(event -> event.get("action").asText().equals("rollback")
                        && event.get("previousOrigin").asText().endsWith(version)
                        && event.get("cause").asText().contains(cause));
    }

    private void upgradeWithoutOneNode(Cluster cluster) {
        cluster.restart(OURS, node -> {
            Program install = cluster.bobbin("plugin install")
                    .args(PluginBundles.widgets("2.0.0", Flaw.NONE), "--nodes", "all")
                    .succeeds();
            assertThat(install.stdout()).containsPattern(new Nodes(cluster).id(OURS) + " +SKIPPED +It is down");
            assertThat(nodesThatCalled("2.0.0")).isEqualTo(OURS - 1);
            cluster.crash(0);
        });
        cluster.awaitNodes();
        awaitEverywhere(cluster, "2.0.0");
        assertThat(cluster.bobbin("plugin status").succeeds().stdout())
                .contains("org.example.widgets 2.0.0 has been rolled out to all nodes.")
                .containsPattern(new Nodes(cluster).id(OURS) + " +ok +2.0.0 +2.0.0 ");
    }

    private void rollBackAndRemove(Cluster cluster) throws Exception {
        cluster.bobbin("policy rollback").args("device").succeeds();
        awaitEverywhere(cluster, "1.0.0");

        // A driver that has released nothing yet.
        new Admin(cluster).install(PluginBundles.widgets("3.0.0", Flaw.NONE));
        awaitEverywhere(cluster, "3.0.0");
        Probes holder = new Probes(cluster, 1, WIDGET, "WIDGETS_VERSION");
        holder.views();
        cluster.bobbin("plugin remove").args("widgets", "--nodes", "all").succeeds();
        holder.finish();
        await("the holder's release").until(() -> nodesThatCalled("3.0.0 release") == 1);
        for (int node = 1; node <= OURS; node++) {
            new Nodes(cluster).awaitCapacity(node, Widgets.TYPE, 0);
        }
    }

    private long nodesThatCalled(String call) {
        return Disk.list(journals).stream()
                .filter(journal -> Disk.read(journal).contains(call))
                .count();
    }

    /** By the ResourceManager's account, and by each node's own. */
    private static void awaitEverywhere(Cluster cluster, String version) {
        Nodes nodes = new Nodes(cluster);
        await(version + " on every node").untilAsserted(() -> {
            JsonNode rollout = new Admin(cluster).list("rollouts").get(0);
            assertThat(rollout.get("settled").asBoolean()).isTrue();
            assertThat(rollout.findValuesAsText("running"))
                    .filteredOn(version::equals)
                    .hasSize(OURS);
            for (int node = 1; node <= OURS; node++) {
                assertThat(nodes.devices(node).get("plugins"))
                        .anyMatch(plugin -> plugin.get("name").asText().equals("widgets")
                                && plugin.get("version").asText().equals(version)
                                && plugin.get("faults").isEmpty());
                assertThat(nodes.report(node).get("capacity").path(Widgets.TYPE).asInt())
                        .isEqualTo(2);
            }
        });
    }
}
