package dev.bobbin.web.rm.metrics;

import dev.bobbin.api.plugin.Harm;
import dev.bobbin.kernel.policy.OutcomeFigures;
import dev.bobbin.resourcemanager.policy.ProbationReport;
import dev.bobbin.web.metrics.Exposition;

/** What the watch on the policies sees. */
final class ProbationMetrics {
    private ProbationMetrics() {}

    static void add(Exposition out, ProbationReport report) {
        for (ProbationReport.Standing standing : report.policies()) {
            out.labelled(
                            "kind",
                            standing.policy().kind(),
                            "name",
                            standing.policy().name())
                    .gauge(
                            "policy_on_probation",
                            "1 while a policy in force has yet to prove itself.",
                            standing.timeLeft().isPresent() ? 1 : 0);
        }
        for (Harm harm : Harm.values()) {
            boolean isDone = report.harms().stream().anyMatch(finding -> finding.harm() == harm);
            out.labelled("harm", harm.label())
                    .gauge(
                            "policy_harm",
                            "1 while the policies do a harm that is neither declared nor accepted.",
                            isDone ? 1 : 0);
        }
        OutcomeFigures recent = report.recent();
        out.gauge(
                "policy_idle_ratio",
                "The part of a partition that was lately idle beside work that fits.",
                recent.idleShare());
        out.gauge(
                "policy_time_ratio",
                "The part of the scheduling thread's time that policies lately took.",
                recent.shareOf(recent.policyTime().total()));
        out.gauge(
                "policy_kill_budget_ratio",
                "The part of the running work that the scheduler may destroy, on probation or in five minutes.",
                report.budget().allowed());
        out.gauge(
                "policy_destroyed_ratio",
                "The part that it has.",
                report.budget().destroyed());
        out.counter("policy_spared_victims", "How often the budget for killing has spared a container.", (double)
                report.spared());
    }
}
