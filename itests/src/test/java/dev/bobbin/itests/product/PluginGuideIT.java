package dev.bobbin.itests.product;

import static org.assertj.core.api.Assertions.assertThat;

import dev.bobbin.itests.rig.Caller;
import dev.bobbin.itests.rig.Cluster;
import dev.bobbin.itests.rig.Command;
import dev.bobbin.itests.rig.Disk;
import dev.bobbin.itests.rig.Distribution;
import dev.bobbin.itests.rig.PluginProject;
import dev.bobbin.itests.rig.Program;
import dev.bobbin.itests.rig.Rig;
import dev.bobbin.itests.rig.Soak;
import dev.bobbin.itests.rig.UnmanagedMaster;
import dev.bobbin.itests.rig.Workspace;
import java.nio.file.Path;
import java.util.List;
import java.util.regex.Pattern;
import org.apache.hadoop.yarn.api.records.Container;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.ExtendWith;
import org.junit.jupiter.api.io.TempDir;

/** Types the commands of each guide to writing plugins into one shell. */
@ExtendWith(Rig.class)
class PluginGuideIT {
    private static final String POLICIES = "docs/writing-plugins.md";
    private static final String DEVICES = "docs/writing-device-plugins.md";

    /** A container runs meanwhile, and a client keeps calling. */
    @Test
    @Soak
    void theGuideLeadsFromNothingToALiveSwap(@TempDir Path elsewhere) throws Exception {
        Cluster cluster = Cluster.local();
        Path gate = Workspace.folder("gate").resolve("open");
        Program shell;
        try (UnmanagedMaster master = new UnmanagedMaster(cluster);
                Caller caller = new Caller(cluster)) {
            Container bystander = master.obtain(128);
            master.start(bystander, "until [ -e " + gate + " ]; do sleep 0.5; done");

            shell = follow(POLICIES, cluster, elsewhere);

            Disk.write(gate, "");
            assertThat(master.awaitEnd(bystander).getExitStatus()).isZero();
            assertThat(caller.rounds()).isPositive();
        }

        assertThat(shell.stdout()).contains("Tests run: 2, Failures: 0", "hello from least-first");
        assertThat(Pattern.compile("least-first (1\\.0\\.0\\.\\d{14})")
                        .matcher(shell.stdout())
                        .results()
                        .map(version -> version.group(1))
                        .distinct())
                .hasSize(2);
        String source = Disk.read(
                elsewhere.resolve("least-first/src/main/java/org/example/scheduler/LeastFirstScheduler.java"));
        assertThat(source)
                .contains(blocks(POLICIES, "java").get(0).replace("application.arrival()", "-application.arrival()"));
        assertThat(source.lines()).hasSizeLessThan(40);
    }

    @Test
    @Soak
    void theGuideToDevicesLeadsFromNothingToAnUpgrade(@TempDir Path elsewhere) {
        Program shell = follow(DEVICES, Cluster.local(), elsewhere);

        assertThat(shell.stdout().lines()).containsSubsequence("widget-0,widget-1", "widget-0");
        assertThat(Disk.read(elsewhere.resolve("widgets/src/main/java/org/example/device/WidgetsDevices.java")))
                .contains(blocks(DEVICES, "java").get(0).replace("WIDGETS", "VISIBLE_WIDGETS"));
    }

    private static Program follow(String guide, Cluster cluster, Path folder) {
        return PluginProject.withOfflineMaven(new Command("guide", "bash"))
                .args("-exc", "cd \"$0\"\n" + String.join("", blocks(guide, "sh")), folder)
                .env("BOBBIN_CONF_DIR", cluster.conf())
                .env("BOBBIN_OPTS", Distribution.JVM)
                .succeeds();
    }

    private static List<String> blocks(String guide, String language) {
        return Pattern.compile("(?ms)^```" + language + "\n(.*?)^```$")
                .matcher(Disk.read(Distribution.HOME.resolve(guide)))
                .results()
                .map(block -> block.group(1))
                .toList();
    }
}
