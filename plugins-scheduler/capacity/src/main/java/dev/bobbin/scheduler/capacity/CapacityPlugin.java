package dev.bobbin.scheduler.capacity;

import dev.bobbin.api.plugin.PluginContext;
import dev.bobbin.api.queue.LocalityDelay;
import dev.bobbin.api.queue.QueuePlan;
import dev.bobbin.api.resource.ResourceTypes;
import dev.bobbin.api.scheduler.AppliedSettings;
import dev.bobbin.api.scheduler.Scheduler;
import dev.bobbin.api.scheduler.SchedulerPlugin;
import java.time.Duration;
import java.util.Optional;
import java.util.Set;
import java.util.regex.Pattern;
import org.osgi.service.component.annotations.Component;

/** Stands in for Hadoop's CapacityScheduler, and reads its {@code capacity-scheduler.xml}. */
@Component
public final class CapacityPlugin implements SchedulerPlugin {
    private static final String DEFAULT_CALCULATOR = "org.apache.hadoop.yarn.util.resource.DefaultResourceCalculator";
    private static final String CALCULATOR = CapacityKeys.PREFIX + "resource-calculator";

    /** The keys of ordering and preemption, which the queue plan does not hold. */
    private static final Pattern OF_SCHEDULING = Pattern.compile(
            "^yarn\\.resourcemanager\\.(scheduler\\.)?monitor\\.|\\.(ordering-policy|enable-size-based-weight|disable_preemption)$");

    @Override
    public String name() {
        return "capacity";
    }

    @Override
    public Set<String> aliases() {
        return Set.of("org.apache.hadoop.yarn.server.resourcemanager.scheduler.capacity.CapacityScheduler");
    }

    @Override
    public Scheduler create(PluginContext context) {
        CapacitySettings settings = new CapacitySettings(context);
        ResourceTypes types = context.resourceTypes();
        TreeReader tree = new TreeReader(settings, types);
        QueueConfigs configs = tree.read();
        Mappings mappings = new MappingReader(settings, context, configs).read();
        Optional<PreemptionSettings> preempting = PreemptionSettings.read(settings);
        Optional<ProportionalPreemption> preemption = preempting.map(pace -> new ProportionalPreemption(pace, configs));
        LocalityDelay delay = localityDelay(settings);
        String calculator = settings.text(CALCULATOR).orElse(DEFAULT_CALCULATOR);
        settings.finish(tree.paths());
        Optional<Duration> recallGrace =
                preempting.filter(pace -> !pace.observesOnly()).map(PreemptionSettings::grace);
        CapacityRules rules = new CapacityRules(configs, new LeafFractions(configs), mappings, types, recallGrace);
        QueuePlan plan = new QueuePlan(configs.root(), rules, types.minimum(), delay, Optional.of(calculator));
        return new CapacityScheduler(plan, configs, preemption, applied(settings));
    }

    /** The calculator is left out, since it outlasts a swap of scheduler. */
    private static AppliedSettings applied(CapacitySettings settings) {
        return AppliedSettings.split(
                settings.read().stream()
                        .filter(setting -> setting.key().startsWith(CapacityKeys.PREFIX)
                                ? !setting.key().equals(CALCULATOR)
                                : OF_SCHEDULING.matcher(setting.key()).find())
                        .toList(),
                OF_SCHEDULING.asPredicate());
    }

    private static LocalityDelay localityDelay(CapacitySettings settings) {
        long forRack = settings.integer(CapacityKeys.PREFIX + "node-locality-delay", 40);
        long additional = settings.integer(CapacityKeys.PREFIX + "rack-locality-additional-delay", -1);
        if (forRack < 0) {
            return LocalityDelay.NONE;
        }
        return (ask, nodes) -> {
            double forAny = additional >= 0
                    ? (double) (forRack + additional)
                    : ask.count() * Math.min(1, (double) ask.preferredLocations() / Math.max(1, nodes));
            double beforeAnywhere = Math.min(nodes, forAny);
            return new LocalityDelay.Offers(Math.min((double) forRack, beforeAnywhere), beforeAnywhere);
        };
    }
}
