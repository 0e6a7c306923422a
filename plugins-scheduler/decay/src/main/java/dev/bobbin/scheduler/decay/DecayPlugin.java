package dev.bobbin.scheduler.decay;

import dev.bobbin.api.plugin.PluginContext;
import dev.bobbin.api.scheduler.Scheduler;
import dev.bobbin.api.scheduler.SchedulerPlugin;
import org.osgi.service.component.annotations.Component;

/** Offers {@link DecayScheduler}. */
@Component
public final class DecayPlugin implements SchedulerPlugin {
    @Override
    public String name() {
        return "decay";
    }

    @Override
    public Scheduler create(PluginContext context) {
        return new DecayScheduler();
    }
}
