package dev.bobbin.itests.rig;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.FutureTask;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.TimeoutException;
import java.util.concurrent.atomic.AtomicInteger;
import org.apache.hadoop.yarn.exceptions.YarnException;

/** Keeps calling a ResourceManager as a master, a client and a browser. Closing it throws the first failure. */
public final class Caller implements AutoCloseable {
    private final Cluster cluster;
    private final UnmanagedMaster master;
    private final AtomicInteger rounds = new AtomicInteger();
    private final CountDownLatch closed = new CountDownLatch(1);
    private final FutureTask<Void> calls = new FutureTask<>(this::callUntilClosed);

    public Caller(Cluster cluster) throws IOException, YarnException, InterruptedException {
        this.cluster = cluster;
        master = new UnmanagedMaster(cluster);
        new Thread(calls, "caller").start();
    }

    public int rounds() {
        return rounds.get();
    }

    private Void callUntilClosed() throws IOException, YarnException, InterruptedException {
        do {
            master.heartbeat();
            assertThat(cluster.client().getApplicationReport(master.id()).getQueue())
                    .startsWith("root.");
            assertThat(cluster.client().getQueueInfo("root")).isNotNull();
            assertThat(cluster.rest("metrics").at("/clusterMetrics/activeNodes").asInt())
                    .isEqualTo(Cluster.NODES);
            rounds.incrementAndGet();
        } while (!closed.await(25, TimeUnit.MILLISECONDS));
        return null;
    }

    @Override
    public void close() throws IOException, YarnException, InterruptedException, ExecutionException, TimeoutException {
        closed.countDown();
        try (master) {
            calls.get(Patience.LIMIT.toSeconds(), TimeUnit.SECONDS);
        }
    }
}
