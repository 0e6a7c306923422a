package dev.bobbin.scheduler.capacity;

import dev.bobbin.api.resource.ResourceTypes;
import dev.bobbin.api.resource.Resources;
import dev.bobbin.api.view.QueueView;
import dev.bobbin.api.view.UserView;
import dev.bobbin.scheduler.capacity.CapacityValue.Form;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.DoubleSupplier;
import java.util.stream.Collectors;
import java.util.stream.IntStream;

/** A queue's settings and limits, by the names that Hadoop's REST interface has for them. */
record Description(QueueConfigs configs, ResourceTypes types, boolean preempts) {
    private static final Map<Form, String> MODES =
            Map.of(Form.ABSOLUTE, "absolute", Form.PERCENT, "percentage", Form.WEIGHT, "weight");

    Map<String, Object> of(QueueView queue, DoubleSupplier fraction) {
        QueueConfig config = configs.of(queue);
        Capacities capacities = config.partitions().in(queue.partition().name());
        CapacityValue memory = capacities.guaranteed().get(Resources.MEMORY);
        Map<String, Object> fields = new HashMap<>();
        fields.put("mode", MODES.get(memory.form()));
        fields.put("weight", memory.form() == Form.WEIGHT ? memory.amount() : -1.0);
        fields.put("configuredCapacityVector", vector(capacities.guaranteed()));
        fields.put("configuredMinResource", CapacityValue.absolute(capacities.guaranteed()));
        fields.put("configuredMaxResource", CapacityValue.absolute(capacities.maximum()));
        fields.put("maxParallelApps", parallel(queue, 0));
        Optional<String> creation = config.creation().map(kind -> kind.isManaged() ? "legacy" : "flexible");
        fields.put("autoCreationEligibility", creation.orElse("off"));
        fields.put("preemptionDisabled", !(preempts && config.isPreemptable()));
        config.leaf().ifPresent(leaf -> {
            MasterResourceLimit.Bound masters = leaf.masters().in(queue);
            int applications = leaf.submissions().ofLeaf(fraction).most();
            fields.put("orderingPolicyInfo", leaf.ordering() == Ordering.FIFO ? "fifo" : "fair");
            fields.put("userLimit", leaf.users().shares().leastFraction() * 100);
            fields.put("userLimitFactor", leaf.users().shares().factor());
            fields.put("configuredMaxAMResourceLimit", leaf.masters().fraction(queue));
            fields.put("AMResourceLimit", masters.ofQueue());
            fields.put("userAMResourceLimit", masters.ofUser(1));
            fields.put("maxApplications", applications);
            fields.put("maxApplicationsPerUser", leaf.submissions().ofUser(applications));
        });
        return fields;
    }

    Map<String, Object> of(QueueView queue, UserView user) {
        UserLimit limit = configs.leaf(queue).users();
        return Map.of(
                "userResourceLimit",
                limit.ceilings(queue).apply(user),
                "userWeight",
                limit.shares().weight(user));
    }

    /** Each leaf has the quotas of all the queues above it. */
    private int parallel(QueueView queue, int levelsUp) {
        return configs.of(queue)
                .leaf()
                .map(leaf -> leaf.parallel().ofQueues().stream()
                        .skip(levelsUp)
                        .findFirst()
                        .map(Quota::most))
                .orElseGet(() -> QueueConfigs.plannedChildren(queue).stream()
                        .findFirst()
                        .map(child -> parallel(child, levelsUp + 1)))
                .orElse(Integer.MAX_VALUE);
    }

    private String vector(List<CapacityValue> values) {
        return IntStream.range(0, Math.min(values.size(), types.size()))
                .mapToObj(type -> types.get(type).name() + "=" + values.get(type))
                .collect(Collectors.joining(",", "[", "]"));
    }
}
