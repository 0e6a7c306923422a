package dev.bobbin.scheduler.capacity;

import dev.bobbin.api.resource.ResourceTypes;
import dev.bobbin.api.resource.Resources;
import dev.bobbin.api.view.QueueView;
import dev.bobbin.api.view.UserView;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.DoubleSupplier;
import java.util.stream.Collectors;
import java.util.stream.IntStream;

/** A queue's settings and limits, by the names that Hadoop's REST interface has for them. */
record Description(QueueConfigs configs, ResourceTypes types, boolean preempts) {
    Map<String, Object> of(QueueView queue, DoubleSupplier fraction) {
        QueueConfig config = configs.of(queue);
        Capacities capacities = config.partitions().in(queue.partition().name());
        CapacityValue memory = capacities.guaranteed().get(Resources.MEMORY);
        Map<String, Object> inherited = new HashMap<>(Map.of(
                "mode",
                        switch (memory.form()) {
                            case ABSOLUTE -> "absolute";
                            case PERCENT -> "percentage";
                            case WEIGHT -> "weight";
                        },
                "weight", memory.form() == CapacityValue.Form.WEIGHT ? memory.amount() : -1.0,
                "configuredCapacityVector", vector(capacities.guaranteed()),
                "configuredMinResource", CapacityValue.absolute(capacities.guaranteed()),
                "configuredMaxResource", CapacityValue.absolute(capacities.maximum()),
                "maxParallelApps", parallel(queue, 0),
                "autoCreationEligibility",
                        config.creation()
                                .map(creation -> creation.isManaged() ? "legacy" : "flexible")
                                .orElse("off"),
                "preemptionDisabled", !(preempts && config.isPreemptable())));
        config.leaf().ifPresent(leaf -> {
            MasterResourceLimit.Bound masters = leaf.masters().in(queue);
            int applications = leaf.submissions().ofLeaf(fraction).most();
            inherited.putAll(Map.of(
                    "orderingPolicyInfo", leaf.ordering() == Ordering.FIFO ? "fifo" : "fair",
                    "userLimit", leaf.users().shares().leastFraction() * 100,
                    "userLimitFactor", leaf.users().shares().factor(),
                    "configuredMaxAMResourceLimit", leaf.masters().fraction(),
                    "AMResourceLimit", masters.ofQueue(),
                    "userAMResourceLimit", masters.ofUser(1),
                    "maxApplications", applications,
                    "maxApplicationsPerUser", leaf.submissions().ofUser(applications)));
        });
        return inherited;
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

    private String vector(List<CapacityValue> claims) {
        return IntStream.range(0, Math.min(claims.size(), types.size()))
                .mapToObj(
                        type -> types.get(type).name() + "=" + claims.get(type).amount()
                                + switch (claims.get(type).form()) {
                                    case ABSOLUTE -> "";
                                    case PERCENT -> "%";
                                    case WEIGHT -> "w";
                                })
                .collect(Collectors.joining(",", "[", "]"));
    }
}
