package dev.bobbin.kernel.policy;

import dev.bobbin.api.queue.QueueLimits;
import dev.bobbin.api.queue.QueueSpec;
import dev.bobbin.api.resource.Resources;
import dev.bobbin.api.view.Entitlement;
import java.util.Map;
import java.util.Optional;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/**
 * A queue as its plan last had it. It refers to no plugin, so it outlasts the plan, and the kernel.
 *
 * @param spec without its children
 * @param isDeclared whether the plan named it, rather than creating it for an application
 * @param shares by partition
 * @param parent empty for the root
 */
public record QueueRecord(QueueSpec spec, boolean isDeclared, Map<String, Share> shares, Optional<QueueRecord> parent) {
    /**
     * What the rules gave a queue of one partition.
     *
     * @param total the partition's at that time
     * @param limits empty if the rules state none
     */
    public record Share(Resources total, Entitlement entitlement, Optional<QueueLimits> limits) {
        // Without it, an amount could come out one less after a division and a multiplication.
        private static final double ROUNDING_SLACK = 1e-6;

        /** Without nodes every amount is zero, whatever the rules would give. */
        public boolean hadNodes() {
            return total.memory() > 0;
        }

        /**
         * The same part of a partition that has another total. A type that it lacked goes by memory, and what is known of
         * no type is all of it.
         */
        public Resources scaled(Resources amount, Resources now) {
            return !hadNodes()
                    ? now
                    : Resources.of(IntStream.range(0, now.length())
                            .mapToLong(type -> {
                                int known = total.get(type) > 0 ? type : Resources.MEMORY;
                                return (long) ((double) amount.get(known) / total.get(known) * now.get(type)
                                        + ROUNDING_SLACK);
                            })
                            .toArray());
        }
    }

    public String path() {
        return spec.path();
    }

    /** This queue, and its ancestors up to the root. */
    public Stream<QueueRecord> lineage() {
        return Stream.concat(Stream.of(this), parent.stream().flatMap(QueueRecord::lineage));
    }
}
