package dev.bobbin.scheduler.fair;

import dev.bobbin.api.plugin.PluginContext;
import dev.bobbin.api.queue.QueuePlan;
import dev.bobbin.api.resource.Resources;
import dev.bobbin.api.scheduler.AppliedSettings;
import dev.bobbin.api.scheduler.Scheduler;
import dev.bobbin.api.scheduler.SchedulerPlugin;
import dev.bobbin.api.settings.Faults;
import dev.bobbin.api.settings.Setting;
import java.time.Duration;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Stream;
import org.osgi.service.component.annotations.Component;

/** Stands in for Hadoop's FairScheduler. */
@Component
public final class FairPlugin implements SchedulerPlugin {
    private static final String CALCULATOR = "org.apache.hadoop.yarn.util.resource.DominantResourceCalculator";

    @Override
    public String name() {
        return "fair";
    }

    @Override
    public Set<String> aliases() {
        return Set.of("org.apache.hadoop.yarn.server.resourcemanager.scheduler.fair.FairScheduler");
    }

    @Override
    public Scheduler create(PluginContext context) {
        Faults faults = new Faults();
        SiteSettings site = SiteSettings.read(context, faults);
        AllocationFile file = new AllocationFile(context, faults);
        Allocations allocations = file.read(site.allocationFile());
        faults.throwIfAny();
        if (site.preempting().isPresent() && !allocations.hasTimeouts()) {
            Setting enabled = context.settings().find(SiteSettings.PREEMPTION).orElseThrow();
            context.warn(
                    enabled.fault(
                            "takes back only loans until the allocation file sets a timeout, such as defaultFairSharePreemptionTimeout"));
        }
        RunningLimits running = new RunningLimits(allocations);
        Optional<Duration> grace = site.preempting().map(SiteSettings.Preempting::grace);
        FairRules rules = new FairRules(
                allocations,
                new Placement(allocations, site),
                running,
                new MasterShareLimit(allocations, new BusyShares(allocations)),
                grace);
        InstantaneousShares shares = new InstantaneousShares(allocations, running, site::weight);
        Optional<FairSharePreemption> preemption =
                site.preempting().map(settings -> new FairSharePreemption(allocations, settings, shares));
        Resources step = context.resourceTypes().increment();
        QueuePlan plan = new QueuePlan(allocations.root(), rules, step, site.localityDelay(), Optional.of(CALCULATOR));
        List<Setting> applied = Stream.concat(
                        SiteSettings.applied(context.settings()).stream(), file.applied().stream())
                .toList();
        return new FairScheduler(
                plan, allocations, site, preemption, AppliedSettings.split(applied, SiteSettings::isOfScheduling));
    }
}
