package dev.bobbin.cluster.report;

import dev.bobbin.api.resource.Resources;
import java.util.List;
import java.util.Optional;

/**
 * Whether all of a job's containers could run at once.
 *
 * @param queue the path of the queue that it would go to, or what was asked for if none would take it
 * @param master its size, normalised
 * @param groups with their sizes normalised
 * @param largestNow for each group, its count in the largest job of the same proportions that fits now
 * @param cause what stands in the way, in a sentence; empty if it fits now
 */
public record FitReport(
        Outcome outcome,
        String queue,
        Optional<Resources> master,
        List<FitQuery.Group> groups,
        List<Integer> largestNow,
        String cause) {
    /** The answer in a word. */
    public enum Outcome {
        NOW,
        /** It would fit if other work ended. */
        AFTER_WAITING,
        /** It would not fit on the idle cluster either. */
        NEVER
    }

    /** All its containers together, the master's included. */
    public Resources total() {
        return groups.stream()
                .map(group -> Resources.NONE.plusTimes(group.size(), group.count()))
                .reduce(master.orElse(Resources.NONE), Resources::plus);
    }
}
