package dev.bobbin.testkit.kernel;

import static org.assertj.core.api.Assertions.assertThat;

import dev.bobbin.api.scheduler.Proposal;
import dev.bobbin.api.scheduler.Scheduler;
import dev.bobbin.api.view.ContainerView;
import dev.bobbin.api.view.PartitionView;
import dev.bobbin.cluster.report.ApplicationReport;
import dev.bobbin.testkit.TestApplication;
import dev.bobbin.testkit.TestNode;
import java.time.Duration;
import java.util.List;
import java.util.Optional;
import org.junit.jupiter.api.Test;

/** The kernel keeps no timer that has lost its purpose. One that it kept would have it ask to be woken. */
class ObsoleteTimersTest extends KernelTest {
    private static final Duration MINUTE = Duration.ofMinutes(1);

    private Duration sleep() {
        return Duration.ofMillis(cluster.settle().kernel().advance() - cluster.now());
    }

    @Test
    void onlyTheLatestLifetimeOfALiveApplicationHasOne() {
        TestApplication application = cluster.submit("ann", "default");
        for (int seconds = 1; seconds <= 60; seconds++) {
            cluster.kernel().clients().expireAt(application.id(), cluster.now() + 1000L * seconds);
        }
        assertThat(sleep()).isEqualTo(MINUTE);

        application.finish();
        assertThat(sleep()).isGreaterThan(MINUTE);
    }

    @Test
    void aMasterThatIsCleaningUpOutlivesItsLifetime() {
        cluster.addNode(room(1));
        TestApplication application = cluster.submit("ann", "default", ONE);
        cluster.settle();
        application.startMaster();
        cluster.kernel().clients().expireAt(application.id(), cluster.now() + 1000);

        application.finish();
        cluster.elapse(MINUTE);

        assertThat(application.report().state()).isEqualTo(ApplicationReport.State.FINISHED);
    }

    @Test
    void aResizeReplacesTheTimeoutOfTheOneBefore() {
        TestNode node = cluster.addNode(room(4));
        TestApplication application = running("default", 4);
        cluster.kernel().nodeControl().resize(node.spec().id(), room(2), Optional.of(Duration.ofSeconds(5)));

        cluster.kernel().nodeControl().resize(node.spec().id(), room(2), Optional.of(MINUTE));
        assertThat(sleep()).isEqualTo(MINUTE);
        cluster.elapse(Duration.ofSeconds(10));
        assertThat(application.containers()).hasSize(4);

        cluster.kernel().nodes().unregister(node.spec().id());
        assertThat(sleep()).isGreaterThan(MINUTE);
    }

    @Test
    void aVictimThatEndsWithinItsGraceLeavesNone() {
        cluster.use("preempting", new Scheduler() {
            @Override
            public List<Proposal> review(PartitionView partition) {
                List<ContainerView> all =
                        List.copyOf(partition.nodes().iterator().next().containers());
                return partition.leaves().get(0).applications().stream()
                        .flatMap(application -> application.asks().stream())
                        .<Proposal>map(ask -> new Proposal.Preempt(all, ask, MINUTE))
                        .toList();
            }
        });
        cluster.addNode(room(1));
        TestApplication victim = running("default", 1);
        cluster.submit("bob", "default").ask(ONE, 1);
        cluster.elapse(Duration.ofSeconds(2));
        assertThat(victim.heartbeat().warned()).hasSize(1);

        victim.complete(1);
        cluster.elapse(Duration.ofSeconds(2));

        assertThat(sleep()).isGreaterThan(MINUTE);
    }
}
