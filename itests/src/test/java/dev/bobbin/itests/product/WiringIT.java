package dev.bobbin.itests.product;

import static org.assertj.core.api.Assertions.assertThat;

import dev.bobbin.itests.rig.Cluster;
import dev.bobbin.itests.rig.Command;
import dev.bobbin.itests.rig.Disk;
import dev.bobbin.itests.rig.Distribution;
import dev.bobbin.itests.rig.Program;
import dev.bobbin.itests.rig.Rig;
import dev.bobbin.itests.rig.Soak;
import dev.bobbin.itests.rig.Workspace;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.ExtendWith;

/** The daemons as sets of bundles. */
@ExtendWith(Rig.class)
class WiringIT {
    @Soak
    @Test
    void eachDaemonRunsOnTheBundlesOfItsBndrunAndStopsWithItsLauncher() {
        try (Cluster cluster = Cluster.ofBndruns()) {
            assertThat(cluster.bobbin("run")
                            .args("--", "echo", "hello")
                            .succeeds()
                            .stdout())
                    .contains("hello");

            for (Program bnd :
                    List.of(cluster.daemons().get(1), cluster.daemons().get(0))) {
                bnd.handle().children().forEach(ProcessHandle::destroy);
                bnd.status();
                assertThat(bnd.stdout() + bnd.stderr()).contains("The daemon has stopped");
            }
        }
    }

    @Test
    void aMissingBundleIsNamedByTheServiceThatItProvides() throws IOException {
        Path home = Workspace.folder("incomplete").resolve("bobbin");
        new Command("cp", "cp").args("-al", Distribution.HOME, home).succeeds();
        Files.delete(home.resolve("bundles/bobbin-hadoop-node-" + System.getProperty("bobbin.version") + ".jar"));
        Path conf = Workspace.folder("conf");
        Disk.writeSettings(
                conf.resolve("yarn-site.xml"),
                Map.of(
                        "bobbin.state-dir",
                        conf + "/state",
                        "yarn.resourcemanager.hostname",
                        "localhost",
                        "yarn.nodemanager.hostname",
                        "localhost"));

        Program node = new Command("nodemanager", home.resolve("bin/bobbin"))
                .args("nodemanager", "--conf", conf)
                .exits(1);

        assertThat(node.stderr())
                .endsWith(
                        "bobbin: This installation is incomplete: no bundle provides dev.bobbin.node.port.NodePorts.\n");
    }
}
