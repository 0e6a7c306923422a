package dev.bobbin.kernel.scheduling;

import dev.bobbin.api.plugin.PluginKind;
import dev.bobbin.api.resource.ResourceTypes;
import dev.bobbin.cluster.protocol.ClusterListener;
import dev.bobbin.kernel.KernelSettings;
import dev.bobbin.kernel.guard.Fallback;
import dev.bobbin.kernel.guard.Guarded;
import dev.bobbin.kernel.guard.GuardedCalculator;
import dev.bobbin.kernel.guard.GuardedHandler;
import dev.bobbin.kernel.guard.GuardedPlan;
import dev.bobbin.kernel.guard.GuardedRanker;
import dev.bobbin.kernel.guard.GuardedScheduler;
import dev.bobbin.kernel.guard.Policies;
import dev.bobbin.kernel.guard.Recoverable;
import dev.bobbin.kernel.ledger.Application;
import dev.bobbin.kernel.ledger.Enforcement;
import dev.bobbin.kernel.ledger.Ledger;
import dev.bobbin.kernel.ledger.Partition;
import dev.bobbin.kernel.ledger.Queue;
import dev.bobbin.kernel.ledger.QueueTree;
import dev.bobbin.kernel.policy.PolicyControl;
import dev.bobbin.kernel.policy.PolicyReport;
import dev.bobbin.kernel.policy.PreparedPolicy;
import dev.bobbin.kernel.policy.QueueRecord;
import dev.bobbin.kernel.policy.Survey;
import dev.bobbin.kernel.protocol.KernelException;
import dev.bobbin.kernel.protocol.KernelException.Fault;
import dev.bobbin.kernel.rehearsal.Surveyor;
import dev.bobbin.kernel.time.Timers;
import java.time.Duration;
import java.util.ArrayDeque;
import java.util.Collections;
import java.util.Deque;
import java.util.EnumMap;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.IntStream;

/** Changes the policies between rounds, at an operator's wish or because one has failed. */
public final class Swaps implements PolicyControl, Recoverable {
    private static final int REMEMBERED_FAILURES = 20;

    /** Each costs a pause and a thread if the rules hang again. */
    private static final int RETRIES_OF_RULES = 2;

    private static final long RETRY_DELAY_MILLIS = 5000;

    private final Ledger ledger;
    private final Policies policies;
    private final Limits limits;
    private final NodeIndexes indexes;
    private final Conduct conduct;
    private final QueueRecords queueRecords;
    private final ClusterListener listener;
    private final Timers timers;
    private final Deque<PolicyReport.Failure> failures = new ArrayDeque<>();

    /** Whether the first questions are being put to a policy that is not in force yet. */
    private boolean isAuditioning;

    private boolean hasJustSwapped;

    /** Queue rules that throw stay in force, and the same fault is not reported again and again. */
    private String lastFaultOfPlan = "";

    private int retriesLeft;
    private long failedCallsOfEarlierPlans;

    Swaps(
            Ledger ledger,
            Policies policies,
            Limits limits,
            NodeIndexes indexes,
            Conduct conduct,
            QueueRecords queueRecords,
            ClusterListener listener,
            Timers timers) {
        this.queueRecords = queueRecords;
        this.conduct = conduct;
        this.ledger = ledger;
        this.policies = policies;
        this.limits = limits;
        this.indexes = indexes;
        this.listener = listener;
        this.timers = timers;
    }

    @Override
    public void adopt(PreparedPolicy policy) {
        putInForce(policy);
        hasJustSwapped = true;
    }

    private void putInForce(PreparedPolicy policy) {
        isAuditioning = true;
        Runnable flip = audition(policy);
        isAuditioning = false;
        flip.run();
        conduct.forget();
        ledger.claims().unreserveAll();
        ledger.partitions().forEach(Partition::reconsider);
    }

    /** Whether an operator's policy has gone in since the last call. */
    boolean takeNews() {
        boolean news = hasJustSwapped;
        hasJustSwapped = false;
        return news;
    }

    /** Asks a policy all that its adoption needs, and returns the change itself, which runs no plugin code. */
    private Runnable audition(PreparedPolicy policy) {
        if (policy instanceof PreparedPolicy.OfScheduler next) {
            Optional<Runnable> replanting = next.plan().map(plan -> audition(new GuardedPlan(next.name(), plan)));
            return () -> {
                replanting.ifPresent(Runnable::run);
                policies.use(new GuardedScheduler(next.name(), next.scheduler()));
            };
        }
        if (policy instanceof PreparedPolicy.OfCalculator next) {
            GuardedCalculator calculator = new GuardedCalculator(next.name(), next.calculator());
            Enforcement enforcement = new Enforcement(ledger.types(), calculator);
            if (IntStream.range(0, ledger.types().size()).noneMatch(enforcement::limits)) {
                calculator.revoke("enforces no resource type, so that no queue would have a maximum");
            }
            refuseIfFaulty(calculator);
            return () -> {
                policies.use(calculator);
                ledger.enforce(enforcement);
                indexes.expire();
            };
        }
        if (policy instanceof PreparedPolicy.OfPlacement next) {
            GuardedHandler handler = new GuardedHandler(next.name(), next.handler());
            refuseIfFaulty(handler);
            return () -> policies.use(handler);
        }
        GuardedRanker ranker = new GuardedRanker(policy.name(), ((PreparedPolicy.OfRanker) policy).ranker());
        refuseIfFaulty(ranker);
        return () -> {
            policies.use(ranker);
            indexes.expire();
        };
    }

    @Override
    public void refresh(KernelSettings settings, PreparedPolicy policy) {
        requireSameIndexes(settings.resourceTypes());
        adopt(policy);
        refresh(settings);
    }

    @Override
    public void refresh(KernelSettings settings) {
        requireSameIndexes(settings.resourceTypes());
        policies.use(settings);
        ledger.enforce(new Enforcement(settings.resourceTypes(), policies.calculator()));
        indexes.expire();
        listener.refreshed(settings);
    }

    private void requireSameIndexes(ResourceTypes types) {
        if (!ledger.types().changedTo(types).all().equals(types.all())) {
            throw new IllegalArgumentException("A refresh must keep the index of every resource type");
        }
    }

    @Override
    public KernelSettings settings() {
        return policies.settings();
    }

    /** Asks the new rules all that is needed on a draft, so that a failure leaves the tree in force as it is. */
    private Runnable audition(GuardedPlan plan) {
        // A queue that is left to drain keeps its last share, so it must have one.
        ledger.partitions().forEach(limits::refresh);
        QueueTree draft = ledger.draft(plan.root());
        Map<Queue, QueueRecord> records = new HashMap<>();
        Map<Application, Queue> leaves = new LinkedHashMap<>();
        for (Application application : ledger.applications()) {
            QueueRecord former = records.computeIfAbsent(application.queue(), Queue::record);
            leaves.put(application, Rehousing.leaf(former, application.applicant(), draft, plan));
        }
        ledger.partitions()
                .forEach(partition -> Entitlements.divide(draft.root().account(partition), plan));
        refuseIfFaulty(plan);
        return () -> {
            failedCallsOfEarlierPlans += policies.plan().failedCalls();
            policies.use(plan);
            lastFaultOfPlan = "";
            retriesLeft = RETRIES_OF_RULES;
            ledger.replant(draft, leaves);
            queueRecords.update();
        };
    }

    private void refuseIfFaulty(Guarded policy) {
        policy.takeFault().ifPresent(fault -> {
            isAuditioning = false;
            throw new KernelException(Fault.INVALID_REQUEST, policy.name() + " failed when first asked: it " + fault);
        });
    }

    @Override
    public Survey survey() {
        return new Surveyor(ledger, policies, limits, timers.now());
    }

    @Override
    public Duration hangLimit() {
        return policies.settings().hangLimit();
    }

    @Override
    public boolean recover(Guarded culprit, String cause) {
        boolean wasSwapping = isAuditioning;
        isAuditioning = false;
        ledger.drafts().discardAll();
        culprit.revoke(cause);
        if (culprit == policies.plan() && retriesLeft > 0) {
            retriesLeft--;
            timers.at(timers.now() + RETRY_DELAY_MILLIS, this::retryRules);
        }
        replaceFaulty();
        // The lost thread may have taken an account or a reservation off a list of things to do.
        ledger.claims().unreserveAll();
        ledger.partitions().forEach(Partition::reconsider);
        return !wasSwapping;
    }

    /** While the rules are out no application is admitted, which one hang must not bring about for good. */
    private void retryRules() {
        policies.plan().reinstate();
        for (Partition partition : ledger.partitions()) {
            Entitlements.divide(partition.root(), policies.plan());
            partition.reconsider();
        }
    }

    /**
     * Puts the kernel's own policy in place of any that has failed, and returns whether there was one. A queue plan
     * stays, since tenants would otherwise lose their queues and limits.
     */
    boolean replaceFaulty() {
        boolean replacing = policies.needReplacing();
        if (noteFault(PluginKind.SCHEDULER, policies.scheduler())) {
            putInForce(new PreparedPolicy.OfScheduler(PolicyReport.FALLBACK, Fallback.SCHEDULER, Optional.empty()));
        }
        if (noteFault(PluginKind.CALCULATOR, policies.calculator())) {
            putInForce(new PreparedPolicy.OfCalculator(PolicyReport.FALLBACK, Fallback.CALCULATOR));
        }
        if (noteFault(PluginKind.PLACEMENT, policies.handler())) {
            putInForce(new PreparedPolicy.OfPlacement(PolicyReport.FALLBACK, Fallback.HANDLER));
        }
        if (noteFault(PluginKind.RANKER, policies.ranker())) {
            putInForce(new PreparedPolicy.OfRanker(PolicyReport.FALLBACK, Fallback.RANKER));
        }
        noteFault(PluginKind.SCHEDULER, policies.plan());

        return replacing;
    }

    private boolean noteFault(PluginKind kind, Guarded policy) {
        Optional<String> fault = policy.takeFault();
        if (fault.isEmpty()) {
            return false;
        }
        PolicyReport.Failure failure =
                new PolicyReport.Failure(kind, policy.name(), fault.get(), timers.now(), policy == policies.plan());
        if (!failure.isQueuePlan() || !failure.cause().equals(lastFaultOfPlan)) {
            lastFaultOfPlan = failure.isQueuePlan() ? failure.cause() : lastFaultOfPlan;
            failures.add(failure);
            if (failures.size() > REMEMBERED_FAILURES) {
                failures.remove();
            }
            listener.policyFailed(failure);
        }
        return true;
    }

    @Override
    public PolicyReport current() {
        Map<PluginKind, String> names = new EnumMap<>(PluginKind.class);
        names.put(PluginKind.SCHEDULER, policies.scheduler().name());
        names.put(PluginKind.CALCULATOR, policies.calculator().name());
        names.put(PluginKind.PLACEMENT, policies.handler().name());
        names.put(PluginKind.RANKER, policies.ranker().name());
        return new PolicyReport(
                Collections.unmodifiableMap(names),
                policies.plan().name(),
                policies.plan().isRevoked(),
                failedCallsOfEarlierPlans + policies.plan().failedCalls(),
                List.copyOf(failures));
    }
}
