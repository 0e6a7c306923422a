package dev.bobbin.scheduler.fifo;

import dev.bobbin.api.plugin.Harm;
import dev.bobbin.api.scheduler.Proposal;
import dev.bobbin.api.scheduler.Scheduler;
import dev.bobbin.api.view.AskView;
import dev.bobbin.api.view.PartitionView;
import dev.bobbin.api.view.QueueView;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Function;

/** Serves the oldest application that can be served, whatever its queue. The queues in force still set the limits. */
final class FifoScheduler implements Scheduler {
    private static final Comparator<AskView> OLDEST_FIRST =
            Comparator.comparingLong(ask -> ask.application().arrival());

    @Override
    public Map<Harm, String> declaredHarms() {
        return Map.of(Harm.STARVATION, "serves the oldest application first, whatever the guarantees");
    }

    @Override
    public Optional<Proposal> propose(PartitionView partition) {
        return oldest(partition, QueueView::nextAsk).map(Proposal::place);
    }

    @Override
    public List<Proposal> review(PartitionView partition) {
        return oldest(partition, QueueView::overtakenAsk).map(Proposal::reserve).stream()
                .toList();
    }

    private static Optional<AskView> oldest(PartitionView partition, Function<QueueView, Optional<AskView>> candidate) {
        return partition.leaves().stream()
                .flatMap(leaf -> candidate.apply(leaf).stream())
                .min(OLDEST_FIRST);
    }
}
