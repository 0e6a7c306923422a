package dev.bobbin.cluster.report;

import java.util.List;
import java.util.Map;

/**
 * What is remembered of an application's containers that have ended.
 *
 * @param kept the failures, then the preempted and lost ones, then the rest; each in the order of their ends
 * @param counts of those that are no longer kept too
 * @param isPartial whether some may be missing from the counts, since the application has outlasted a ResourceManager
 */
public record EndedContainers(List<EndedContainer> kept, Map<EndedContainer.Outcome, Long> counts, boolean isPartial) {
    public static final EndedContainers NONE = new EndedContainers(List.of(), Map.of(), false);

    /** For an application whose record says nothing of them. */
    public static final EndedContainers UNKNOWN = new EndedContainers(List.of(), Map.of(), true);
}
