package dev.bobbin.resourcemanager.usage;

import dev.bobbin.api.cluster.ApplicationId;
import dev.bobbin.api.resource.GpuUnits;
import dev.bobbin.api.resource.ResourceType;
import dev.bobbin.api.resource.ResourceTypes;
import dev.bobbin.api.resource.Resources;
import dev.bobbin.cluster.report.Charge;
import java.time.Duration;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/**
 * What an application has held in one queue on one day, or part of that. Amounts are by the name of their type, and none is zero.
 * All GPUs, whole or shared, are in {@link ResourceType#GPU_MILLI}.
 *
 * @param day in UTC, counted from 1970
 */
record UsageRow(
        long day,
        ApplicationId application,
        String user,
        String queue,
        Map<String, Long> seconds,
        Map<String, Long> preemptedSeconds) {
    static final long DAY_MILLIS = Duration.ofDays(1).toMillis();

    /** Rows with the same key can be added. */
    record Key(long day, ApplicationId application, String queue) {}

    /** A charge over several days is spread evenly, so that the rows add up to it exactly. */
    static List<UsageRow> of(Charge charge, ResourceTypes types) {
        Map<String, Long> seconds = named(charge.seconds(), types);
        Map<String, Long> preempted = named(charge.preemptedSeconds(), types);
        long lastDay = Math.max(charge.from(), charge.to() - 1) / DAY_MILLIS;
        List<UsageRow> rows = new ArrayList<>();
        double done = 0;
        for (long day = charge.from() / DAY_MILLIS; day <= lastDay; day++) {
            double next = day == lastDay
                    ? 1
                    : (double) ((day + 1) * DAY_MILLIS - charge.from()) / (charge.to() - charge.from());
            rows.add(new UsageRow(
                    day,
                    charge.application(),
                    charge.user(),
                    charge.queue(),
                    part(seconds, done, next),
                    part(preempted, done, next)));
            done = next;
        }
        rows.removeIf(row -> row.seconds.isEmpty() && row.preemptedSeconds.isEmpty());
        return rows;
    }

    /** A cluster without shared GPUs counts only whole ones, and may come to share them. */
    private static Map<String, Long> named(Resources amounts, ResourceTypes types) {
        Map<String, Long> named = new HashMap<>(types.named(amounts));
        named.remove(ResourceType.GPU);
        GpuUnits gpus = types.gpus();
        named.put(ResourceType.GPU_MILLI, Math.max(gpus.thousandths(amounts), gpus.devices(amounts) * GpuUnits.WHOLE));
        return named;
    }

    private static Map<String, Long> part(Map<String, Long> whole, double from, double to) {
        Map<String, Long> part = new HashMap<>();
        whole.forEach((type, amount) ->
                part.put(type, (to == 1 ? amount : Math.round(amount * to)) - Math.round(amount * from)));
        part.values().removeIf(amount -> amount <= 0);
        return part;
    }

    Key key() {
        return new Key(day, application, queue);
    }

    UsageRow plus(UsageRow other) {
        return new UsageRow(
                day,
                application,
                user,
                queue,
                sum(seconds, other.seconds),
                sum(preemptedSeconds, other.preemptedSeconds));
    }

    private static Map<String, Long> sum(Map<String, Long> first, Map<String, Long> second) {
        Map<String, Long> sum = new HashMap<>(first);
        second.forEach((type, amount) -> sum.merge(type, amount, Long::sum));
        return sum;
    }
}
