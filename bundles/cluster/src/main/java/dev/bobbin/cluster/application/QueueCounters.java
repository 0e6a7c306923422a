package dev.bobbin.cluster.application;

import dev.bobbin.api.queue.QueueSpec;
import dev.bobbin.cluster.report.ApplicationReport;
import dev.bobbin.cluster.report.QueueActivity;
import java.time.Duration;
import java.util.Arrays;
import java.util.Collection;
import java.util.EnumMap;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.stream.Collectors;

/** Keeps each queue's {@link QueueActivity}, by its path, so that the counts outlast a swap. */
final class QueueCounters {
    /** Submitters can have queues made. Past this many, the counts of the one that was used longest ago pass to its parent. */
    private static final int MOST_PATHS = 20_000;

    private final Map<String, Tally> byPath = new LinkedHashMap<>(16, 0.75f, true);

    /** Of one queue alone, or in a report with all below it. */
    static final class Tally {
        long granted;
        long released;
        long preempted;
        private final Map<ApplicationReport.State, Long> applications = new EnumMap<>(ApplicationReport.State.class);
        private final Set<String> users = new HashSet<>(0);
        private final int[] liveByAge = new int[QueueActivity.AGE_BOUNDS.size() + 1];

        void count(ApplicationReport.State state) {
            applications.merge(state, 1L, Long::sum);
        }

        private void countLive(ApplicationRecord application, long now) {
            count(application.state);
            if (!application.state.isFinal()) {
                users.add(application.submission.user());
                long minutes = Duration.ofMillis(now - application.submittedAt).toMinutes();
                int age = 0;
                while (age < QueueActivity.AGE_BOUNDS.size() && minutes >= QueueActivity.AGE_BOUNDS.get(age)) {
                    age++;
                }
                liveByAge[age]++;
            }
        }

        private void add(Tally other) {
            granted += other.granted;
            released += other.released;
            preempted += other.preempted;
            other.applications.forEach((state, count) -> applications.merge(state, count, Long::sum));
            users.addAll(other.users);
            Arrays.setAll(liveByAge, age -> liveByAge[age] + other.liveByAge[age]);
        }

        private QueueActivity report() {
            return new QueueActivity(
                    Map.copyOf(applications),
                    users.size(),
                    Arrays.stream(liveByAge).boxed().toList(),
                    granted,
                    released,
                    preempted);
        }
    }

    Tally of(String path) {
        Tally known = byPath.get(path);
        if (known != null) {
            return known;
        }
        while (byPath.size() >= MOST_PATHS) {
            String oldest = byPath.keySet().iterator().next();
            Tally counts = Objects.requireNonNull(byPath.remove(oldest));
            tally(byPath, parentOf(oldest)).add(counts);
        }
        return tally(byPath, path);
    }

    Map<String, QueueActivity> report(Collection<ApplicationRecord> live, long now) {
        Map<String, Tally> ofLive = new HashMap<>();
        live.forEach(
                application -> tally(ofLive, application.entry.queue().path()).countLive(application, now));
        Map<String, Tally> sums = new HashMap<>();
        List.of(byPath, ofLive)
                .forEach(own -> own.forEach((path, counts) -> {
                    for (String above = path; !above.equals(QueueSpec.ROOT); above = parentOf(above)) {
                        tally(sums, above).add(counts);
                    }
                    tally(sums, QueueSpec.ROOT).add(counts);
                }));
        return sums.entrySet().stream()
                .collect(Collectors.toUnmodifiableMap(
                        Map.Entry::getKey, sum -> sum.getValue().report()));
    }

    private static Tally tally(Map<String, Tally> tallies, String path) {
        return tallies.computeIfAbsent(path, unused -> new Tally());
    }

    private static String parentOf(String path) {
        return path.contains(".") ? path.substring(0, path.lastIndexOf('.')) : QueueSpec.ROOT;
    }
}
