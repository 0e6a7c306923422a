package dev.bobbin.testkit.conformance;

import static dev.bobbin.testkit.conformance.Verdicts.failures;
import static org.assertj.core.api.Assertions.assertThat;

import dev.bobbin.api.plugin.Plugin;
import dev.bobbin.api.plugin.PluginContext;
import dev.bobbin.api.scheduler.Proposal;
import dev.bobbin.api.scheduler.Rank;
import dev.bobbin.api.scheduler.Scheduler;
import dev.bobbin.api.scheduler.SchedulerPlugin;
import dev.bobbin.api.settings.ConfigurationException;
import dev.bobbin.api.view.ApplicationView;
import dev.bobbin.api.view.AskView;
import dev.bobbin.api.view.PartitionView;
import dev.bobbin.testkit.conformance.Verdict.Finding;
import dev.bobbin.testkit.conformance.Verdict.Result;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.BiFunction;
import java.util.function.Function;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;

class SchedulerChecksTest {
    private volatile boolean isOver;

    @AfterEach
    void letSpinnersGo() {
        isOver = true;
    }

    private static Plugin<?> proposing(Function<PartitionView, Optional<Proposal>> proposer) {
        return FixedPlugin.of(new TakingTurns() {
            @Override
            public Optional<Proposal> propose(PartitionView partition) {
                return proposer.apply(partition);
            }
        });
    }

    private static Plugin<?> ranking(Function<ApplicationView, Rank> ranker) {
        return FixedPlugin.of(new TakingTurns() {
            @Override
            public Rank rank(ApplicationView application) {
                return ranker.apply(application);
            }
        });
    }

    @Test
    void soundOnesPass() throws Exception {
        Verdicts.passesEveryCheck(ranking(application -> Rank.of(-application.arrival())));
        Verdicts.passesEveryCheck(proposing(partition -> partition
                .root()
                .nextAsk()
                .map(ask -> partition.nodes().stream()
                        .filter(ask::fitsOn)
                        .findFirst()
                        .map(node -> Proposal.place(ask, node))
                        .orElse(Proposal.place(ask)))));
    }

    /** Starts work only in the first second of each half minute. */
    private static Plugin<?> batching(BiFunction<AskView, Long, Proposal> waiting) {
        return proposing(partition -> partition.root().nextAsk().map(ask -> {
            long late = partition.now() % 30_000;
            return late < 1000 ? Proposal.place(ask) : waiting.apply(ask, partition.now() - late + 30_000);
        }));
    }

    @Test
    void onesThatWaitOnPurposePass() throws Exception {
        Verdicts.passesEveryCheck(batching((ask, time) -> Proposal.wakeAt(time)));
        Verdicts.passesEveryCheck(batching(Proposal::holdUntil));
    }

    @Test
    void anExceptionIsNamedWithItsLine() throws Exception {
        assertThat(failures(proposing(partition -> {
                    throw new IllegalStateException("oops");
                })))
                .containsPattern(
                        "propose threw java.lang.IllegalStateException: oops, at SchedulerChecksTest.java:\\d+");
    }

    @Test
    void anErrorFails() throws Exception {
        assertThat(failures(ranking(application -> {
                    throw new OutOfMemoryError("pretended");
                })))
                .contains("rank threw java.lang.OutOfMemoryError");
    }

    private static Optional<Proposal> recurse(PartitionView partition) {
        return recurse(partition).filter(proposal -> true);
    }

    @Test
    void aStackOverflowFails() throws Exception {
        assertThat(failures(proposing(SchedulerChecksTest::recurse)))
                .contains("propose threw java.lang.StackOverflowError");
    }

    @Test
    void aNullFails() throws Exception {
        assertThat(failures(proposing(partition -> null))).contains("propose returned null");
    }

    @Test
    void blockingFailsAndTheRestIsSkipped() throws Exception {
        Verdict verdict = Verdicts.of(proposing(partition -> {
            try {
                new CountDownLatch(1).await();
            } catch (InterruptedException e) {
                Thread.currentThread().interrupt();
            }
            return Optional.empty();
        }));

        assertThat(failures(verdict)).contains("propose blocks the scheduling thread, at SchedulerChecksTest.java");
        assertThat(verdict.findings())
                .extracting(Finding::result)
                .startsWith(Result.PASSED, Result.FAILED)
                .endsWith(Result.SKIPPED);
    }

    @Test
    void spinningFailsThoughItIgnoresInterrupts() throws Exception {
        assertThat(failures(proposing(partition -> {
                    while (!isOver) {
                        Thread.onSpinWait();
                    }
                    return Optional.empty();
                })))
                .contains("propose spins");
    }

    @Test
    void overfillingANodeFails() throws Exception {
        assertThat(failures(proposing(partition -> partition
                        .root()
                        .nextAsk()
                        .flatMap(
                                ask -> partition.nodes().stream().findFirst().map(node -> Proposal.place(ask, node))))))
                .contains("without overfilling a node: It proposed to overfill host1:8041, with memory-mb=9216");
    }

    @Test
    void takingReservedRoomFails() throws Exception {
        assertThat(failures(proposing(partition -> partition
                        .root()
                        .nextAsk()
                        .map(ask -> partition.nodes().stream()
                                .filter(node ->
                                        ask.shape().fitsIn(node.capacity().minus(node.used())))
                                .findFirst()
                                .map(node -> Proposal.place(ask, node))
                                .orElse(Proposal.place(ask))))))
                .contains("for which fitsOn is false");
    }

    @Test
    void ignoringAMaximumFails() throws Exception {
        assertThat(failures(proposing(partition -> partition.leaves().stream()
                        .flatMap(leaf -> leaf.applications().stream())
                        .flatMap(application -> application.asks().stream())
                        .findFirst()
                        .map(Proposal::place))))
                .contains("maximums of queues: It proposed an ask that the maximum of root.capped holds back");
    }

    @Test
    void placingNothingFails() throws Exception {
        assertThat(failures(proposing(partition -> Optional.empty())))
                .contains("before the first node: The kernel's guard dropped it: placed nothing");
    }

    @Test
    void placingNothingLargeFails() throws Exception {
        assertThat(failures(proposing(partition -> partition
                        .root()
                        .nextAsk()
                        .filter(ask -> ask.shape().memory() <= 1024)
                        .map(Proposal::place))))
                .startsWith(MixedWorkload.CLAIM);
    }

    @Test
    void ranksMustBeNumbersAndSteady() throws Exception {
        assertThat(failures(
                        ranking(application -> Rank.of(0.0 / application.used().memory()))))
                .contains("division by zero");
        AtomicInteger calls = new AtomicInteger();
        assertThat(failures(ranking(application -> Rank.of(calls.incrementAndGet()))))
                .contains("which had not changed");
    }

    @Test
    void aPluginThatDoesNotStartIsNotTriedFurther() throws Exception {
        SchedulerPlugin choosy = new SchedulerPlugin() {
            @Override
            public String name() {
                return "choosy";
            }

            @Override
            public Scheduler create(PluginContext context) {
                context.settings().text("flavour").orElseThrow(() -> new ConfigurationException("Set flavour."));
                return new TakingTurns();
            }
        };

        assertThat(failures(choosy)).isEqualTo("starts, and starts again beside itself: Set flavour.");
        Conformance.check(choosy, Map.of("flavour", "plain", "yarn.scheduler.minimum-allocation-mb", "3000"))
                .requireSound();
    }
}
