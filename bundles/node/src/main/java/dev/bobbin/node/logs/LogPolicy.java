package dev.bobbin.node.logs;

import dev.bobbin.api.cluster.ContainerId;
import dev.bobbin.node.port.Exit;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Chooses the containers whose logs are uploaded. */
interface LogPolicy {
    /** A container that has not ended counts as one that succeeded. */
    boolean wants(ContainerId container, boolean master, int exitStatus);

    /**
     * The equivalent of one of Hadoop's policy classes.
     *
     * @throws IllegalArgumentException for any other class, and for parameters that do not parse
     */
    static LogPolicy named(String className, String parameters) {
        return switch (className.substring(className.lastIndexOf('.') + 1)) {
            // The second passes over containers killed for the size of their logs, and none is.
            case "AllContainerLogAggregationPolicy", "LimitSizeContainerLogAggregationPolicy" ->
                (id, master, exit) -> true;
            case "NoneContainerLogAggregationPolicy" -> (id, master, exit) -> false;
            case "AMOnlyLogAggregationPolicy" -> (id, master, exit) -> master;
            case "FailedContainerLogAggregationPolicy" -> (id, master, exit) -> Exit.isFailure(exit);
            case "AMOrFailedContainerLogAggregationPolicy" -> (id, master, exit) -> master || Exit.isFailure(exit);
            case "FailedOrKilledContainerLogAggregationPolicy" -> (id, master, exit) -> exit != 0;
            case "SampleContainerLogAggregationPolicy" -> sample(parameters);
            default ->
                throw new IllegalArgumentException(
                        "'" + className + "' is not one of Hadoop's log aggregation policies");
        };
    }

    /** Takes parameters such as {@code SR:0.2,MIN:20}: all of the first MIN containers, and a share SR of the rest. */
    private static LogPolicy sample(String parameters) {
        double rate = Double.parseDouble(parameter(parameters, "SR", "0.2"));
        long least = Long.parseLong(parameter(parameters, "MIN", "20"));
        return (id, master, exit) -> {
            long counter = id.number() & ((1L << ContainerId.EPOCH_SHIFT) - 1);
            return master
                    || exit != 0
                    || counter <= least
                    || Math.floor(counter * rate) > Math.floor((counter - 1) * rate);
        };
    }

    private static String parameter(String parameters, String name, String fallback) {
        Matcher value = Pattern.compile("(?:^|,)\\s*" + name + "\\s*:([^,]*)").matcher(parameters);
        return value.find() ? value.group(1).strip() : fallback;
    }
}
