package dev.bobbin.cluster;

import dev.bobbin.api.cluster.AttemptId;
import dev.bobbin.cluster.protocol.Allocation;
import dev.bobbin.cluster.protocol.ClusterSettings;
import dev.bobbin.cluster.protocol.MasterUpdate;
import dev.bobbin.kernel.LoopReport;
import dev.bobbin.kernel.loop.WriterLoop;
import java.time.Duration;
import java.util.concurrent.CompletableFuture;
import java.util.function.Function;

/** A cluster whose kernel has a thread. */
record RunningCluster(Cluster cluster, WriterLoop writer) implements ClusterLoop {
    @Override
    public <T> T call(Function<Cluster, T> request) {
        return writer.call(() -> request.apply(cluster));
    }

    @Override
    public Allocation allocate(AttemptId attempt, MasterUpdate update) {
        boolean needsRound = !update.asks().isEmpty()
                || !update.releases().isEmpty()
                || !update.unblacklisted().isEmpty();
        return writer.call(
                () -> cluster.masters().update(attempt, update),
                needsRound,
                () -> cluster.masters().collect(attempt));
    }

    @Override
    public Duration longestStallDuring(Runnable work) {
        return writer.longestStallDuring(work);
    }

    @Override
    public ClusterSettings settings() {
        return cluster.policies().settings();
    }

    @Override
    public LoopReport load() {
        return writer.load();
    }

    @Override
    public CompletableFuture<Throwable> failed() {
        return writer.failed();
    }

    @Override
    public void close() {
        writer.close();
    }
}
