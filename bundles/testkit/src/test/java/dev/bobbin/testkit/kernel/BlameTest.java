package dev.bobbin.testkit.kernel;

import static org.assertj.core.api.Assertions.assertThat;

import dev.bobbin.api.scheduler.Proposal;
import dev.bobbin.api.scheduler.Rank;
import dev.bobbin.api.scheduler.Scheduler;
import dev.bobbin.api.view.ApplicationView;
import dev.bobbin.api.view.PartitionView;
import dev.bobbin.api.view.Refusal;
import dev.bobbin.cluster.report.Wait;
import dev.bobbin.testkit.TestApplication;
import java.time.Duration;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import org.junit.jupiter.api.Test;

/** Who is named when a policy throws, and when an ask waits. */
class BlameTest extends KernelTest {
    private static void choke(ApplicationView application) {
        if (application.tags().contains("odd")) {
            throw new IllegalStateException("oops");
        }
    }

    /** With the id of the odd application as ID. */
    private String causeUnder(Scheduler scheduler) {
        cluster.use("choosy", scheduler).addNode(room(4));
        running("default", 1);
        TestApplication odd = cluster.submit("bob", "default", Set.of("odd")).ask(ONE, 1);
        cluster.settle();
        return cluster.kernel()
                .policies()
                .current()
                .failures()
                .get(0)
                .cause()
                .replace(odd.id().toString(), "ID");
    }

    @Test
    void aRankThatThrowsNamesItsApplication() {
        assertThat(causeUnder(new Scheduler() {
                    @Override
                    public Rank rank(ApplicationView application) {
                        choke(application);
                        return Rank.EQUAL;
                    }
                }))
                .isEqualTo(
                        "threw java.lang.IllegalStateException: oops, when it was asked about ID of bob in root.default");
    }

    @Test
    void aProposalThatThrowsNamesTheApplicationThatItLookedAtLast() {
        assertThat(causeUnder(new Scheduler() {
                    @Override
                    public Optional<Proposal> propose(PartitionView partition) {
                        partition.leaves().get(0).applications().forEach(BlameTest::choke);
                        return Scheduler.super.propose(partition);
                    }
                }))
                .endsWith("oops, when it had last looked at ID of bob in root.default");
    }

    @Test
    void oneThatHasLookedAtNoneNamesNone() {
        assertThat(causeUnder(new Scheduler() {
                    @Override
                    public Optional<Proposal> propose(PartitionView partition) {
                        if (partition.leaves().get(0).applications().size() > 1) {
                            throw new IllegalStateException("oops");
                        }
                        return Scheduler.super.propose(partition);
                    }
                }))
                .endsWith("oops");
    }

    private Wait waitOf(TestApplication application) {
        return cluster.settle().kernel().reports().waits(application.id()).get(0);
    }

    @Test
    void anAskIsPassedOverOnceItsRoomGoesToAQueueBeyondItsGuarantee() {
        cluster.use("first-queue-first", new Plan(Map.of("root.a", 1.0, "root.b", 1.0)) {
                    @Override
                    double guaranteeOf(String queue) {
                        return 0.5;
                    }
                })
                .addNode(room(4));
        TestApplication favoured = running("a", 99);
        TestApplication starved = running("b", 1);
        cluster.elapse(Duration.ofSeconds(1));
        assertThat(waitOf(starved).refusal().reason()).isEqualTo(Refusal.Reason.NO_ROOM);

        favoured.complete(1);

        assertThat(waitOf(starved).text())
                .endsWith(
                        "the scheduler has passed it over, and has given room that would have done to " + favoured.id()
                                + ". That one's queue root.a is beyond its guarantee, and root.b is short of its own.");
    }

    @Test
    void oneThatWaitsItsTurnIsNotPassedOverButOneThatIsOvertakenIs() {
        cluster.addNode(room(4));
        TestApplication first = running("default", 99);
        TestApplication second = running("default", 1);
        cluster.elapse(Duration.ofSeconds(1));
        first.complete(1);
        assertThat(waitOf(second).refusal().reason()).isEqualTo(Refusal.Reason.NO_ROOM);

        cluster.use("newest-first", new Scheduler() {
            @Override
            public Rank rank(ApplicationView application) {
                return Rank.of(-application.arrival());
            }
        });
        running("default", 1);
        cluster.elapse(Duration.ofSeconds(1));
        first.complete(1);

        assertThat(waitOf(second).refusal().reason()).isEqualTo(Refusal.Reason.PASSED_OVER);
        assertThat(waitOf(second).text()).endsWith("That one was submitted later.");
    }
}
