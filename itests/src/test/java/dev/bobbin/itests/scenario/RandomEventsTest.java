package dev.bobbin.itests.scenario;

import static org.assertj.core.api.Assertions.assertThat;

import dev.bobbin.cluster.Reports;
import dev.bobbin.cluster.report.ApplicationReport;
import dev.bobbin.itests.rig.Soak;
import dev.bobbin.kernel.protocol.QueueReport;
import dev.bobbin.kernel.protocol.Usage;
import java.io.IOException;
import java.util.List;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.ShrinkingMode;
import net.jqwik.api.Tag;

/** Whatever nodes, masters and operators do, and in whatever order, the books stay true. */
class RandomEventsTest {
    private static final int EVENTS = 400;

    @Property(tries = 50, seed = "20260101", shrinking = ShrinkingMode.OFF)
    void theLedgerStaysConsistentThroughRandomEventsAndSwaps(@ForAll long seed) throws IOException {
        play(seed);
    }

    @Tag(Soak.TAG)
    @Property(tries = 300, seed = "20260101", shrinking = ShrinkingMode.OFF)
    void andThroughManyMore(@ForAll long seed) throws IOException {
        play(seed);
    }

    private static void play(long seed) throws IOException {
        try (RandomCluster cluster = new RandomCluster(seed)) {
            for (int event = 0; event < EVENTS; event++) {
                cluster.randomEvent();
                assertThat(cluster.kernel().audit()).as("after event %d", event).isEmpty();
            }
            Reports reports = cluster.kernel().reports();
            List<ApplicationReport> all = reports.applications();
            assertThat(reports.cluster().applications())
                    .allSatisfy((state, count) -> assertThat(all)
                            .filteredOn(each -> each.state() == state)
                            .hasSize(count));
            assertThat(cluster.kernel().policies().current().failures())
                    .allMatch(failure ->
                            failure.name().equals("erratic") && !failure.cause().startsWith("threw"));

            cluster.killAll();

            assertThat(cluster.kernel().reports().cluster().usage()).isEqualTo(Usage.NONE);
            assertThat(cluster.kernel().reports().queues().flatten())
                    .noneMatch(queue -> queue.state() == QueueReport.State.DRAINING);
        }
    }
}
