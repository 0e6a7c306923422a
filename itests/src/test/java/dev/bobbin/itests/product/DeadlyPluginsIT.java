package dev.bobbin.itests.product;

import static dev.bobbin.itests.rig.Patience.await;
import static org.assertj.core.api.Assertions.assertThat;

import dev.bobbin.itests.jobs.DeadlyScheduler.Flaw;
import dev.bobbin.itests.jobs.PluginBundles;
import dev.bobbin.itests.jobs.Widgets;
import dev.bobbin.itests.rig.Admin;
import dev.bobbin.itests.rig.Cluster;
import dev.bobbin.itests.rig.Command;
import dev.bobbin.itests.rig.Disk;
import dev.bobbin.itests.rig.Program;
import dev.bobbin.itests.rig.Rig;
import dev.bobbin.itests.rig.Soak;
import dev.bobbin.itests.rig.Strain;
import dev.bobbin.itests.rig.UnmanagedMaster;
import dev.bobbin.itests.rig.Workspace;
import dev.bobbin.itests.rig.ZooKeeperServer;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Map;
import org.apache.hadoop.yarn.api.records.Container;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.ExtendWith;

/** Plugins that end their daemon, or leave threads in it. */
@ExtendWith(Rig.class)
@Soak
class DeadlyPluginsIT {
    private static final String BUNDLE = "org.example.deadlyscheduler";
    private static final int INTERNAL_ERROR = 70;

    private Cluster cluster;
    private Admin admin;

    private void use(Flaw flaw) throws Exception {
        String version = admin.install(PluginBundles.deadly(flaw))
                .get(0)
                .required("version")
                .asText();
        try {
            admin.use("scheduler", "deadly@" + version);
        } catch (IOException diedBeforeItsReply) {
            // The test goes on to wait for that.
        }
    }

    /** Waits for a daemon's death, starts it again, and returns its status. */
    private int outlive(int daemon) {
        int status = cluster.daemons().get(daemon).status();
        cluster.crash(daemon);
        cluster.awaitNodes();
        return status;
    }

    private void assertLeftOut(String version, String cause) throws Exception {
        String notice = "The plugin " + BUNDLE + "@" + version + " is left out. " + cause;
        assertThat(admin.scheduler()).isEqualTo("capacity");
        assertThat(admin.get("plugins/incidents").required("leftOut").toString())
                .contains(notice);
        assertThat(admin.list("policies/history"))
                .filteredOn(event -> event.required("action").asText().equals("start")
                        && event.required("cause").asText().contains(notice))
                .hasSize(1);
    }

    @Test
    void aResourceManagerStartsWithoutWhatKilledItAndNamesLeakedThreads() throws Exception {
        cluster = Strain.smallHeapCluster(Cluster.PATIENT);
        admin = new Admin(cluster);
        try (UnmanagedMaster master = new UnmanagedMaster(cluster)) {
            Container lasting = master.obtain(512);
            master.start(lasting, "sleep 1800");
            master.ask(1024, 50);

            leakThreads();

            use(Flaw.EXITS_IN_FORCE);
            assertThat(outlive(0)).isEqualTo(INTERNAL_ERROR);
            assertLeftOut("1.0.2", "It called System.exit.");
            assertThat(cluster.daemons().get(0).stderr()).contains(BUNDLE + "@1.0.2 is left out");
            assertThat(cluster.bobbin("policy").succeeds().stderr()).contains(BUNDLE + "@1.0.2 is left out");

            use(Flaw.EXITS_AS_IT_IS_CREATED);
            assertThat(outlive(0)).isEqualTo(INTERNAL_ERROR);
            assertLeftOut("1.0.1", "It called System.exit.");

            Path dropped = Files.copy(
                    PluginBundles.deadly(Flaw.HALTS_AS_IT_IS_LOADED),
                    cluster.state().resolve("plugins/deadly.jar"));
            outlive(0);
            assertLeftOut("1.0.0", "The daemon died while the plugin was being started or rehearsed.");
            assertThat(dropped).exists();

            skipProbations();
            master.heartbeat();
            use(Flaw.LEAKS_MEMORY);
            outlive(0);
            assertLeftOut("1.0.4", "The daemon ran out of memory with the plugin in force.");

            assertThat(cluster.bobbin("plugin reinstate")
                            .args(BUNDLE + "@1.0.4")
                            .succeeds()
                            .stdout())
                    .contains("Reinstated the scheduler deadly 1.0.4.");
            master.heartbeat();
            assertThat(master.ended()).doesNotContain(lasting.getId());
        }
    }

    private void leakThreads() throws Exception {
        use(Flaw.LEAKS_THREADS);
        admin.use("scheduler", "capacity");
        awaitLeak("is out of force, and has left 1 thread running: estimator");
        cluster.bobbin("plugin remove").args("deadly").succeeds();
        awaitLeak("has been removed, and has left 1 thread running: estimator");
    }

    /** So that a leak outlasts its policy's. */
    private void skipProbations() throws Exception {
        Path site = cluster.conf().resolve("yarn-site.xml");
        Disk.write(
                site,
                Disk.read(site)
                        .replace(
                                "</configuration>",
                                "<property><name>bobbin.policy.probation-ms</name><value>0</value></property></configuration>"));
        admin.refresh();
    }

    private void awaitLeak(String notice) {
        await("the leak in the history")
                .until(() -> admin.get("policies/history").toString().contains(notice));
        assertThat(cluster.bobbin("plugin list").succeeds().stderr()).contains(notice);
    }

    @Test
    void aNodeStartsWithTheVersionBeforeTheOneThatKilledIt() throws Exception {
        cluster = Cluster.ofOneNode(Map.of(
                "yarn.resource-types",
                Widgets.TYPE,
                "bobbin.rollout.watch-ms",
                "100",
                Widgets.JOURNAL,
                Workspace.folder("widgets").resolve("journal").toString()));
        admin = new Admin(cluster);
        onNodes("install", PluginBundles.widgets("1.0.0", Widgets.Flaw.LEAKS_A_THREAD))
                .succeeds();

        admin.install(PluginBundles.widgets("2.0.0", Widgets.Flaw.HALTS));
        outlive(1);
        await("the node's new start")
                .until(() -> cluster.daemons().get(1).stderr().contains("Registered localhost"));

        await("the end of the roll-out")
                .until(() -> admin.list("policies/history").stream()
                        .anyMatch(event -> event.required("action").asText().equals("rollback")
                                && event.required("cause").asText().contains("widgets@2.0.0 is left out")));

        Program list = onNodes("list").succeeds();
        assertThat(list.stderr()).contains("org.example.widgets@2.0.0 is left out. The daemon died");
        assertThat(list.stdout()).containsPattern("widgets +1.0.0 .* yes");

        onNodes("remove", "org.example.widgets").succeeds();
        String leak = "org.example.widgets@1.0.0 has been removed, and has left 1 thread running: widget-poller";
        await("the leak in the log")
                .until(() -> cluster.daemons().get(1).stderr().contains(leak));
        assertThat(onNodes("list").succeeds().stderr()).contains(leak).doesNotContain("left out");
    }

    private Command onNodes(String command, Object... arguments) {
        return cluster.bobbin("plugin " + command).args(arguments).args("--nodes", "all");
    }

    @Test
    void aStandbyTakesOverWithoutWhatKilledTheLeader() throws Exception {
        cluster = Cluster.ofPair(ZooKeeperServer.start(), Map.of());
        admin = new Admin(cluster);
        try (UnmanagedMaster master = new UnmanagedMaster(cluster)) {
            master.ask(1024, 50);

            use(Flaw.HALTS_IN_FORCE);
            cluster.daemons().get(0).exits(1);
            cluster.aimedAt(1);
            await("the standby to take over")
                    .ignoreExceptionsInstanceOf(IOException.class)
                    .until(() -> cluster.rest("info")
                            .at("/clusterInfo/haState")
                            .asText()
                            .equals("ACTIVE"));

            assertLeftOut("1.0.3", "The daemon died");
        }
    }
}
