package dev.bobbin.itests.jobs;

import dev.bobbin.api.plugin.Metric;
import dev.bobbin.api.plugin.PluginContext;
import dev.bobbin.api.scheduler.Proposal;
import dev.bobbin.api.scheduler.Scheduler;
import dev.bobbin.api.scheduler.SchedulerPlugin;
import dev.bobbin.api.view.PartitionView;
import java.util.List;
import java.util.Optional;

/** Passes its rehearsal, publishes a metric, and throws at one unusual ask. */
public final class FlakyScheduler implements SchedulerPlugin, Scheduler {
    public static final int FATAL_MEGABYTES = 3072;
    public static final int FATAL_COUNT = 37;

    @Override
    public String name() {
        return "flaky";
    }

    @Override
    public Scheduler create(PluginContext context) {
        return new FlakyScheduler();
    }

    @Override
    public Optional<Proposal> propose(PartitionView partition) {
        if (partition
                .root()
                .nextAsk()
                .filter(ask -> ask.count() == FATAL_COUNT && ask.shape().memory() == FATAL_MEGABYTES)
                .isPresent()) {
            throw new IllegalStateException("a mistake");
        }
        return Scheduler.super.propose(partition);
    }

    @Override
    public List<Metric> metrics(List<? extends PartitionView> partitions) {
        return List.of(Metric.gauge("luck", "How much is left", 7.5).with("queue", "<b>all</b>"));
    }
}
