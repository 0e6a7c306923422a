package dev.bobbin.scheduler.capacity;

import dev.bobbin.api.plugin.PluginContext;
import dev.bobbin.api.queue.LocalityDelay;
import dev.bobbin.api.queue.QueuePlan;
import dev.bobbin.api.resource.ResourceTypes;
import dev.bobbin.api.scheduler.AppliedSettings;
import java.util.Optional;
import java.util.regex.Pattern;

/** Reads {@code capacity-scheduler.xml}, laid over the site files, into a scheduler. Used once. */
final class CapacityFile {
    static final String NAME = "capacity-scheduler.xml";

    private static final String DEFAULT_CALCULATOR = "org.apache.hadoop.yarn.util.resource.DefaultResourceCalculator";
    private static final String CALCULATOR = CapacityKeys.PREFIX + "resource-calculator";

    /** The keys of ordering and preemption, which the queue plan does not hold. */
    private static final Pattern OF_SCHEDULING = Pattern.compile(
            "^yarn\\.resourcemanager\\.(scheduler\\.)?monitor\\.|\\.(ordering-policy|enable-size-based-weight|disable_preemption)$");

    private final CapacitySettings settings;
    private final PluginContext context;

    CapacityFile(PluginContext context) {
        this.context = context;
        settings = new CapacitySettings(context.settingsWith(NAME), context);
    }

    CapacityScheduler read() {
        ResourceTypes types = context.resourceTypes();
        TreeReader tree = new TreeReader(settings, types);
        QueueConfigs configs = tree.read();
        Mappings mappings = new MappingReader(settings, context, configs).read();
        Optional<PreemptionSettings> preempting = PreemptionSettings.read(settings);
        Optional<ProportionalPreemption> preemption = preempting.map(pace -> new ProportionalPreemption(pace, configs));
        LocalityDelay delay = localityDelay();
        String calculator = settings.text(CALCULATOR).orElse(DEFAULT_CALCULATOR);
        settings.finish(tree.paths());
        CapacityRules rules = new CapacityRules(
                configs,
                mappings,
                types,
                preempting.filter(pace -> !pace.observesOnly()).map(PreemptionSettings::grace));
        return new CapacityScheduler(
                new QueuePlan(configs.root(), rules, types.minimum(), delay, Optional.of(calculator)),
                configs,
                preemption,
                applied());
    }

    /** The calculator is left out, since it outlasts a swap of scheduler. */
    private AppliedSettings applied() {
        return AppliedSettings.split(
                settings.read().stream()
                        .filter(setting -> setting.key().startsWith(CapacityKeys.PREFIX)
                                ? !setting.key().equals(CALCULATOR)
                                : OF_SCHEDULING.matcher(setting.key()).find())
                        .toList(),
                OF_SCHEDULING.asPredicate());
    }

    private LocalityDelay localityDelay() {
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
