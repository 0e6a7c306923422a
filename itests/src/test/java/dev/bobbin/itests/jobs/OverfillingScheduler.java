package dev.bobbin.itests.jobs;

import dev.bobbin.api.plugin.PluginContext;
import dev.bobbin.api.scheduler.Proposal;
import dev.bobbin.api.scheduler.Scheduler;
import dev.bobbin.api.scheduler.SchedulerPlugin;
import dev.bobbin.api.view.NodeView;
import dev.bobbin.api.view.PartitionView;
import java.util.Comparator;
import java.util.Optional;

/** Proposes the same node for everything, even once that is full. */
public final class OverfillingScheduler implements SchedulerPlugin, Scheduler {
    @Override
    public String name() {
        return "overfilling";
    }

    @Override
    public Scheduler create(PluginContext context) {
        return this;
    }

    @Override
    public Optional<Proposal> propose(PartitionView partition) {
        Optional<? extends NodeView> last = partition.nodes().stream()
                .max(Comparator.comparingInt(node -> node.id().port()));
        return partition.root().nextAsk().flatMap(ask -> last.map(node -> Proposal.place(ask, node)));
    }
}
