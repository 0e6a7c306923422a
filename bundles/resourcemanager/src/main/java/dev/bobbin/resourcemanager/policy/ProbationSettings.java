package dev.bobbin.resourcemanager.policy;

import dev.bobbin.api.settings.ConfigurationException;
import dev.bobbin.api.settings.Settings;
import java.time.Duration;

/**
 * How new policies are tried, and how much any may destroy.
 *
 * @param length in time for which the cluster is busy; zero for no probation
 * @param killBudget the part of the running work that a proven scheduler may destroy in each {@link #BUDGET_PERIOD}
 */
record ProbationSettings(Duration length, double killBudget) {
    static final String KILL_BUDGET = "bobbin.policy.kill-budget";
    static final Duration BUDGET_PERIOD = Duration.ofMinutes(5);

    /** For the whole of a probation. */
    private static final double PROBATION_BUDGET = 0.1;

    static ProbationSettings from(Settings settings) {
        long length = settings.integer(
                "bobbin.policy.probation-ms", 300_000, 0, Duration.ofDays(30).toMillis());
        double killBudget = settings.decimal(KILL_BUDGET, 1);
        if (killBudget < 0) {
            throw new ConfigurationException(
                    settings.find(KILL_BUDGET).orElseThrow().fault("a part of the running work cannot be negative"));
        }
        return new ProbationSettings(Duration.ofMillis(length), killBudget);
    }

    double probationBudget() {
        return Math.min(PROBATION_BUDGET, killBudget);
    }
}
