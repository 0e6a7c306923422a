package dev.bobbin.simulator;

import java.util.List;

/**
 * What came of one run. Figures that it did not measure are zero.
 *
 * @param use in a replay, the mean over its whole time; after a fill, at its end. The same goes for the stranded GPUs
 * @param containers those that ran to their end, or were placed
 * @param left those that did not
 * @param firstRefusal why the first job or ask was refused outright, or else never granted; empty if none was
 * @param jobs those of a replay, in the workload's order
 */
public record Result(
        Use use,
        double strandedGpus,
        long containers,
        long left,
        String firstRefusal,
        Times times,
        List<JobTimes> jobs,
        Curves curves) {
    /** Fractions of the cluster. */
    public record Use(double memory, double vcores, double gpus) {}

    /**
     * In seconds. A wait is from an ask to its grant, and a completion from a job's submission to its end.
     *
     * @param slowdowns each job's completion over its time without waits, or over 10 s if that is more; at least 1
     * @param fairness Jain's index over the jobs' speeds, each its time without waits over its real time: 1 if all are slowed alike
     */
    public record Times(
            Spread waits, Spread completions, Spread slowdowns, double makespan, double fairness, long preemptions) {
        static final Times NONE = new Times(Spread.NONE, Spread.NONE, Spread.NONE, 0, 0, 0);
    }
}
