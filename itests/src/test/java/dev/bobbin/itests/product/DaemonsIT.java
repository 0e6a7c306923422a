package dev.bobbin.itests.product;

import static org.assertj.core.api.Assertions.assertThat;

import dev.bobbin.itests.jobs.ProcessTree;
import dev.bobbin.itests.rig.Applications;
import dev.bobbin.itests.rig.Cluster;
import dev.bobbin.itests.rig.Disk;
import dev.bobbin.itests.rig.Distribution;
import dev.bobbin.itests.rig.Make;
import dev.bobbin.itests.rig.Ports;
import dev.bobbin.itests.rig.Program;
import dev.bobbin.itests.rig.Rig;
import dev.bobbin.itests.rig.Workspace;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFilePermissions;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.ExtendWith;

/** Commands that start a cluster leave nothing behind. */
@ExtendWith(Rig.class)
class DaemonsIT {
    @Test
    void theDemoSwapsTheSchedulerUnderAJob() {
        Path temporary = Workspace.folder("tmp");

        Program demo = Distribution.bobbin("demo").env("TMPDIR", temporary).succeeds();

        assertThat(demo.stdout())
                .containsSubsequence(
                        "swapped to fair", "swapped to fifo", "swapped to capacity", "none was lost", "a sieve agrees");
        assertThat(demo.stderr()).isEmpty();
        assertThat(temporary).isEmptyDirectory();
    }

    @Test
    void localStopsCleanlyOnSigterm() throws Exception {
        assertStopsCleanly(Cluster.local());
    }

    @Test
    void separateDaemonsStopCleanlyOnSigterm() throws Exception {
        assertStopsCleanly(Cluster.ofDaemons(Make.BOBBIN, Make.BOBBIN, Map.of()));
    }

    @Test
    void aNodeThatIsStillStartingStopsCleanlyOnSigterm() throws Exception {
        Path home = Workspace.folder("starting");
        Path script = Disk.write(
                home.resolve("check"),
                "#!/bin/sh\ncd %s; touch waiting; until [ -e go ]; do sleep 0.1; done\n".formatted(home));
        Files.setPosixFilePermissions(script, PosixFilePermissions.fromString("rwx------"));
        int port = Ports.block();
        Disk.writeSettings(
                home.resolve("yarn-site.xml"),
                Map.of(
                        "bobbin.state-dir", home + "/state",
                        "bobbin.nodemanager.container-user", "nodemanager",
                        "hadoop.tmp.dir", home + "/tmp",
                        "yarn.resourcemanager.resource-tracker.address", "127.0.0.1:" + port,
                        "yarn.nodemanager.webapp.address", "127.0.0.1:" + (port + 1),
                        "yarn.nodemanager.health-checker.script.path", script.toString(),
                        "yarn.nodemanager.health-checker.run-before-startup", "true"));
        Path temporary = Workspace.folder("tmp");
        Program early = Distribution.bobbin("nodemanager")
                .args("--conf", home)
                .env("TMPDIR", temporary)
                .start();
        early.awaitWhileAlive(
                "its framework", () -> !Disk.list(temporary).isEmpty() || Files.exists(home.resolve("state")));
        early.terminate();
        assertThat(early.exits(0).stderr()).doesNotContain("nterrupt", "\tat ");

        Files.deleteIfExists(home.resolve("waiting"));
        Program node = Distribution.bobbin("nodemanager").args("--conf", home).start();
        node.awaitWhileAlive("its health check", () -> Files.exists(home.resolve("waiting")));

        node.terminate();
        Disk.write(home.resolve("go"), "");

        assertThat(node.exits(0).stderr()).contains("has stopped").doesNotContain(" ERROR ", "nterrupt", "\tat ");
    }

    private static void assertStopsCleanly(Cluster cluster) throws Exception {
        ProcessTree tree = new ProcessTree();
        cluster.client().submitApplication(Applications.submission(cluster, tree.script()));
        List<ProcessHandle> processes = new ArrayList<>(tree.awaitProcesses(1));
        Path folder = cluster.conf().getParent().toRealPath();
        for (Program daemon : cluster.daemons()) {
            assertThat(daemon.handle().info().command())
                    .as("the launcher has become the JVM")
                    .hasValueSatisfying(command -> assertThat(command).endsWith("/java"));
            assertThat(openFiles(daemon))
                    .as("the framework's cache is with the state, where no cleaner of temporary files comes")
                    .filteredOn(file -> file.toString().contains("/bobbin-framework-"))
                    .isNotEmpty()
                    .allMatch(file -> file.startsWith(folder));
            daemon.handle().descendants().forEach(processes::add);
        }

        cluster.close();

        assertThat(processes).noneMatch(Program::isRunning);
        for (Program daemon : cluster.daemons()) {
            daemon.exits(0);
            assertThat(daemon.stdout() + daemon.stderr()).doesNotContain(" ERROR ", "\tat ");
        }
    }

    private static List<Path> openFiles(Program daemon) throws IOException {
        List<Path> files = new ArrayList<>();
        for (Path descriptor : Disk.list(Path.of("/proc/" + daemon.handle().pid() + "/fd"))) {
            // Unlike toRealPath, this takes sockets, and descriptors that have been closed meanwhile.
            files.add(descriptor.toFile().getCanonicalFile().toPath());
        }
        return files;
    }
}
