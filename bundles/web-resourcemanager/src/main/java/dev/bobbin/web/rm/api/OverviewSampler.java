package dev.bobbin.web.rm.api;

import dev.bobbin.api.resource.ResourceTypes;
import dev.bobbin.client.model.OverviewInfo;
import dev.bobbin.cluster.ClusterLoop;
import dev.bobbin.cluster.report.ClusterReport;
import dev.bobbin.kernel.protocol.KernelException;
import dev.bobbin.web.http.HttpCall;
import dev.bobbin.web.http.Reply;
import java.time.Duration;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.Executors;
import java.util.concurrent.ScheduledExecutorService;
import java.util.concurrent.TimeUnit;
import java.util.stream.IntStream;

/** Remembers the last six hours of the cluster's use. Thread-safe. */
final class OverviewSampler implements AutoCloseable {
    private static final Duration INTERVAL = Duration.ofSeconds(2);
    private static final long KEPT = Duration.ofHours(6).dividedBy(INTERVAL);
    private static final int MOST_IN_A_REPLY = 600;

    private final ClusterLoop loop;
    private final Deque<OverviewInfo.Sample> samples = new ArrayDeque<>();
    private final ScheduledExecutorService timer = Executors.newSingleThreadScheduledExecutor(work -> {
        Thread thread = new Thread(work, "sampler");
        thread.setDaemon(true);
        return thread;
    });
    private long grants;

    @SuppressWarnings("FutureReturnValueIgnored") // It runs until it is closed.
    OverviewSampler(ClusterLoop loop) {
        this.loop = loop;
        timer.scheduleWithFixedDelay(this::sample, 0, INTERVAL.toMillis(), TimeUnit.MILLISECONDS);
    }

    private void sample() {
        try {
            add(
                    loop.call(kernel -> kernel.reports().cluster()),
                    loop.call(kernel -> kernel.reports().totals()).grants());
        } catch (KernelException unavailable) {
            // A leader that is out of touch with its store may come back, and the chart then has a gap.
        }
    }

    private synchronized void add(ClusterReport cluster, long grantsSoFar) {
        long now = System.currentTimeMillis();
        Map<String, Long> used = cluster.resourceTypes().named(cluster.usage().used());
        Map<String, Double> use = new LinkedHashMap<>();
        cluster.resourceTypes()
                .named(cluster.total())
                .forEach((type, total) -> use.put(type, total == 0 ? 0 : (double) used.getOrDefault(type, 0L) / total));
        double seconds =
                samples.isEmpty() ? 1 : Math.max(1, now - samples.getLast().at()) / 1e3;
        samples.add(new OverviewInfo.Sample(
                now,
                use,
                cluster.usage().containers(),
                cluster.usage().pendingContainers(),
                (grantsSoFar - grants) / seconds));
        grants = grantsSoFar;
        if (samples.size() > KEPT) {
            samples.remove();
        }
    }

    Reply overview(HttpCall call) {
        long since = System.currentTimeMillis() - 1000 * Math.min(call.number("seconds", 900, 1), Integer.MAX_VALUE);
        ClusterReport cluster = loop.call(kernel -> kernel.reports().cluster());
        ResourceTypes types = cluster.resourceTypes();
        return new Reply.Value(new OverviewInfo(
                cluster.startedAt(),
                types.named(cluster.total()),
                types.named(cluster.usage().used()),
                types.named(cluster.usage().pending()),
                byName(cluster.applications()),
                byName(cluster.nodes()),
                thinned(since)));
    }

    private synchronized List<OverviewInfo.Sample> thinned(long since) {
        List<OverviewInfo.Sample> recent =
                samples.stream().filter(sample -> sample.at() >= since).toList();
        int step = recent.size() / MOST_IN_A_REPLY + 1;
        return IntStream.range(0, recent.size())
                .filter(index -> (recent.size() - 1 - index) % step == 0)
                .mapToObj(recent::get)
                .toList();
    }

    private static Map<String, Integer> byName(Map<? extends Enum<?>, Integer> counts) {
        Map<String, Integer> named = new LinkedHashMap<>();
        counts.forEach((state, count) -> named.put(state.name(), count));
        return named;
    }

    @Override
    public void close() {
        timer.shutdownNow();
    }
}
