package dev.bobbin.resourcemanager.client;

import dev.bobbin.cluster.report.ClusterReport;
import dev.bobbin.resourcemanager.client.ClusterReports.UsageSample;
import java.io.IOException;
import java.nio.file.Path;
import java.time.Duration;
import java.time.InstantSource;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Remembers the last six hours of the cluster's use, over restarts too. Thread-safe. */
final class UsageHistory {
    private static final Logger LOG = LoggerFactory.getLogger(UsageHistory.class);

    static final Duration INTERVAL = Duration.ofSeconds(2);

    private static final long KEPT = Duration.ofHours(6).dividedBy(INTERVAL);
    private static final int MOST_IN_A_REPLY = 600;

    private final InstantSource clock;
    private final Deque<UsageSample> samples = new ArrayDeque<>();
    private final SampleFile file;
    private long grants;
    private boolean isRestored;
    private long savedUntil;

    /** How many more times the file may be appended to before it is written anew. None after a write that has failed. */
    private long room;

    UsageHistory(InstantSource clock, Path stateDirectory) {
        this.clock = clock;
        file = new SampleFile(stateDirectory);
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

    /** Writes the samples that the file lacks. */
    synchronized void save() {
        restore();
        try {
            if (room-- > 0) {
                file.append(samples.stream()
                        .filter(sample -> sample.at() > savedUntil)
                        .toList());
            } else {
                file.replace(List.copyOf(samples));
                room = KEPT / 10;
            }
            savedUntil = samples.isEmpty() ? 0 : samples.getLast().at();
        } catch (IOException e) {
            room = 0;
            LOG.debug("Will try again to save the charts' samples: {}", e.toString());
        }
    }

    /** When they are first needed, so that a term starts no later for them. */
    private void restore() {
        if (isRestored) {
            return;
        }
        isRestored = true;
        try {
            List<UsageSample> earlier = file.read();
            for (int index = earlier.size() - 1; index >= 0 && samples.size() < KEPT; index--) {
                // The clock may have been set back.
                if (earlier.get(index).at()
                        < (samples.isEmpty()
                                ? clock.millis()
                                : samples.getFirst().at())) {
                    samples.addFirst(earlier.get(index));
                }
            }
        } catch (IOException e) {
            LOG.warn("The charts start anew, since their samples cannot be read: {}", e.toString());
        }
    }

    /** The latest sample is always among them. */
    synchronized List<UsageSample> last(Duration period) {
        restore();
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
