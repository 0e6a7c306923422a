package dev.bobbin.scheduler.capacity;

import dev.bobbin.api.queue.QueueTerms;
import dev.bobbin.api.resource.Resources;
import java.util.Map;
import java.util.Set;

/**
 * The settings of a queue on which those of its children depend.
 *
 * @param largest the largest container
 * @param labels the labelled partitions that it may use
 */
record InheritedSettings(
        Resources largest,
        Set<String> labels,
        String defaultLabel,
        QueueTerms terms,
        Map<String, UserShares.Weight> weights,
        ParallelLimit parallel,
        boolean isPreemptable) {}
