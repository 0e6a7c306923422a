package dev.bobbin.kernel.guard;

import dev.bobbin.api.plugin.PluginKind;
import dev.bobbin.api.scheduler.Proposal;
import dev.bobbin.api.scheduler.Scheduler;
import dev.bobbin.api.view.ApplicationView;
import dev.bobbin.api.view.PartitionView;
import dev.bobbin.api.view.QueueView;
import dev.bobbin.kernel.ledger.Ranks;
import dev.bobbin.kernel.policy.PreparedPolicy;
import java.util.List;
import java.util.Optional;

/** A scheduler that cannot throw. */
public final class GuardedScheduler extends Guarded implements Ranks {
    private final Scheduler scheduler;

    public GuardedScheduler(PreparedPolicy.OfScheduler policy) {
        super(PluginKind.SCHEDULER, policy.name(), policy.scheduler());
        this.scheduler = policy.scheduler();
    }

    @Override
    public Timed of(QueueView queue) {
        return call(() -> new Timed(scheduler.rank(queue), scheduler.rankStaleAt(queue)), () -> Timed.EQUAL);
    }

    @Override
    public Timed of(ApplicationView application) {
        return call(
                () -> new Timed(scheduler.rank(application), scheduler.rankStaleAt(application)), () -> Timed.EQUAL);
    }

    public Optional<Proposal> propose(PartitionView partition) {
        return call(() -> scheduler.propose(partition), Optional::empty);
    }

    public List<Proposal> review(PartitionView partition) {
        return call(() -> List.copyOf(scheduler.review(partition)), List::of);
    }
}
