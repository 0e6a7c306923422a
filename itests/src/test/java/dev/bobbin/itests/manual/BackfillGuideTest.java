package dev.bobbin.itests.manual;

import static org.assertj.core.api.Assertions.assertThat;

import dev.bobbin.api.placement.Constraint;
import dev.bobbin.api.resource.Resources;
import dev.bobbin.api.scheduler.SchedulerPlugin;
import dev.bobbin.itests.rig.Workspace;
import dev.bobbin.kernel.protocol.AskRow;
import dev.bobbin.testkit.TestApplication;
import dev.bobbin.testkit.TestCluster;
import dev.bobbin.testkit.conformance.Conformance;
import java.net.URL;
import java.net.URLClassLoader;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Set;
import javax.tools.ToolProvider;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Compiles the scheduler that the guide prints, and runs it. */
class BackfillGuideTest {
    private static final Resources ONE = Resources.of(1024, 1);

    @TempDir
    Path folder;

    @Test
    void itsSchedulerIsShortAndSoundAndBackfills() throws Exception {
        String guide = Files.readString(Workspace.CHECKOUT.resolve("docs/writing-backfill.md"));
        int start = guide.indexOf("```java\n") + "```java\n".length();
        String source = guide.substring(start, guide.indexOf("```", start));
        assertThat(source.lines()).hasSizeLessThan(100);
        Path file = Files.writeString(folder.resolve("EasyScheduler.java"), source);
        assertThat(ToolProvider.getSystemJavaCompiler()
                        .run(null, null, null, "-proc:none", "-d", folder.toString(), file.toString()))
                .isZero();

        try (URLClassLoader loader = new URLClassLoader(
                new URL[] {folder.toUri().toURL()}, getClass().getClassLoader())) {
            SchedulerPlugin plugin = loader.loadClass("org.example.scheduler.EasyScheduler")
                    .asSubclass(SchedulerPlugin.class)
                    .getConstructor()
                    .newInstance();
            Conformance.check(plugin).requireSound();
            assertBackfills(TestCluster.in(folder).use(plugin));
        }
    }

    private static void assertBackfills(TestCluster cluster) {
        cluster.addNodes(4, ONE);
        TestApplication running = gang(cluster, 2, "5m");
        TestApplication wide = gang(cluster, 4, "1h");
        TestApplication tooLong = gang(cluster, 1, "1h");
        TestApplication brief = gang(cluster, 1, "2m");
        cluster.elapse(Duration.ofMinutes(1));
        assertThat(tooLong.containers()).isEmpty();
        assertThat(brief.containers()).hasSize(1);

        List.of(running, brief).forEach(TestApplication::finish);
        cluster.settle();
        assertThat(wide.containers()).hasSize(4);
    }

    private static TestApplication gang(TestCluster cluster, int containers, String estimate) {
        return cluster.submit("ann", "default", Set.of("bobbin.estimate=" + estimate))
                .ask(AskRow.request(1, ONE, containers, Set.of(AskRow.GANG), Constraint.none()));
    }
}
