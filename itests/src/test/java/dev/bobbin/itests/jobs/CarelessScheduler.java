package dev.bobbin.itests.jobs;

import dev.bobbin.api.plugin.PluginContext;
import dev.bobbin.api.scheduler.Scheduler;
import dev.bobbin.api.scheduler.SchedulerPlugin;
import java.util.concurrent.locks.LockSupport;

/** Ranks no queue, and so starves the second. Each instance starts a thread that nothing ends. */
public final class CarelessScheduler implements SchedulerPlugin, Scheduler {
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
}
