package dev.bobbin.testkit.kernel;

import static org.assertj.core.api.Assertions.assertThat;

import dev.bobbin.cluster.protocol.ClusterListener;
import dev.bobbin.cluster.report.ApplicationReport;
import dev.bobbin.cluster.report.Charge;
import dev.bobbin.testkit.TestApplication;
import dev.bobbin.testkit.TestNode;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import org.junit.jupiter.api.Test;

class ChargesTest extends KernelTest {
    private final List<Charge> last = new ArrayList<>();

    private long take(TestApplication application) {
        return cluster.kernel()
                .charges()
                .take(application.id())
                .orElseThrow()
                .seconds()
                .vcores();
    }

    private void restartAfter(long chargedUntil) {
        cluster.restart();
        cluster.kernel().charges().resumeFrom(chargedUntil);
        cluster.kernel().listen(new ClusterListener() {
            @Override
            public void applicationSettled(ApplicationReport report, Optional<Charge> charge, long containers) {
                charge.ifPresent(last::add);
            }
        });
    }

    @Test
    void eachSecondIsChargedOnceThroughARestart() {
        TestNode node = cluster.addNode(room(4));
        TestApplication application = running("default", 3);
        cluster.elapse(Duration.ofSeconds(100));
        application.complete(1);
        // This stores the seconds of the container that has ended.
        cluster.kernel().clients().prioritise(application.id(), 0);
        assertThat(cluster.kernel()
                        .charges()
                        .peek(application.id())
                        .orElseThrow()
                        .seconds()
                        .vcores())
                .isEqualTo(300);
        assertThat(List.of(take(application), take(application))).containsExactly(300L, 0L);
        long saved = cluster.now();

        cluster.elapse(Duration.ofSeconds(20));
        assertThat(take(application)).as("taken, and lost in the crash").isEqualTo(40);
        restartAfter(saved);
        cluster.stall(Duration.ofSeconds(5));
        assertThat(take(application)).as("before its node is back").isZero();
        node.register();
        application.register();
        assertThat(take(application)).isEqualTo(50);

        cluster.elapse(Duration.ofSeconds(7));
        application.finish();
        assertThat(last).singleElement().satisfies(charge -> {
            assertThat(charge.seconds().vcores()).isEqualTo(14);
            assertThat(charge.to() - charge.from()).isEqualTo(7000);
        });
        assertThat(cluster.kernel().charges().take(application.id())).isEmpty();
    }

    @Test
    void anApplicationsEndTellsHowManyContainersItWasGranted() {
        List<Long> granted = new ArrayList<>();
        cluster.kernel().listen(new ClusterListener() {
            @Override
            public void applicationSettled(ApplicationReport report, Optional<Charge> charge, long containers) {
                granted.add(containers);
            }
        });
        cluster.addNode(room(4));
        TestApplication application = running("default", 3);
        application.complete(1);
        application.finish();

        assertThat(granted).containsExactly(3L);
    }

    @Test
    void aSuccessorWhoseClockIsBehindChargesNothingAgain() {
        TestNode node = cluster.addNode(room(4));
        TestApplication application = running("default", 1);
        cluster.elapse(Duration.ofSeconds(10));
        restartAfter(cluster.now() + 30_000);
        node.register();
        application.register();

        assertThat(take(application)).isZero();
        cluster.elapse(Duration.ofSeconds(40));
        assertThat(take(application)).isEqualTo(10);
    }
}
