package dev.bobbin.api.plugin;

import dev.bobbin.api.view.PartitionView;
import java.util.List;
import java.util.Map;
import org.osgi.annotation.versioning.ConsumerType;

/**
 * The life cycle of a scheduler, calculator, placement handler or ranker. Each refresh, upgrade, restart and rehearsal makes a
 * new instance, so what must outlast one belongs in {@link PolicyHost#state}. These calls come from the scheduling thread like
 * any other, and must not block.
 */
@ConsumerType
public interface Policy {
    /**
     * Called before its first decision. An instance that is only created is neither opened nor closed, so this is the place to
     * take what {@link #close} gives back. If it throws, the policy does not go in force.
     */
    default void open(PolicyHost host) {}

    /**
     * Called after its last decision, when its successor is already open, and its state can no longer be changed. A policy that
     * hangs is not closed. A scheduler's queue plan may stay in use after this.
     *
     * @param host the one that {@link #open} was given
     */
    default void close(PolicyHost host) {}

    /**
     * The harms that it does on purpose as it is configured, each with a few words for the operator, such as "serves the oldest
     * first, whatever the guarantees". It is not rolled back for those. No declaration lifts the budget for killing. Called
     * before {@link #open}, on any thread.
     */
    default Map<Harm, String> declaredHarms() {
        return Map.of();
    }

    /** Its figures, whenever an operator or Prometheus asks. The first {@link Metric#MAX_PER_POLICY} are published. */
    default List<Metric> metrics(List<? extends PartitionView> partitions) {
        return List.of();
    }
}
