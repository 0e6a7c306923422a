package dev.bobbin.kernel.guard;

import dev.bobbin.api.plugin.PluginKind;
import dev.bobbin.api.scheduler.Proposal;
import dev.bobbin.api.scheduler.Rank;
import dev.bobbin.api.scheduler.Scheduler;
import dev.bobbin.api.view.ApplicationView;
import dev.bobbin.api.view.PartitionView;
import dev.bobbin.api.view.QueueView;
import dev.bobbin.kernel.policy.PreparedPolicy;
import java.util.List;
import java.util.Optional;

/** A scheduler that cannot throw. */
public final class GuardedScheduler extends Guarded implements Scheduler {
    private final Scheduler scheduler;

    public GuardedScheduler(PreparedPolicy.OfScheduler policy) {
        super(PluginKind.SCHEDULER, policy.name(), policy.scheduler());
        this.scheduler = policy.scheduler();
    }

    @Override
    public Rank rank(QueueView queue) {
        return call(() -> scheduler.rank(queue), () -> Rank.EQUAL);
    }

    @Override
    public Rank rank(ApplicationView application) {
        return call(() -> scheduler.rank(application), () -> Rank.EQUAL);
    }

    @Override
    public Optional<Proposal> propose(PartitionView partition) {
        return call(() -> scheduler.propose(partition), Optional::empty);
    }

    @Override
    public List<Proposal> review(PartitionView partition) {
        return call(() -> List.copyOf(scheduler.review(partition)), List::of);
    }
}
