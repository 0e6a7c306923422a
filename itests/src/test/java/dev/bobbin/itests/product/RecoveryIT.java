package dev.bobbin.itests.product;

import static dev.bobbin.itests.rig.Patience.await;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import dev.bobbin.itests.jobs.FakeGpus;
import dev.bobbin.itests.jobs.HeldJobs;
import dev.bobbin.itests.jobs.Probes;
import dev.bobbin.itests.rig.Applications;
import dev.bobbin.itests.rig.Cluster;
import dev.bobbin.itests.rig.Command;
import dev.bobbin.itests.rig.Disk;
import dev.bobbin.itests.rig.Make;
import dev.bobbin.itests.rig.Nodes;
import dev.bobbin.itests.rig.Program;
import dev.bobbin.itests.rig.Rig;
import dev.bobbin.itests.rig.Soak;
import dev.bobbin.itests.rig.UnmanagedMaster;
import dev.bobbin.itests.rig.Workspace;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.apache.hadoop.yarn.api.records.ApplicationId;
import org.apache.hadoop.yarn.api.records.ApplicationSubmissionContext;
import org.apache.hadoop.yarn.api.records.Container;
import org.apache.hadoop.yarn.api.records.FinalApplicationStatus;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.ExtendWith;

@ExtendWith(Rig.class)
class RecoveryIT {
    private static Cluster start() {
        return Cluster.ofDaemons(Make.BOBBIN, Make.BOBBIN, Cluster.PATIENT);
    }

    @Test
    @Soak
    void jobsOutliveTheResourceManagerAndThenBothNodes() {
        Cluster cluster = start();
        HeldJobs jobs = new HeldJobs(cluster);

        cluster.crash(0);
        cluster.awaitNodes();
        cluster.crash(1);
        cluster.crash(2);
        cluster.daemons()
                .subList(1, 3)
                .forEach(node -> node.awaitWhileAlive(
                        "its registration", () -> (node.stdout() + node.stderr()).contains("Registered")));

        jobs.finish();
    }

    @Soak
    @Test
    void aContainerThatEndsWhileItsNodeIsDownHasItsExitCodeAndAnotherCanStillBeStopped() throws Exception {
        Cluster cluster = start();
        Path folder = Workspace.folder("signs");
        try (UnmanagedMaster master = new UnmanagedMaster(cluster)) {
            Container ending = master.obtain(3072);
            Container lasting = master.obtain(3072);
            master.start(
                    ending, "cd %s; echo $$ >ending; until [ -e go ]; do sleep 0.1; done; exit 42".formatted(folder));
            master.start(lasting, "cd %s; echo $$ >lasting; sleep 1800".formatted(folder));
            ProcessHandle first = processIn(folder.resolve("ending"));
            ProcessHandle second = processIn(folder.resolve("lasting"));

            cluster.crash(
                    1,
                    one -> cluster.crash(2, two -> {
                        Disk.write(folder.resolve("go"), "");
                        await("its exit").until(() -> !Program.isRunning(first));
                    }));

            assertThat(master.awaitEnd(ending).getExitStatus()).isEqualTo(42);
            assertThat(Program.isRunning(second)).isTrue();
            master.release(lasting);
            master.heartbeat();
            await("the kill").until(() -> !Program.isRunning(second));
        }
    }

    private static ProcessHandle processIn(Path file) {
        await("a pid").until(() -> Files.exists(file) && Disk.read(file).endsWith("\n"));
        return ProcessHandle.of(Long.parseLong(Disk.read(file).strip())).orElseThrow();
    }

    @Test
    void aDeviceStaysWithItsHolderThroughTheKillsOfBothDaemons() throws Exception {
        FakeGpus gpus = new FakeGpus();
        gpus.work();
        Map<String, String> settings = new HashMap<>(Cluster.PATIENT);
        settings.put("yarn.resource-types", FakeGpus.TYPE);
        Cluster cluster =
                Cluster.ofOneNode(settings, gpus.settings(Map.of("bobbin.nodemanager.device-isolation", "none")));
        Nodes nodes = new Nodes(cluster);
        nodes.awaitCapacity(1, FakeGpus.TYPE, 4);
        Probes holder = new Probes(cluster, 1, "memory-mb=128,yarn.io/gpu=2", "CUDA_VISIBLE_DEVICES");
        List<String> held = holder.views().get(0).told();

        cluster.crash(1);
        cluster.crash(0);
        cluster.awaitNodes();
        nodes.awaitCapacity(1, FakeGpus.TYPE, 4);

        assertThat(nodes.report(1).get("used").path(FakeGpus.TYPE).asInt()).isEqualTo(2);
        Probes others = new Probes(cluster, 2, "memory-mb=128,yarn.io/gpu=1", "CUDA_VISIBLE_DEVICES");
        assertThat(others.views())
                .flatMap(Probes.View::told)
                .hasSize(2)
                .doesNotHaveDuplicates()
                .doesNotContainAnyElementsOf(held);
        holder.finish();
        Probes heir = new Probes(cluster, 1, "memory-mb=128,yarn.io/gpu=2", "CUDA_VISIBLE_DEVICES");
        assertThat(heir.views().get(0).told()).containsExactlyInAnyOrderElementsOf(held);
        heir.finish();
        others.finish();
    }

    @Test
    @Soak
    void aFullDiskRefusesSubmissionsAndNeitherHarmsARunningJobNorUndoesAKill() throws Exception {
        assumeTrue(
                new Command("unshare", "unshare")
                                .args("-m", "mount", "-t", "tmpfs", "none", "/mnt")
                                .start()
                                .status()
                        == 0,
                "Filling a disk takes the right to mount one");
        Cluster cluster = Cluster.ofOneNode(Cluster.PATIENT);
        Path store = cluster.state().resolve("store");
        // The disk lasts for as long as this process, and so outlives a ResourceManager.
        Program disk = new Command("disk", "unshare")
                .args(
                        "-m",
                        "sh",
                        "-c",
                        "mount -t tmpfs -o size=32m,mode=700 none \"$0\" && echo up && exec sleep 3600",
                        store)
                .start();
        disk.awaitWhileAlive("the mount", () -> disk.stdout().contains("up"));
        cluster.crash(
                0, command -> command.under("nsenter", "-m", "-t", disk.handle().pid()));
        cluster.awaitNodes();
        Path ballast = Path.of("/proc/" + disk.handle().pid() + "/root" + store + "/ballast");
        ApplicationId killed = cluster.client().submitApplication(Applications.submission(cluster, "sleep 1800"));
        ApplicationId finished;

        try (UnmanagedMaster master = new UnmanagedMaster(cluster)) {
            finished = master.id();
            fill(ballast);
            ApplicationSubmissionContext refused = Applications.submission(cluster, "true");
            assertThatThrownBy(() -> cluster.client().submitApplication(refused))
                    .hasMessageContaining("takes no new applications")
                    .hasMessageContaining("disk is full");
            assertThat(cluster.client().getApplications()).hasSize(2);

            cluster.client().killApplication(killed);
            cluster.crash(0, command -> fill(ballast));
            cluster.awaitNodes();
            assertThat(cluster.client().getApplicationReport(killed).getFinalApplicationStatus())
                    .isEqualTo(FinalApplicationStatus.KILLED);

            Container container = master.obtain(128);
            master.start(container, "exit 3");
            assertThat(master.awaitEnd(container).getExitStatus()).isEqualTo(3);
        }
        assertThat(cluster.awaitEnd(finished).getFinalApplicationStatus()).isEqualTo(FinalApplicationStatus.SUCCEEDED);

        Files.delete(ballast);
        new UnmanagedMaster(cluster).close();
    }

    private static void fill(Path ballast) {
        assertThatThrownBy(() ->
                        Files.write(ballast, new byte[32 << 20], StandardOpenOption.CREATE, StandardOpenOption.APPEND))
                .hasMessageContaining("No space left");
    }
}
