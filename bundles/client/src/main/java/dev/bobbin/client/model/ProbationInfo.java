package dev.bobbin.client.model;

import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * How the policies in force stand, and what comes of their decisions. Shares are from 0 to 1.
 *
 * @param policies one of each kind; admission as a whole, and only if there is any
 * @param lengthMillis that of a whole probation
 * @param before the last figures of the proven policies before these; null if there are none since the start
 * @param now those of the last 20 s
 * @param admitted like {@code refused}, the submissions since the admission policies went in force
 * @param harms those that are being done now, and are neither declared nor accepted
 */
public record ProbationInfo(
        List<Policy> policies,
        long lengthMillis,
        @Nullable Figures before,
        Figures now,
        Budget budget,
        long admitted,
        long refused,
        List<Evidence> harms) {

    /**
     * One policy in force.
     *
     * @param leftMillis of its probation. For all but admission, only time under load counts
     * @param wayBack the proven policy that would take over from it, as {@code NAME@VERSION}; empty if there is none
     * @param accepted the harms that an operator has accepted from it
     */
    public record Policy(
            String kind,
            String name,
            String version,
            boolean onProbation,
            long leftMillis,
            String wayBack,
            List<DeclaredHarmInfo> declared,
            List<String> accepted) {}

    /**
     * The outcome over a time.
     *
     * @param spared how often the budget has spared a victim
     * @param needless how often a victim was chosen whose room would not have evened anything out
     * @param starvedQueue empty if none was
     * @param idleShare the mean part of a partition that was idle beside work that fits
     * @param policyTimeShare the part of the scheduling thread's time that policies took
     */
    public record Figures(
            long observedMillis,
            long granted,
            long killed,
            long spared,
            long needless,
            String starvedQueue,
            long starvedMillis,
            double idleShare,
            double policyTimeShare) {}

    /** Shares of the running work: what may be destroyed on this probation or in these five minutes, and what has been. */
    public record Budget(double allowed, double destroyed) {}

    /**
     * A harm.
     *
     * @param evidence completes a sentence that starts with the policy's name
     */
    public record Evidence(String harm, String evidence) {}
}
