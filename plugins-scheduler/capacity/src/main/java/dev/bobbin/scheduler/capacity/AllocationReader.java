package dev.bobbin.scheduler.capacity;

import dev.bobbin.api.resource.ResourceType;
import dev.bobbin.api.resource.ResourceTypes;
import dev.bobbin.api.resource.Resources;
import java.util.Locale;
import java.util.regex.Pattern;

/** Reads the largest container of a queue. */
record AllocationReader(CapacitySettings settings, ResourceTypes types) {
    private static final Pattern SHORT_UNIT = Pattern.compile("(?<=\\d)[MG]\\b", Pattern.CASE_INSENSITIVE);

    Resources largestContainer(QueueKeys queue, Resources inherited) {
        String key = queue.key("maximum-allocation");
        if (settings.isSet(key)) {
            return settings.parse(key, text -> withinCluster(types.parse(inBinaryUnits(text), inherited)))
                    .orElse(inherited);
        }
        Resources memory = largestOf(queue.key("maximum-allocation-mb"), Resources.MEMORY, inherited);
        return largestOf(queue.key("maximum-allocation-vcores"), Resources.VCORES, memory);
    }

    /** In this one property, Hadoop takes M and G for binary units. */
    private static String inBinaryUnits(String text) {
        return SHORT_UNIT.matcher(text).replaceAll(unit -> unit.group().toUpperCase(Locale.ROOT) + "i");
    }

    private Resources largestOf(String key, int type, Resources others) {
        ResourceType kind = types.get(type);
        return settings.parse(
                        key, text -> text.equals("-1") ? others : withinCluster(others.with(type, kind.parse(text))))
                .orElse(others);
    }

    private Resources withinCluster(Resources largest) {
        for (int type = 0; type < types.size(); type++) {
            ResourceType bounds = types.get(type);
            if (largest.get(type) > bounds.maximum()) {
                throw new IllegalArgumentException(
                        largest.get(type) + " is more than the cluster's maximum allocation of " + bounds.name() + ", "
                                + bounds.maximum());
            }
        }
        return largest;
    }
}
