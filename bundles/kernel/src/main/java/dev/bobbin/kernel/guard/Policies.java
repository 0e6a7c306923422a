package dev.bobbin.kernel.guard;

import dev.bobbin.kernel.KernelSettings;
import dev.bobbin.kernel.policy.PolicyReport;

/** The policies and settings in force. Callers fetch them for each use, and keep none. */
public final class Policies {
    private GuardedScheduler scheduler = new GuardedScheduler(Fallback.SCHEDULER);
    private GuardedCalculator calculator = new GuardedCalculator(Fallback.CALCULATOR);
    private GuardedHandler handler = new GuardedHandler(Fallback.HANDLER);
    private GuardedRanker ranker = new GuardedRanker(Fallback.RANKER);
    private GuardedPlan plan;

    private volatile KernelSettings settings;

    public Policies(KernelSettings settings) {
        this.settings = settings;
        this.plan = new GuardedPlan(PolicyReport.FALLBACK, Fallback.plan(settings.resourceTypes()));
    }

    public KernelSettings settings() {
        return settings;
    }

    public void use(KernelSettings next) {
        settings = next;
    }

    public GuardedScheduler scheduler() {
        return scheduler;
    }

    public GuardedCalculator calculator() {
        return calculator;
    }

    public GuardedHandler handler() {
        return handler;
    }

    public GuardedRanker ranker() {
        return ranker;
    }

    public GuardedPlan plan() {
        return plan;
    }

    public void use(GuardedScheduler next) {
        scheduler = next;
    }

    public void use(GuardedCalculator next) {
        calculator = next;
    }

    public void use(GuardedHandler next) {
        handler = next;
    }

    public void use(GuardedRanker next) {
        ranker = next;
    }

    public void use(GuardedPlan next) {
        plan = next;
    }

    /** Whether a policy that can be replaced has failed. */
    public boolean needReplacing() {
        return scheduler.hasFault() || calculator.hasFault() || handler.hasFault() || ranker.hasFault();
    }
}
