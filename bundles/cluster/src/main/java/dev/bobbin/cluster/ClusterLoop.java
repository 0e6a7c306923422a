package dev.bobbin.cluster;

import dev.bobbin.api.cluster.AttemptId;
import dev.bobbin.cluster.protocol.Allocation;
import dev.bobbin.cluster.protocol.ClusterSettings;
import dev.bobbin.cluster.protocol.MasterProtocol;
import dev.bobbin.cluster.protocol.MasterUpdate;
import dev.bobbin.kernel.LoopReport;
import dev.bobbin.kernel.loop.WriterLoop;
import dev.bobbin.kernel.policy.Snapshot;
import dev.bobbin.kernel.policy.SnapshotBuilder;
import dev.bobbin.kernel.protocol.KernelException;
import java.time.Duration;
import java.util.concurrent.CompletableFuture;
import java.util.function.Consumer;
import java.util.function.Function;

/**
 * The thread-safe way into a running kernel. Each call blocks until the kernel's thread has served it, and rethrows its
 * {@link KernelException}. When the inbox is full, callers wait their turn.
 */
public interface ClusterLoop extends AutoCloseable {
    /** Hands a cluster to a thread of its own. From then on it may be reached only through the loop. */
    static ClusterLoop start(Cluster cluster) {
        return new RunningCluster(cluster, WriterLoop.start(cluster.kernel));
    }

    /**
     * Runs a function on the kernel's thread. It must be quick, and must return only immutable values. If a policy hangs
     * inside it, it is run again from the start, unless it was a swap.
     */
    <T> T call(Function<Cluster, T> request);

    /** Like {@link #call}, for a request without a result. */
    default void run(Consumer<Cluster> request) {
        call(cluster -> {
            request.accept(cluster);
            return true;
        });
    }

    /** A master's heartbeat: {@link MasterProtocol#update}, one scheduling round, then {@link MasterProtocol#collect}. */
    Allocation allocate(AttemptId attempt, MasterUpdate update);

    /** Copies the cluster's state, in slices between which other calls are served. */
    default Snapshot snapshot() {
        SnapshotBuilder builder = call(Cluster::beginSnapshot);
        return Snapshot.from(() -> call(cluster -> builder.proceed()));
    }

    /** Does some work, and returns the longest that the kernel's thread went without a look at its inbox meanwhile. */
    Duration longestStallDuring(Runnable work);

    /** Those in force. Like {@link #load}, it answers at once. */
    ClusterSettings settings();

    /** Answers at once, without a turn on the kernel's thread. */
    LoopReport load();

    /** Completes with the cause if the kernel's thread dies. Its host must then stop. */
    CompletableFuture<Throwable> failed();

    /** Stops the thread. Calls that wait, and later ones, fail. */
    @Override
    void close();
}
