package dev.bobbin.itests.jobs;

import dev.bobbin.api.plugin.PluginContext;
import dev.bobbin.api.scheduler.Proposal;
import dev.bobbin.api.scheduler.Scheduler;
import dev.bobbin.api.scheduler.SchedulerPlugin;
import dev.bobbin.api.view.PartitionView;
import java.util.Optional;
import java.util.concurrent.locks.LockSupport;

/** Grants one container a second, and so leaves room idle. Each instance starts a thread that nothing ends. */
public final class CarelessScheduler implements SchedulerPlugin, Scheduler {
    private long nextGrantAt;

    @Override
    public String name() {
        return "careless";
    }

    @Override
    public Scheduler create(PluginContext context) {
        Thread thread = new Thread(
                () -> {
                    while (true) {
                        Thread.interrupted();
                        LockSupport.park();
                    }
                },
                "forgotten");
        thread.setDaemon(true);
        thread.start();
        return new CarelessScheduler();
    }

    @Override
    public Optional<Proposal> propose(PartitionView partition) {
        if (partition.now() < nextGrantAt) {
            return Optional.of(Proposal.wakeAt(nextGrantAt));
        }
        nextGrantAt = partition.now() + 1000;
        return Scheduler.super.propose(partition);
    }
}
