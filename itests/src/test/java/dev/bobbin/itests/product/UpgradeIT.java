package dev.bobbin.itests.product;

import static dev.bobbin.itests.rig.Patience.await;
import static org.assertj.core.api.Assertions.assertThat;

import dev.bobbin.itests.rig.Cluster;
import dev.bobbin.itests.rig.Command;
import dev.bobbin.itests.rig.Disk;
import dev.bobbin.itests.rig.Distribution;
import dev.bobbin.itests.rig.Patience;
import dev.bobbin.itests.rig.Program;
import dev.bobbin.itests.rig.Rig;
import dev.bobbin.itests.rig.Soak;
import dev.bobbin.itests.rig.UnmanagedMaster;
import dev.bobbin.itests.rig.Workspace;
import dev.bobbin.itests.rig.ZooKeeperServer;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.FutureTask;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicBoolean;
import org.apache.hadoop.yarn.api.records.Container;
import org.apache.hadoop.yarn.api.records.NodeLabel;
import org.apache.hadoop.yarn.exceptions.YarnException;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.ExtendWith;

/** The manual's rolling upgrade and backup, on a pair of ResourceManagers that is never idle. {@code -Dfrom=FOLDER} names a release to upgrade from. */
@Soak
@ExtendWith(Rig.class)
class UpgradeIT {
    private static final int FIRST = 0;
    private static final int SECOND = 3;

    private final Path signs = Workspace.folder("signs");
    private final Set<String> started = ConcurrentHashMap.newKeySet();
    private final AtomicBoolean isLoaded = new AtomicBoolean(true);

    @Test
    void everyDaemonIsUpgradedAndABackupIsRestoredWithNoContainerLostOrStartedTwice() throws Exception {
        Path old = Workspace.folder("opt").resolve("old");
        new Command("cp", "cp")
                .args("-r", System.getProperty("from", Distribution.HOME.toString()), old)
                .succeeds();
        Path link = Files.createSymbolicLink(old.resolveSibling("bobbin"), old);
        Cluster cluster = Cluster.ofPair(
                ZooKeeperServer.start(),
                Map.of(
                        "yarn.nodemanager.recovery.supervised",
                        "true",
                        "yarn.client.nodemanager-connect.retry-interval-ms",
                        "200"),
                link);
        try (UnmanagedMaster master = new UnmanagedMaster(cluster)) {
            // One on each node.
            List<Container> lasting = List.of(master.obtain(3072), master.obtain(3072));
            for (Container container : lasting) {
                start(master, container, "for i in $(seq 3000); do [ -e go ] && exit; sleep 0.2; done; exit 1");
            }
            FutureTask<Void> load = new FutureTask<>(() -> runContainers(master));
            new Thread(load, "load").start();
            awaitProgress(load);

            Files.delete(link);
            Files.createSymbolicLink(link, Distribution.HOME);
            for (int daemon : List.of(SECOND, FIRST, 1, 2)) {
                cluster.restart(daemon, command -> {});
                Program upgraded = cluster.daemons().get(daemon);
                upgraded.awaitWhileAlive(
                        "its return", () -> upgraded.stderr().matches("(?s).*(is ready to take over|Registered).*"));
                awaitProgress(load);
            }
            new Command("rm", "rm").args("-r", old).succeeds();

            cluster.bobbin("partitions add").args("before").succeeds();
            Path backup = Files.copy(
                    Path.of(cluster.bobbin("store backup").succeeds().stdout().strip()),
                    signs.resolveSibling("backup.zip"));
            awaitProgress(load);
            cluster.bobbin("partitions add").args("after").succeeds();
            cluster.restart(FIRST, first -> {
                assertThat(restore(cluster, backup).exits(1).stderr()).contains("A ResourceManager is running");
                cluster.restart(SECOND, second -> restore(cluster, backup).succeeds());
            });
            awaitProgress(load);
            assertThat(cluster.client().getClusterNodeLabels())
                    .map(NodeLabel::getName)
                    .containsExactly("before");

            isLoaded.set(false);
            load.get(Patience.LIMIT.toSeconds(), TimeUnit.SECONDS);
            Disk.write(signs.resolve("go"), "");
            lasting.forEach(container ->
                    assertThat(master.awaitEnd(container).getExitStatus()).isZero());
        } finally {
            isLoaded.set(false);
            Disk.write(signs.resolve("go"), "");
        }
        assertThat(Disk.read(signs.resolve("starts")).lines())
                .doesNotHaveDuplicates()
                .containsAll(started);
    }

    private static Command restore(Cluster cluster, Path backup) {
        return Distribution.bobbin("store restore")
                .args(backup, "--conf", cluster.conf().resolveSibling("rm1"));
    }

    private void start(UnmanagedMaster master, Container container, String script) throws IOException, YarnException {
        master.start(container, "cd " + signs + "; echo $CONTAINER_ID >>starts; " + script);
        started.add(container.getId().toString());
    }

    /** Each container that a node has taken must end well, and the master must hear of it. */
    private Void runContainers(UnmanagedMaster master) {
        while (isLoaded.get()) {
            Container container = master.obtain(128);
            try {
                start(master, container, "sleep 0.5");
            } catch (IOException | YarnException e) {
                // As under Hadoop, a node refuses what an earlier ResourceManager granted, and whatever comes while it
                // starts or stops.
                master.release(container);
                continue;
            }
            assertThat(master.awaitEnd(container).getExitStatus()).isZero();
        }
        return null;
    }

    private void awaitProgress(FutureTask<Void> load) {
        int before = started.size();
        await("two more containers").until(() -> {
            if (load.isDone()) {
                load.get();
            }
            return started.size() > before + 1;
        });
    }
}
