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
import dev.bobbin.itests.rig.UnmanagedMaster;
import dev.bobbin.itests.rig.Workspace;
import java.nio.file.Path;
import java.util.List;
import java.util.regex.Pattern;
import org.apache.hadoop.yarn.api.records.Container;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.ExtendWith;
import org.junit.jupiter.api.io.TempDir;

/** Types the commands of {@code docs/writing-plugins.md} into one shell, while a container runs and a client keeps calling. */
@ExtendWith(Rig.class)
class PluginGuideIT {
    private final String guide = Disk.read(Distribution.HOME.resolve("docs/writing-plugins.md"));

    @Test
    void theGuideLeadsFromNothingToALiveSwap(@TempDir Path elsewhere) throws Exception {
        Cluster cluster = Cluster.local();
        Path gate = Workspace.folder("gate").resolve("open");
        Program shell;
        try (UnmanagedMaster master = new UnmanagedMaster(cluster);
                Caller caller = new Caller(cluster)) {
            Container bystander = master.obtain(128);
            master.start(bystander, "until [ -e " + gate + " ]; do sleep 0.5; done");

            shell = PluginProject.withOfflineMaven(new Command("guide", "bash"))
                    .args("-exc", "cd \"$0\"\n" + String.join("", blocks("sh")), elsewhere)
                    .env("BOBBIN_CONF_DIR", cluster.conf())
                    .env("BOBBIN_OPTS", Distribution.JVM)
                    .succeeds();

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
        assertThat(source).contains(blocks("java").get(0).replace("application.arrival()", "-application.arrival()"));
        assertThat(source.lines()).hasSizeLessThan(40);
    }

    private List<String> blocks(String language) {
        return Pattern.compile("(?ms)^```" + language + "\n(.*?)^```$")
                .matcher(guide)
                .results()
                .map(block -> block.group(1))
                .toList();
    }
}
