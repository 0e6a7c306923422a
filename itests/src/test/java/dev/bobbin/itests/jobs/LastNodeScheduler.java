package dev.bobbin.itests.jobs;

import dev.bobbin.api.plugin.PluginContext;
import dev.bobbin.api.scheduler.Proposal;
import dev.bobbin.api.scheduler.Scheduler;
import dev.bobbin.api.scheduler.SchedulerPlugin;
import dev.bobbin.api.view.PartitionView;
import java.util.Comparator;
import java.util.Optional;

/** A vendor's scheduler whose work is easy to recognise: everything goes to the node with the highest port that has room. */
public final class LastNodeScheduler implements SchedulerPlugin, Scheduler {
    @Override
    public String name() {
        return "last-node";
    }

    @Override
    public Scheduler create(PluginContext context) {
        return new LastNodeScheduler();
    }

    @Override
    public Optional<Proposal> propose(PartitionView partition) {
        return partition
                .root()
                .nextAsk()
                .map(ask -> partition.nodes().stream()
                        .filter(ask::fitsOn)
                        .max(Comparator.comparingInt(node -> node.id().port()))
                        .map(node -> Proposal.place(ask, node))
                        .orElse(Proposal.place(ask)));
    }
}
