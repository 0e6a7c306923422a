package dev.bobbin.resourcemanager.client;

import dev.bobbin.cluster.report.ClusterReport;
import dev.bobbin.resourcemanager.client.ClusterReports.UsageSample;
import java.time.Duration;
import java.time.InstantSource;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;

/** Remembers the last six hours of the cluster's use. Thread-safe. */
final class UsageHistory {
    static final Duration INTERVAL = Duration.ofSeconds(2);

    private static final long KEPT = Duration.ofHours(6).dividedBy(INTERVAL);
    private static final int MOST_IN_A_REPLY = 600;

    private final InstantSource clock;
    private final Deque<UsageSample> samples = new ArrayDeque<>();
    private long grants;

    UsageHistory(InstantSource clock) {
        this.clock = clock;
    }

    synchronized void add(ClusterReport cluster, long grantsSoFar) {
        long now = clock.millis();
        Map<String, Long> used = cluster.resourceTypes().named(cluster.usage().used());
        Map<String, Double> use = new LinkedHashMap<>();
        cluster.resourceTypes()
                .named(cluster.total())
                .forEach((type, total) -> use.put(type, total == 0 ? 0 : (double) used.getOrDefault(type, 0L) / total));
        double seconds =
                samples.isEmpty() ? 1 : Math.max(1, now - samples.getLast().at()) / 1e3;
        samples.add(new UsageSample(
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

    /** The latest sample is always among them. */
    synchronized List<UsageSample> last(Duration period) {
        long since = clock.millis() - period.toMillis();
        List<UsageSample> recent =
                samples.stream().filter(sample -> sample.at() >= since).toList();
        int step = recent.size() / MOST_IN_A_REPLY + 1;
        return IntStream.range(0, recent.size())
                .filter(index -> (recent.size() - 1 - index) % step == 0)
                .mapToObj(recent::get)
                .toList();
    }
}
