package dev.bobbin.cluster.application;

import dev.bobbin.cluster.report.Totals;
import dev.bobbin.kernel.ledger.Container;
import java.util.Arrays;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** Keeps the {@link Totals}, and each queue's counts. */
public final class ContainerCounters {
    final QueueCounters byQueue = new QueueCounters();
    private final long[] grantsByWait = new long[Totals.WAIT_BOUNDS.size() + 1];
    private long second;
    private int grantsInThatSecond;
    private int grantsInTheOneBefore;
    private long waitedMillis;
    private long preemptions;
    private Totals.@Nullable Latest granted;
    private Totals.@Nullable Latest released;
    private Totals.@Nullable Latest preempted;

    void granted(Container container) {
        granted = latest(container);
        byQueue.of(granted.queue()).granted++;
        reach(container.grant().grantedAt() / 1000);
        grantsInThatSecond++;
        long millis = Math.max(0, container.grant().grantedAt() - container.askedAt());
        int bucket = 0;
        while (bucket < Totals.WAIT_BOUNDS.size() && millis > Totals.WAIT_BOUNDS.get(bucket)) {
            bucket++;
        }
        grantsByWait[bucket]++;
        waitedMillis += millis;
    }

    void released(Container container) {
        released = latest(container);
        byQueue.of(released.queue()).released++;
    }

    private static Totals.Latest latest(Container container) {
        return new Totals.Latest(container.grant(), container.owner().queue().path());
    }

    void preempted(Container container) {
        preempted = latest(container);
        byQueue.of(preempted.queue()).preempted++;
        preemptions++;
    }

    /** In the last whole second. */
    public int grantsPerSecond(long now) {
        reach(now / 1000);
        return grantsInTheOneBefore;
    }

    private void reach(long present) {
        if (present > second) {
            grantsInTheOneBefore = present == second + 1 ? grantsInThatSecond : 0;
            grantsInThatSecond = 0;
            second = present;
        }
    }

    public Totals totals() {
        return new Totals(
                Arrays.stream(grantsByWait).boxed().toList(),
                waitedMillis,
                preemptions,
                Optional.ofNullable(granted),
                Optional.ofNullable(released),
                Optional.ofNullable(preempted));
    }
}
