package dev.bobbin.scheduler.attained;

import dev.bobbin.api.plugin.Harm;
import dev.bobbin.api.plugin.Metric;
import dev.bobbin.api.plugin.PolicyHost;
import dev.bobbin.api.resource.GpuUnits;
import dev.bobbin.api.scheduler.AppliedSettings;
import dev.bobbin.api.scheduler.Proposal;
import dev.bobbin.api.scheduler.Rank;
import dev.bobbin.api.scheduler.Scheduler;
import dev.bobbin.api.view.ApplicationView;
import dev.bobbin.api.view.PartitionView;
import dev.bobbin.api.view.QueueView;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/**
 * Serves the queue that uses the least of its guarantee, and there the oldest application of the level that has had the least.
 * Short jobs then overtake long ones, although nobody says which they are.
 */
final class LeastAttainedScheduler implements Scheduler {
    private final LevelSettings settings;
    private final GpuUnits gpus;
    private @Nullable Levels levels;
    private Optional<LevelPreemption> preemption = Optional.empty();

    LeastAttainedScheduler(LevelSettings settings, GpuUnits gpus) {
        this.settings = settings;
        this.gpus = gpus;
    }

    @Override
    public void open(PolicyHost host) {
        levels = new Levels(settings, gpus, host);
        if (settings.budget() > 0) {
            PreemptionBudget budget = new PreemptionBudget(settings.budget(), host.state());
            preemption = Optional.of(new LevelPreemption(levels, budget, settings.grace()));
        }
    }

    private Levels levels() {
        return Objects.requireNonNull(levels);
    }

    @Override
    public Map<Harm, String> declaredHarms() {
        return settings.budget() > 0
                ? Map.of(Harm.KILLING, "preempts long jobs for those that have had less")
                : Map.of();
    }

    @Override
    public Rank rank(QueueView queue) {
        PartitionView partition = queue.partition();
        double held = partition.share(queue.used(), partition.total());
        double guarantee = partition.share(queue.entitlement().guarantee(), partition.total());
        return guarantee == 0 ? new Rank(Double.POSITIVE_INFINITY, held) : new Rank(held / guarantee, -guarantee);
    }

    @Override
    public Rank rank(ApplicationView application) {
        return new Rank(-application.priority(), levels().promoted(application));
    }

    @Override
    public long rankStaleAt(ApplicationView application) {
        return levels().nextChange(application);
    }

    @Override
    public List<Proposal> review(PartitionView partition) {
        levels().sweep(partition);
        List<Proposal> proposals = new ArrayList<>(Scheduler.super.review(partition));
        preemption.ifPresent(policy -> proposals.addAll(policy.review(partition)));
        return proposals;
    }

    @Override
    public List<Metric> metrics(List<? extends PartitionView> partitions) {
        List<Metric> metrics = new ArrayList<>();
        metrics.add(Metric.counter(
                "promotions", "Promotions of applications that had waited too long.", (double) levels().promotions()));
        for (PartitionView partition : partitions) {
            int[] counts = new int[levels().count()];
            partition.leaves().forEach(leaf -> leaf.applications().forEach(each -> counts[levels().of(each)]++));
            for (int level = 0; level < counts.length; level++) {
                metrics.add(Metric.gauge(
                                "applications",
                                "Applications in each level, of which 0 is served first.",
                                counts[level])
                        .with("partition", partition.name())
                        .with("level", Integer.toString(level)));
            }
            preemption.ifPresent(policy -> metrics.add(Metric.gauge(
                            "preemption_budget_ratio",
                            "The part of a partition that may be preempted now.",
                            policy.budgetLeft(partition))
                    .with("partition", partition.name())));
        }
        return metrics;
    }

    @Override
    public AppliedSettings appliedSettings() {
        return settings.applied();
    }
}
