package dev.bobbin.scheduler.attained;

import dev.bobbin.api.plugin.PluginContext;
import dev.bobbin.api.scheduler.Scheduler;
import dev.bobbin.api.scheduler.SchedulerPlugin;
import org.osgi.service.component.annotations.Component;

/** Offers {@link LeastAttainedScheduler}. */
@Component
public final class LeastAttainedPlugin implements SchedulerPlugin {
    @Override
    public String name() {
        return "least-attained";
    }

    @Override
    public Scheduler create(PluginContext context) {
        return new LeastAttainedScheduler(
                LevelSettings.read(context), context.resourceTypes().gpus());
    }
}
