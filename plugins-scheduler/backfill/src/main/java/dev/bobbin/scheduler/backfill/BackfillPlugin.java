package dev.bobbin.scheduler.backfill;

import dev.bobbin.api.plugin.PluginContext;
import dev.bobbin.api.scheduler.Scheduler;
import dev.bobbin.api.scheduler.SchedulerPlugin;
import org.osgi.service.component.annotations.Component;

/** Offers {@link BackfillScheduler}. */
@Component
public final class BackfillPlugin implements SchedulerPlugin {
    @Override
    public String name() {
        return "backfill";
    }

    @Override
    public Scheduler create(PluginContext context) {
        return new BackfillScheduler(BackfillSettings.from(context.settings()));
    }
}
