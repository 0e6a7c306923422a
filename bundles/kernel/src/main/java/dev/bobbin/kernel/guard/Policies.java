package dev.bobbin.kernel.guard;

import dev.bobbin.api.plugin.PluginKind;
import dev.bobbin.kernel.KernelSettings;
import dev.bobbin.kernel.policy.PolicyReport;
import java.util.ArrayDeque;
import java.util.Collections;
import java.util.Deque;
import java.util.EnumMap;
import java.util.List;
import java.util.Map;

/** The policies and settings in force, and the latest failures. Callers fetch them for each use, and keep none. */
public final class Policies {
    private static final int REMEMBERED_FAILURES = 20;

    private final Deque<PolicyReport.Failure> failures = new ArrayDeque<>();
    private GuardedScheduler scheduler = new GuardedScheduler(Fallback.SCHEDULER);
    private GuardedCalculator calculator = new GuardedCalculator(Fallback.CALCULATOR);
    private GuardedHandler handler = new GuardedHandler(Fallback.HANDLER);
    private GuardedRanker ranker = new GuardedRanker(Fallback.RANKER);
    private GuardedPlan plan;
    private long failedCallsOfEarlierPlans;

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
        failedCallsOfEarlierPlans += plan.failedCalls();
        plan = next;
    }

    /** The one of each kind. */
    List<Guarded> inForce() {
        return List.of(scheduler, calculator, handler, ranker);
    }

    /** Has the policy of a kind replaced like one that has failed. */
    public void revoke(PluginKind kind, String cause) {
        inForce().stream().filter(policy -> policy.kind() == kind).forEach(policy -> policy.revoke(cause));
    }

    /** Whether a policy that can be replaced has failed. */
    public boolean needReplacing() {
        return scheduler.hasFault() || calculator.hasFault() || handler.hasFault() || ranker.hasFault();
    }

    public void remember(PolicyReport.Failure failure) {
        failures.add(failure);
        if (failures.size() > REMEMBERED_FAILURES) {
            failures.remove();
        }
    }

    public PolicyReport report() {
        Map<PluginKind, String> names = new EnumMap<>(PluginKind.class);
        inForce().forEach(policy -> names.put(policy.kind(), policy.name()));
        long failedCalls = failedCallsOfEarlierPlans + plan.failedCalls();
        return new PolicyReport(
                Collections.unmodifiableMap(names), plan.name(), plan.isRevoked(), failedCalls, List.copyOf(failures));
    }
}
