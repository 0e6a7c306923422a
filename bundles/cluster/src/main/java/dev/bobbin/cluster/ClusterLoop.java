package dev.bobbin.cluster;

import dev.bobbin.api.cluster.AttemptId;
import dev.bobbin.cluster.protocol.Allocation;
import dev.bobbin.cluster.protocol.ClusterSettings;
import dev.bobbin.cluster.protocol.MasterProtocol;
import dev.bobbin.cluster.protocol.MasterUpdate;
import dev.bobbin.kernel.LoopReport;
import dev.bobbin.kernel.loop.WriterLoop;
import dev.bobbin.kernel.policy.OutcomeFigures;
import dev.bobbin.kernel.policy.Snapshot;
import dev.bobbin.kernel.protocol.KernelException;
import java.time.Duration;
import java.util.concurrent.CompletableFuture;
import java.util.function.Consumer;
import java.util.function.Function;

/**
 * The thread-safe way into a running kernel. Each call blocks until the kernel's thread has served it, and rethrows its
 * {@link KernelException}. When the inbox is full, callers wait their turn.
 */
public final class ClusterLoop implements AutoCloseable {
    private final Cluster cluster;
    private final WriterLoop writer;
    private final Runnable fence;

    private ClusterLoop(Cluster cluster, WriterLoop writer, Runnable fence) {
        this.cluster = cluster;
        this.writer = writer;
        this.fence = fence;
    }

    /** Hands a cluster to a thread of its own. From then on it may be reached only through the loop. */
    public static ClusterLoop start(Cluster cluster) {
        return new ClusterLoop(cluster, WriterLoop.start(cluster.kernel), () -> {});
    }

    /** Another way into the same kernel, on which each call must first pass a check, on the caller's thread. */
    public ClusterLoop fencedBy(Runnable check) {
        return new ClusterLoop(cluster, writer, check);
    }

    /**
     * Runs a function on the kernel's thread. It must be quick, and must return only immutable values. If a policy hangs
     * inside it, it is run again from the start, unless it was a swap.
     */
    public <T> T call(Function<Cluster, T> request) {
        fence.run();
        return writer.call(() -> request.apply(cluster));
    }

    /** Like {@link #call}, for a request without a result. */
    public void run(Consumer<Cluster> request) {
        call(own -> {
            request.accept(own);
            return true;
        });
    }

    /** A master's heartbeat: {@link MasterProtocol#update}, one scheduling round, then {@link MasterProtocol#collect}. */
    public Allocation allocate(AttemptId attempt, MasterUpdate update) {
        fence.run();
        boolean needsRound = !update.asks().isEmpty()
                || !update.releases().isEmpty()
                || !update.unblacklisted().isEmpty();
        return writer.call(
                () -> cluster.masters().update(attempt, update),
                needsRound,
                () -> cluster.masters().collect(attempt));
    }

    /** Copies the cluster's state, in slices between which other calls are served. */
    public Snapshot snapshot() {
        return finish(call(Cluster::beginSnapshot));
    }

    /** As {@link Cluster#beginSample}. */
    public Snapshot sample() {
        return finish(call(Cluster::beginSample));
    }

    private Snapshot finish(Snapshot.Builder builder) {
        return Snapshot.from(() -> call(unused -> builder.proceed()));
    }

    /** As {@link PolicyControl#takeFigures}, with the policies' time. */
    public OutcomeFigures takeFigures() {
        OutcomeFigures figures = call(own -> own.policies().takeFigures());
        return figures.with(writer.takePolicyTime(figures.observed()));
    }

    /** Does some work, and returns the longest that the kernel's thread went without a look at its inbox meanwhile. */
    public Duration longestStallDuring(Runnable work) {
        return writer.longestStallDuring(work);
    }

    /** Those in force. Like {@link #load}, it answers at once. */
    public ClusterSettings settings() {
        return cluster.policies().settings();
    }

    /** Answers at once, without a turn on the kernel's thread. */
    public LoopReport load() {
        return writer.load();
    }

    /** Completes with the cause if the kernel's thread dies. Its host must then stop. */
    public CompletableFuture<Throwable> failed() {
        return writer.failed();
    }

    /** Stops the thread. Calls that wait, and later ones, fail. */
    @Override
    public void close() {
        writer.close();
    }
}
