package dev.bobbin.resourcemanager.policy;

import dev.bobbin.api.plugin.Harm;
import dev.bobbin.cluster.harm.Finding;
import dev.bobbin.kernel.policy.OutcomeFigures;
import dev.bobbin.resourcemanager.history.PolicyEvent.Subject;
import java.time.Duration;
import java.util.List;
import java.util.Optional;

/**
 * How the policies in force stand.
 *
 * @param policies one of each kind, with admission as a whole and only if there is any
 * @param before the last figures of the proven policies before these, if they were in force in this term
 * @param harms those that the recent figures show, and that are neither declared nor accepted
 * @param spared how often the budget has spared a victim in this term
 */
public record ProbationReport(
        List<Standing> policies,
        Duration length,
        Optional<OutcomeFigures> before,
        OutcomeFigures recent,
        Budget budget,
        long spared,
        Submissions submissions,
        List<Finding> harms) {

    /**
     * One policy's.
     *
     * @param timeLeft empty unless it is on probation
     */
    public record Standing(
            Subject policy,
            Optional<Duration> timeLeft,
            Optional<Subject> wayBack,
            List<DeclaredHarm> declared,
            List<Harm> accepted) {}

    /** Parts of the running work: what may be destroyed on this probation or in this period, and what has been. */
    public record Budget(double allowed, double destroyed) {}

    /** What the admission policies in force have decided in this term. */
    public record Submissions(long admitted, long refused) {}
}
