package dev.bobbin.itests.product;

import static dev.bobbin.itests.rig.Patience.await;

import dev.bobbin.itests.jobs.LastNodeScheduler;
import dev.bobbin.itests.jobs.SchedulerBundles;
import dev.bobbin.itests.rig.Admin;
import dev.bobbin.itests.rig.Applications;
import dev.bobbin.itests.rig.Cluster;
import dev.bobbin.itests.rig.Command;
import dev.bobbin.itests.rig.Disk;
import dev.bobbin.itests.rig.Make;
import dev.bobbin.itests.rig.ManagerPair;
import dev.bobbin.itests.rig.Rig;
import dev.bobbin.itests.rig.Workspace;
import dev.bobbin.itests.rig.ZooKeeperServer;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import org.apache.hadoop.yarn.api.records.ApplicationId;
import org.apache.hadoop.yarn.api.records.ApplicationSubmissionContext;
import org.apache.hadoop.yarn.api.records.ContainerLaunchContext;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.ExtendWith;

/**
 * Is no test: it makes the stores for {@link StoredFormatsIT} in {@code itests/target/formats}, and runs only if it is named with
 * {@code -Dit.test}. Each has a plugin in force, a label, a killed application, one that waits for the label, and one that runs on the last node.
 */
@ExtendWith(Rig.class)
class FormatFixtures {
    private static final Path OUT = Workspace.MODULE.resolve("target/formats");

    @Test
    void local() throws Exception {
        Cluster cluster = Cluster.ofDaemons(Make.BOBBIN, Make.BOBBIN, Cluster.PATIENT);
        fill(cluster);
        cluster.daemons().get(0).terminate();
        cluster.daemons().get(0).status();
        copy(cluster.state(), "resourcemanager", "store/store.db *.properties *.tsv plugins-v1/*");
        Path recovery = Disk.list(cluster.state().resolveSibling("node2/state/nodemanager-recovery"))
                .get(0);
        cluster.crash(2, node -> copy(recovery.resolve("bobbin-store"), "node", "store.db store.db-wal"));
        SharedStoreIT.restart(cluster, cluster.bobbin("resourcemanager"));
    }

    @Test
    void shared() throws Exception {
        ZooKeeperServer zooKeeper = ZooKeeperServer.start();
        Cluster cluster = Cluster.ofDaemons(Make.BOBBIN, Make.BOBBIN, Cluster.PATIENT);
        ManagerPair pair = new ManagerPair(cluster, zooKeeper, Map.of());
        SharedStoreIT.restart(cluster, pair.manager(1));
        fill(cluster);
        cluster.daemons().get(0).terminate();
        cluster.daemons().get(0).status();
        copy(zooKeeper.folder(), "zookeeper/data", "version-2/*");
        copy(cluster.state(), "zookeeper/state", "admin-token $(ls store-key)");
        SharedStoreIT.restart(cluster, pair.manager(1));
    }

    private static void fill(Cluster cluster) throws Exception {
        Admin admin = new Admin(cluster);
        admin.install(SchedulerBundles.of(LastNodeScheduler.class, "1.0.0"));
        cluster.bobbin("partitions add").args("fast").succeeds();
        admin.use("scheduler", new LastNodeScheduler().name());
        cluster.client().killApplication(submit(cluster, "killed", "true", "fast"));
        submit(cluster, "waits for a label", "exit 7", "fast");
        ApplicationId id = submit(cluster, "runs", "sleep 60", "");
        await("a launch").until(() -> cluster.client().getApplicationReport(id).getLaunchTime() > 0);
    }

    private static ApplicationId submit(Cluster cluster, String name, String command, String label) throws Exception {
        ApplicationSubmissionContext submission = Applications.submission(cluster, "");
        submission.setApplicationName(name);
        submission.setAMContainerSpec(
                ContainerLaunchContext.newInstance(Map.of(), Map.of(), List.of(command), null, null, null));
        submission.setNodeLabelExpression(label);
        return cluster.client().submitApplication(submission);
    }

    private static void copy(Path from, String to, String files) {
        new Command("copy", "sh")
                .args(
                        "-c",
                        "rm -rf \"$1\" && mkdir -p \"$1\" && cd \"$0\" && cp --parents " + files + " \"$1\"",
                        from,
                        OUT.resolve(to))
                .succeeds();
    }
}
