package dev.bobbin.cluster;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.bobbin.api.cluster.ApplicationId;
import dev.bobbin.api.cluster.AttemptId;
import dev.bobbin.api.cluster.ContainerId;
import dev.bobbin.api.cluster.NodeId;
import dev.bobbin.api.plugin.PluginKind;
import dev.bobbin.api.queue.User;
import dev.bobbin.api.ranker.Demand;
import dev.bobbin.api.ranker.Ranker;
import dev.bobbin.api.resource.ResourceTypes;
import dev.bobbin.api.resource.Resources;
import dev.bobbin.api.scheduler.Proposal;
import dev.bobbin.api.scheduler.Scheduler;
import dev.bobbin.api.settings.Settings;
import dev.bobbin.api.view.NodeView;
import dev.bobbin.api.view.PartitionView;
import dev.bobbin.cluster.protocol.Allocation;
import dev.bobbin.cluster.protocol.ClusterSettings;
import dev.bobbin.cluster.protocol.MasterUpdate;
import dev.bobbin.cluster.protocol.NodeStatus;
import dev.bobbin.cluster.protocol.Ownership;
import dev.bobbin.cluster.protocol.Payload;
import dev.bobbin.cluster.protocol.Submission;
import dev.bobbin.cluster.report.MasterAddress;
import dev.bobbin.kernel.KernelClock;
import dev.bobbin.kernel.KernelSettings;
import dev.bobbin.kernel.policy.PolicyReport;
import dev.bobbin.kernel.policy.PreparedPolicy;
import dev.bobbin.kernel.protocol.AskRow;
import dev.bobbin.kernel.protocol.Grant;
import dev.bobbin.kernel.protocol.KernelException;
import dev.bobbin.kernel.protocol.KernelException.Fault;
import dev.bobbin.kernel.protocol.NodeSpec;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.ByteBuffer;
import java.nio.channels.Pipe;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.OptionalInt;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.concurrent.Semaphore;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.concurrent.atomic.AtomicLong;
import java.util.concurrent.locks.LockSupport;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;

class ClusterLoopTest {
    private static final Resources ONE = Resources.of(1024, 1);

    private final AtomicLong now = new AtomicLong(1_000_000);
    private final KernelClock clock = now::get;
    private final ClusterLoop loop = ClusterLoop.start(new Cluster(
            ClusterSettings.from(Settings.of(Map.of(KernelSettings.HANG_LIMIT, "500")), ResourceTypes.DEFAULT), clock));

    @AfterEach
    void stop() {
        loop.close();
    }

    private AttemptId registerMaster() {
        return loop.call(kernel -> {
            ApplicationId id = kernel.clients().newApplication();
            kernel.clients()
                    .submit(new Submission(
                            id,
                            Ownership.of(User.named("alice")),
                            "",
                            "",
                            "",
                            OptionalInt.empty(),
                            Set.of(),
                            List.of(),
                            Optional.empty(),
                            Submission.Retries.DEFAULT,
                            Optional.empty(),
                            Payload.EMPTY));
            AttemptId attempt = new AttemptId(id, 1);
            kernel.masters().register(attempt, MasterAddress.NONE);
            return attempt;
        });
    }

    @Test
    void concurrentMastersEachGetTheirGrantInTheCallThatAsksForIt() throws InterruptedException, ExecutionException {
        NodeSpec node = new NodeSpec(new NodeId("host", 1), 2, "/rack", "", Resources.of(8192, 8), "");
        loop.run(kernel -> kernel.nodes().register(node, NodeStatus.IDLE, Set.of()));
        ExecutorService pool = Executors.newFixedThreadPool(8);
        List<Future<?>> masters = new ArrayList<>();
        for (int master = 0; master < 8; master++) {
            masters.add(pool.submit(() -> {
                AttemptId attempt = registerMaster();
                List<ContainerId> held = List.of();
                for (int call = 0; call < 200; call++) {
                    Allocation answer =
                            loop.allocate(attempt, MasterUpdate.of(List.of(AskRow.anywhere(1, ONE, 1)), held));
                    held = answer.granted().stream().map(Grant::id).toList();
                    assertThat(held).hasSize(1);
                }
            }));
        }
        pool.shutdown();

        for (Future<?> master : masters) {
            master.get();
        }
        assertThat(loop.call(Cluster::audit)).isEmpty();
    }

    @Test
    void aRefusalReachesItsCallerAndTheLoopGoesOn() {
        AttemptId unknown = new AttemptId(new ApplicationId(1, 1), 1);

        assertThatThrownBy(() -> loop.allocate(unknown, MasterUpdate.of(List.of(), List.of())))
                .isInstanceOfSatisfying(
                        KernelException.class,
                        refusal -> assertThat(refusal.fault()).isEqualTo(Fault.UNKNOWN_ATTEMPT));
        assertThat(registerMaster().number()).isEqualTo(1);
    }

    @Test
    void callsFailAfterTheLoopIsClosed() {
        loop.close();

        assertThatThrownBy(this::registerMaster).hasMessageContaining("shutting down");
        assertThat(loop.failed()).isNotDone();
    }

    @Test
    void theHostHearsWhenTheThreadDies() {
        OutOfMemoryError cause = new OutOfMemoryError("scripted");

        assertThatThrownBy(() -> loop.run(kernel -> {
                    throw cause;
                }))
                .isInstanceOf(KernelException.class);

        assertThat(loop.failed()).isCompletedWithValue(cause);
    }

    private void proposing(Runnable beforeEachProposal) {
        NodeSpec node = new NodeSpec(new NodeId("host", 1), 2, "/rack", "", Resources.of(8192, 8), "");
        loop.run(kernel -> kernel.nodes().register(node, NodeStatus.IDLE, Set.of()));
        Scheduler scheduler = new Scheduler() {
            @Override
            public Optional<Proposal> propose(PartitionView partition) {
                beforeEachProposal.run();
                return Scheduler.super.propose(partition);
            }
        };
        loop.run(
                kernel -> kernel.policies().adopt(new PreparedPolicy.OfScheduler("test", scheduler, Optional.empty())));
    }

    private PolicyReport inForce() {
        return loop.call(kernel -> kernel.policies().current());
    }

    private Allocation askForOne(AttemptId attempt) {
        return loop.allocate(attempt, MasterUpdate.of(List.of(AskRow.anywhere(1, ONE, 1)), List.of()));
    }

    @Test
    void aCallThatComesDuringARoundIsServedBeforeTheNext() {
        AtomicInteger proposals = new AtomicInteger();
        CompletableFuture<Integer> proposalsWhenServed = new CompletableFuture<>();
        proposing(() -> {
            // Each proposal uses up a round.
            now.addAndGet(10);
            if (proposals.incrementAndGet() == 1) {
                proposalsWhenServed.completeAsync(() -> loop.call(kernel -> proposals.get()));
                while (loop.load().waitingCalls() == 0) {
                    Thread.yield();
                }
            }
        });

        loop.allocate(
                registerMaster(),
                MasterUpdate.of(List.of(AskRow.anywhere(1, ONE, 1), AskRow.anywhere(2, ONE, 1)), List.of()));

        assertThat(proposalsWhenServed.join()).isEqualTo(1);
    }

    @Test
    void aCallOutlivesTheThreadThatHangsInItAndThatThreadChangesNothingWhenItWakes() throws InterruptedException {
        Semaphore gate = new Semaphore(0);
        CompletableFuture<Thread> stuck = new CompletableFuture<>();
        proposing(() -> {
            stuck.complete(Thread.currentThread());
            gate.acquireUninterruptibly();
        });
        AttemptId attempt = registerMaster();

        assertThat(askForOne(attempt).granted()).hasSize(1);
        assertThat(loop.load().abandonedThreads()).isEqualTo(1);
        assertThat(inForce().failures())
                .singleElement()
                .extracting(PolicyReport.Failure::cause)
                .asString()
                .contains("held up the scheduling thread for 500 ms", "ClusterLoopTest");

        gate.release();
        stuck.join().join();
        assertThat(askForOne(attempt).granted()).hasSize(1);
        assertThat(loop.call(kernel -> kernel.reports().cluster()).usage().containers())
                .isEqualTo(2);
        assertThat(loop.call(Cluster::audit)).isEmpty();
    }

    @Test
    void aTurnOfShortCallsThatOutlastsTheLimitIsNoHang() {
        proposing(() -> LockSupport.parkNanos(1_000_000));
        AttemptId attempt = registerMaster();
        NodeSpec large = new NodeSpec(new NodeId("large", 1), 2, "/rack", "", Resources.NONE.plusTimes(ONE, 1500), "");
        loop.run(kernel -> kernel.nodes().register(large, NodeStatus.IDLE, Set.of()));

        // The clock stands still, so all of it happens in one round.
        Allocation answer = loop.allocate(attempt, MasterUpdate.of(List.of(AskRow.anywhere(1, ONE, 1500)), List.of()));

        assertThat(answer.granted()).hasSize(1500);
        assertThat(inForce().failures()).isEmpty();
    }

    @Test
    void aPolicyThatIsStuckInASystemCallIsReplaced() throws IOException {
        Pipe pipe = Pipe.open();
        proposing(() -> {
            try {
                pipe.source().read(ByteBuffer.allocate(1));
            } catch (IOException e) {
                throw new UncheckedIOException(e);
            }
        });

        assertThat(askForOne(registerMaster()).granted()).hasSize(1);
        assertThat(inForce().failures()).singleElement().asString().contains("held up");
        pipe.sink().close();
    }

    @Test
    void aSwapThatHangsIsRefusedAndNotTriedAgain() {
        AtomicInteger tries = new AtomicInteger();
        Ranker ranker = new Ranker() {
            @Override
            public double cost(NodeView node, Resources shape, Demand demand) {
                return 0;
            }

            @Override
            public boolean readsDemand() {
                tries.incrementAndGet();
                while (!Thread.currentThread().isInterrupted()) {
                    LockSupport.park();
                }
                return false;
            }
        };

        assertThatThrownBy(
                        () -> loop.run(kernel -> kernel.policies().adopt(new PreparedPolicy.OfRanker("slow", ranker))))
                .hasMessageContaining("slow held up the scheduling thread");

        assertThat(inForce().policies()).containsEntry(PluginKind.RANKER, PolicyReport.FALLBACK);
        assertThat(tries).hasValue(1);
    }

    @Test
    void aPolicyThatInterruptsItsThreadDoesNotStopTheLoop() {
        proposing(() -> Thread.currentThread().interrupt());
        AttemptId attempt = registerMaster();

        assertThat(askForOne(attempt).granted()).hasSize(1);
        assertThat(askForOne(attempt).granted()).hasSize(1);
    }

    @Test
    void theLongestStallCoversTheWholeOfACall() {
        AtomicLong took = new AtomicLong();

        Duration stall = loop.longestStallDuring(() -> loop.run(kernel -> {
            long start = System.nanoTime();
            kernel.audit();
            took.set(System.nanoTime() - start);
        }));

        assertThat(stall.toNanos()).isGreaterThanOrEqualTo(took.get());
    }
}
