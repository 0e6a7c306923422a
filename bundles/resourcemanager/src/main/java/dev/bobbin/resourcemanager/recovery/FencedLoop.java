package dev.bobbin.resourcemanager.recovery;

import dev.bobbin.api.cluster.AttemptId;
import dev.bobbin.cluster.Cluster;
import dev.bobbin.cluster.ClusterLoop;
import dev.bobbin.cluster.protocol.Allocation;
import dev.bobbin.cluster.protocol.ClusterSettings;
import dev.bobbin.cluster.protocol.MasterUpdate;
import dev.bobbin.daemon.store.Store;
import dev.bobbin.kernel.LoopReport;
import java.time.Duration;
import java.util.concurrent.CompletableFuture;
import java.util.function.Function;

/** A way into a kernel that gives no answer unless its store is held, so that a leader that was paused cannot act on its past. */
public record FencedLoop(ClusterLoop loop, Store store) implements ClusterLoop {

    @Override
    public <T> T call(Function<Cluster, T> request) {
        ApplicationStore.requireHeld(store);
        return loop.call(request);
    }

    @Override
    public Allocation allocate(AttemptId attempt, MasterUpdate update) {
        ApplicationStore.requireHeld(store);
        return loop.allocate(attempt, update);
    }

    @Override
    public Duration longestStallDuring(Runnable work) {
        return loop.longestStallDuring(work);
    }

    @Override
    public ClusterSettings settings() {
        return loop.settings();
    }

    @Override
    public LoopReport load() {
        return loop.load();
    }

    @Override
    public CompletableFuture<Throwable> failed() {
        return loop.failed();
    }

    @Override
    public void close() {
        loop.close();
    }
}
