package dev.bobbin.kernel.guard;

import dev.bobbin.api.plugin.PluginKind;
import dev.bobbin.api.scheduler.Proposal;
import dev.bobbin.api.scheduler.Scheduler;
import dev.bobbin.api.view.ApplicationView;
import dev.bobbin.api.view.AskView;
import dev.bobbin.api.view.CompletedRun;
import dev.bobbin.api.view.ContainerView;
import dev.bobbin.api.view.GangView;
import dev.bobbin.api.view.PartitionView;
import dev.bobbin.api.view.QueueView;
import dev.bobbin.kernel.ledger.Ask;
import dev.bobbin.kernel.ledger.Container;
import dev.bobbin.kernel.ledger.Partition;
import dev.bobbin.kernel.ledger.Ranks;
import dev.bobbin.kernel.policy.PreparedPolicy;
import java.util.Comparator;
import java.util.HashSet;
import java.util.List;
import java.util.Optional;
import java.util.OptionalLong;
import java.util.Set;

/** A scheduler that cannot throw. */
public final class GuardedScheduler extends Guarded implements Ranks {
    private final Scheduler scheduler;
    private final Optional<Comparator<ContainerView>> victimOrder;

    public GuardedScheduler(PreparedPolicy.OfScheduler policy) {
        super(PluginKind.SCHEDULER, policy.name(), policy.scheduler());
        this.scheduler = policy.scheduler();
        this.victimOrder = call(scheduler::victimOrder, Optional::empty);
    }

    @Override
    public Timed of(QueueView queue) {
        return call(() -> new Timed(scheduler.rank(queue), scheduler.rankStaleAt(queue)), () -> Timed.EQUAL);
    }

    @Override
    public Timed of(ApplicationView application) {
        return call(
                application,
                () -> new Timed(scheduler.rank(application), scheduler.rankStaleAt(application)),
                () -> Timed.EQUAL);
    }

    public Optional<Proposal> propose(Partition partition) {
        partition.view(null);
        return call(partition, () -> scheduler.propose(partition), Optional::empty);
    }

    public List<Proposal> review(Partition partition) {
        partition.view(null);
        return call(partition, () -> List.copyOf(scheduler.review(partition)), List::of);
    }

    /** Some of the waiting asks, each once. */
    public List<Ask> borrowers(PartitionView lender, List<Ask> waiting) {
        return call(() -> among(waiting, scheduler.borrowers(lender, waiting)), List::of);
    }

    private static List<Ask> among(List<Ask> offered, List<? extends AskView> chosen) {
        if (chosen == offered) {
            return offered;
        }
        Set<Ask> left = new HashSet<>(offered);
        return chosen.stream().map(Ask.class::cast).filter(left::remove).toList();
    }

    public boolean ordersVictims() {
        return victimOrder.isPresent();
    }

    /** Equals stay in the order that they had. */
    public List<Container> inVictimOrder(List<Container> containers) {
        return victimOrder
                .map(order -> call(() -> containers.stream().sorted(order).toList(), () -> containers))
                .orElse(containers);
    }

    public List<? extends GangView> gangsToHoldRoom(List<? extends GangView> waiting) {
        return call(() -> List.<GangView>copyOf(scheduler.gangsToHoldRoom(waiting)), List::of);
    }

    public OptionalLong expectedEnd(ContainerView container) {
        return call(container, () -> scheduler.expectedEnd(container), OptionalLong::empty);
    }

    public void completed(CompletedRun completed) {
        run(() -> scheduler.completed(completed));
    }
}
