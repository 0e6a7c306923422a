package dev.bobbin.itests.product;

import static dev.bobbin.itests.rig.Patience.await;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import dev.bobbin.itests.jobs.FaultyScheduler;
import dev.bobbin.itests.jobs.HeavyScheduler;
import dev.bobbin.itests.jobs.SchedulerBundles;
import dev.bobbin.itests.rig.Admin;
import dev.bobbin.itests.rig.Cluster;
import dev.bobbin.itests.rig.Disk;
import dev.bobbin.itests.rig.Load;
import dev.bobbin.itests.rig.Make;
import dev.bobbin.itests.rig.Program;
import dev.bobbin.itests.rig.Rig;
import dev.bobbin.itests.rig.Soak;
import dev.bobbin.itests.rig.UnmanagedMaster;
import dev.bobbin.itests.rig.Workspace;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.ExtendWith;

/** An operator tries, swaps and takes back policies with the {@code bobbin} command and the plugin folder. */
@ExtendWith(Rig.class)
class PolicyOperationsIT {
    private static final String ROOT = "yarn.scheduler.capacity.root.";

    @Test
    void aDryRunForetellsWhatASwapDoes() throws Exception {
        Cluster cluster = Cluster.local();
        Admin admin = new Admin(cluster);
        Disk.writeSettings(
                cluster.conf().resolve("capacity-scheduler.xml"),
                Map.of(
                        ROOT + "queues", "default,batch,old",
                        ROOT + "default.capacity", "50",
                        ROOT + "default.user-limit-factor", "2",
                        ROOT + "batch.capacity", "25",
                        ROOT + "old.capacity", "25"));
        Disk.writeSettings(
                cluster.conf().resolve("resource-types.xml"), Map.of("yarn.scheduler.fair.preemption", "true"));
        Disk.write(cluster.conf().resolve("fair-scheduler.xml"), """
    <allocations>
      <defaultFairSharePreemptionTimeout>1</defaultFairSharePreemptionTimeout>
      <queue name="default"/>
      <queue name="batch"><weight>3</weight></queue>
      <queuePlacementPolicy><rule name="specified" create="false"/><rule name="reject"/></queuePlacementPolicy>
    </allocations>""");
        admin.refresh();
        try (UnmanagedMaster holder = new UnmanagedMaster(cluster);
                UnmanagedMaster starved = new UnmanagedMaster(cluster, "batch");
                UnmanagedMaster stray = new UnmanagedMaster(cluster, "old")) {
            holder.ask(2048, 4);
            starved.ask(2048, 1);

            String preview = cluster.bobbin("policy use")
                    .args("scheduler", "fair", "--dry-run")
                    .succeeds()
                    .stdout();
            assertThat(preview)
                    .containsPattern("root.old +2048/8192 -> none")
                    .containsPattern(starved.id() + " +root.batch +root.batch")
                    .containsPattern(stray.id() + " +root.old +root.old \\(draining\\)")
                    .containsPattern(ROOT + "default.user-limit-factor +2")
                    .containsPattern("would be preempted.*\n.*\ncontainer_\\S+ +" + holder.id());
            assertThat(admin.scheduler()).isEqualTo("capacity");

            cluster.bobbin("policy use")
                    .args("scheduler", "fair", "--reason", "a trial")
                    .succeeds();
            assertThat(cluster.bobbin("queues").succeeds().stdout()).containsPattern("old +DRAINING");
            cluster.bobbin("policy rollback").succeeds();
            assertThat(admin.scheduler()).isEqualTo("capacity");
            assertThat(cluster.bobbin("policy history").succeeds().stdout())
                    .containsPattern("@127.0.0.1 +use +scheduler +fair\\S* +capacity\\S* +[0-9.]+ +- +- +a trial")
                    .containsPattern("rollback +scheduler +capacity\\S* +fair");
        }
    }

    @Soak
    @Test
    void aDroppedJarIsShadowedUsedAndUpgraded() throws Exception {
        Cluster cluster = Cluster.ofDaemons(Make.BOBBIN, Make.BOBBIN, Map.of());
        Admin admin = new Admin(cluster);
        Program resourceManager = cluster.daemons().get(0);
        Path dropped = cluster.state().resolve("plugins/heavy.jar");
        byte[] jar = Files.readAllBytes(SchedulerBundles.of(HeavyScheduler.class, "1.0.0"));
        try (Load load = new Load(cluster)) {
            Files.write(dropped, Arrays.copyOf(jar, jar.length / 2));
            resourceManager.awaitWhileAlive(
                    "the refusal of half a jar",
                    () -> resourceManager.stderr().contains("Refused the plugin " + dropped));
            Files.write(dropped, jar);
            awaitHeavy(admin, "1.0.0", false);

            assertThat(cluster.bobbin("policy shadow")
                            .args("scheduler", "heavy")
                            .succeeds()
                            .stdout())
                    .contains("heavy@1.0.0 as a shadow");
            await("a second snapshot")
                    .until(() ->
                            admin.get("policies/shadow").required("snapshots").asInt() > 1);
            cluster.bobbin("policy shadow").args("--stop").succeeds();
            assertThat(admin.scheduler()).isEqualTo("capacity");

            admin.use("scheduler", "heavy");
            Disk.writeSettings(
                    cluster.conf().resolve("resource-types.xml"), Map.of(HeavyScheduler.GREETING, "a new setting"));
            assertThat(admin.refresh().required("warnings").toString()).contains("a new setting");

            Files.write(dropped, Files.readAllBytes(SchedulerBundles.of(HeavyScheduler.class, "1.1.0")));
            awaitHeavy(admin, "1.1.0", true);
            cluster.bobbin("policy rollback").succeeds();
            awaitHeavy(admin, "1.0.0", true);
            load.awaitProgress();
        }
    }

    private static void awaitHeavy(Admin admin, String version, boolean inForce) {
        await("heavy " + version)
                .until(() -> admin.list("plugins").stream()
                        .anyMatch(plugin -> plugin.required("name").asText().equals("heavy")
                                && plugin.required("version").asText().equals(version)
                                && plugin.required("inForce").asBoolean() == inForce));
    }

    @Test
    void aShadowReportsOtherDecisionsAndCommitsNone() throws Exception {
        Cluster cluster = Cluster.local();
        Admin admin = new Admin(cluster);
        admin.install(SchedulerBundles.of(FaultyScheduler.class, "1.0.0"));
        assertThat(cluster.bobbin("policy shadow")
                        .args("scheduler", "faulty")
                        .exits(1)
                        .stderr())
                .contains("faulty failed to start");
        admin.use("scheduler", "fair");
        try (UnmanagedMaster first = new UnmanagedMaster(cluster);
                UnmanagedMaster second = new UnmanagedMaster(cluster)) {
            first.ask(1024, 20);
            second.ask(1024, 20);

            JsonNode shadow = cluster.bobbin("policy shadow")
                    .args("scheduler", "fifo", "--json")
                    .succeeds()
                    .json();
            assertThat(shadow.required("otherWork").asInt())
                    .as("fair serves the second, and fifo the first")
                    .isPositive();
            first.heartbeat();
            second.heartbeat();
            assertThat(first.unclaimed()).hasSize(8);
            assertThat(first.ended()).isEmpty();
            assertThat(second.unclaimed()).isEmpty();
        }
    }

    @Soak
    @Test
    void aPolicyThatFailedIsNotRetriedAfterARestart() throws Exception {
        Cluster cluster = Cluster.local();
        Admin admin = new Admin(cluster);
        Path faults = Workspace.folder("faults");
        admin.install(SchedulerBundles.of(FaultyScheduler.class, "1.0.0"));
        Disk.writeSettings(
                cluster.conf().resolve("resource-types.xml"),
                Map.of(FaultyScheduler.FOLDER, faults.toString(), "bobbin.policy.scheduler", "faulty"));
        admin.refresh();
        assertThat(admin.scheduler()).isEqualTo("faulty");
        Path trigger = Disk.write(faults.resolve(FaultyScheduler.Fault.THROWS.name()), "");
        cluster.bobbin("run").args("--", "true").succeeds();
        await("the rollback").until(() -> admin.scheduler().equals("capacity"));
        Files.delete(trigger);

        admin.refresh();
        assertThat(admin.scheduler()).isEqualTo("capacity");
        Cluster again = cluster.restarted();
        assertThat(new Admin(again).scheduler()).isEqualTo("capacity");
        assertThat(again.bobbin("policy history").succeeds().stdout())
                .containsPattern("guard +rollback +scheduler +capacity\\S* +faulty@1.0.0 .*a mistake");
    }
}
