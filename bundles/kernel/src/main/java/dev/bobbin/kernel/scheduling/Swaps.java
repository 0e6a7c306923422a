package dev.bobbin.kernel.scheduling;

import dev.bobbin.api.resource.ResourceTypes;
import dev.bobbin.kernel.KernelSettings;
import dev.bobbin.kernel.guard.Fallback;
import dev.bobbin.kernel.guard.Guarded;
import dev.bobbin.kernel.guard.GuardedCalculator;
import dev.bobbin.kernel.guard.GuardedHandler;
import dev.bobbin.kernel.guard.GuardedPlan;
import dev.bobbin.kernel.guard.GuardedRanker;
import dev.bobbin.kernel.guard.GuardedScheduler;
import dev.bobbin.kernel.guard.Policies;
import dev.bobbin.kernel.guard.PolicyLifecycle;
import dev.bobbin.kernel.ledger.Application;
import dev.bobbin.kernel.ledger.Enforcement;
import dev.bobbin.kernel.ledger.Ledger;
import dev.bobbin.kernel.ledger.Partition;
import dev.bobbin.kernel.ledger.Queue;
import dev.bobbin.kernel.ledger.QueueMigration;
import dev.bobbin.kernel.ledger.QueueTree;
import dev.bobbin.kernel.policy.PolicyRefusedException;
import dev.bobbin.kernel.policy.PolicyReport.Failure;
import dev.bobbin.kernel.policy.PreparedPolicy;
import dev.bobbin.kernel.policy.PreparedPolicy.OfCalculator;
import dev.bobbin.kernel.policy.PreparedPolicy.OfPlacement;
import dev.bobbin.kernel.policy.PreparedPolicy.OfRanker;
import dev.bobbin.kernel.policy.PreparedPolicy.OfScheduler;
import dev.bobbin.kernel.time.Timers;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.IntStream;

/** Changes the policies between rounds, at an operator's request or because one has failed. */
record Swaps(
        Ledger ledger,
        Policies policies,
        PolicyLifecycle lifecycle,
        QueueLimiter limits,
        NodeIndexes indexes,
        StallDetector stalls,
        KernelOwner owner,
        Timers timers) {
    private static final long RETRY_DELAY_MILLIS = 5000;

    /** Asks the policies all that the change needs before it changes anything. The steps of the commit run no plugin code. */
    void putInForce(List<PreparedPolicy> next, Optional<KernelSettings> settings) {
        ResourceTypes types = settings.map(KernelSettings::resourceTypes).orElse(ledger.types());
        requireSameIndexes(types);

        Optional<GuardedScheduler> scheduler =
                last(next, OfScheduler.class).map(GuardedScheduler::new).map(this::open);
        Optional<GuardedCalculator> calculator =
                last(next, OfCalculator.class).map(GuardedCalculator::new).map(this::open);
        Optional<Enforcement> enforcement = calculator
                .map(each -> enforcementOf(each, types))
                .or(() -> settings.map(unused -> new Enforcement(types, policies.calculator())));
        Runnable useCalculator = () -> {
            calculator.ifPresent(policies::use);
            enforcement.ifPresent(ledger::enforce);
        };
        Optional<QueueDraft> queues = lastPlan(next).map(plan -> draft(plan, useCalculator));
        calculator.ifPresent(this::refuseIfFaulty);
        queues.ifPresent(draft -> refuseIfFaulty(draft.plan()));
        Optional<GuardedHandler> handler =
                last(next, OfPlacement.class).map(GuardedHandler::new).map(this::open);
        Optional<GuardedRanker> ranker =
                last(next, OfRanker.class).map(GuardedRanker::new).map(this::open);

        queues.ifPresent(draft -> {
            policies.use(draft.plan());
            ledger.replaceQueues(draft.tree(), draft.arrivals());
        });
        scheduler.ifPresent(policies::use);
        useCalculator.run();
        handler.ifPresent(policies::use);
        ranker.ifPresent(policies::use);
        settings.ifPresent(policies::use);
        if (enforcement.isPresent() || ranker.isPresent()) {
            indexes.expire();
        }
        if (!next.isEmpty()) {
            lifecycle.commit();
            stalls.forget();
            reconsiderAll();
        }
    }

    private <T extends Guarded> T open(T policy) {
        refuseIfFaulty(policy);
        lifecycle.open(policy);
        refuseIfFaulty(policy);
        return policy;
    }

    private static <T extends PreparedPolicy> Optional<T> last(List<PreparedPolicy> next, Class<T> kind) {
        return next.stream().filter(kind::isInstance).map(kind::cast).reduce((earlier, later) -> later);
    }

    private static Optional<GuardedPlan> lastPlan(List<PreparedPolicy> next) {
        return next.stream()
                .flatMap(policy -> policy.plan().map(plan -> new GuardedPlan(policy.name(), plan)).stream())
                .reduce((earlier, later) -> later);
    }

    private Enforcement enforcementOf(GuardedCalculator calculator, ResourceTypes types) {
        Enforcement enforcement = new Enforcement(types, calculator);
        if (IntStream.range(0, types.size()).noneMatch(enforcement::limits)) {
            calculator.revoke("enforces no resource type, so that no queue would have a maximum");
        }
        refuseIfFaulty(calculator);
        return enforcement;
    }

    private void reconsiderAll() {
        ledger.claims().unreserveAll();
        ledger.partitions().forEach(Partition::reconsider);
    }

    private void requireSameIndexes(ResourceTypes types) {
        if (!ledger.types().changedTo(types).all().equals(types.all())) {
            throw new IllegalArgumentException("A refresh must keep the index of every resource type");
        }
    }

    /** A divided queue tree that is not in force yet, with the applications of each leaf. */
    private record QueueDraft(GuardedPlan plan, QueueTree tree, Map<Queue, List<Application>> arrivals) {}

    /** The new rules see the calculator that goes in force with them, which stands in the ledger only for that long. */
    private QueueDraft draft(GuardedPlan plan, Runnable useCalculator) {
        // A queue that is left to drain keeps its last share, so it must have one.
        ledger.partitions().forEach(limits::refresh);
        GuardedCalculator calculator = policies.calculator();
        Enforcement enforcement = ledger.enforcement();
        return ledger.drafts().tentatively(() -> {
            ledger.drafts().note(() -> {
                policies.use(calculator);
                ledger.enforce(enforcement);
            });
            useCalculator.run();
            return divide(plan);
        });
    }

    private QueueDraft divide(GuardedPlan plan) {
        QueueTree tree = ledger.draft(plan.root());
        Map<Queue, List<Application>> arrivals = QueueMigration.arrivals(ledger.applications(), tree, plan);
        ledger.partitions().forEach(partition -> Entitlements.divide(tree.root().account(partition), plan));
        return new QueueDraft(plan, tree, arrivals);
    }

    private void refuseIfFaulty(Guarded policy) {
        policy.takeFault().ifPresent(fault -> {
            throw new PolicyRefusedException(policy.kind(), policy.name(), "failed when first asked: it " + fault);
        });
    }

    /** See {@link Kernel#recover}. */
    void recover(Guarded culprit, String cause) {
        ledger.drafts().discardAll();
        culprit.revoke(cause);
        lifecycle.abandon(culprit);
        if (culprit == policies.plan() && policies.plan().takeRetry()) {
            timers.at(timers.now() + RETRY_DELAY_MILLIS, this::retryRules);
        }
        replaceFaulty();
        // The lost thread may have taken an account or a reservation off a list of things to do.
        reconsiderAll();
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
        replaceIfFaulty(policies.scheduler(), Fallback.SCHEDULER);
        replaceIfFaulty(policies.calculator(), Fallback.CALCULATOR);
        replaceIfFaulty(policies.handler(), Fallback.HANDLER);
        replaceIfFaulty(policies.ranker(), Fallback.RANKER);
        noteFault(policies.plan());
        return replacing;
    }

    private void replaceIfFaulty(Guarded policy, PreparedPolicy fallback) {
        if (noteFault(policy)) {
            putInForce(List.of(fallback), Optional.empty());
        }
    }

    private boolean noteFault(Guarded policy) {
        Optional<String> fault = policy.takeFault();
        if (fault.isPresent()) {
            Failure failure =
                    new Failure(policy.kind(), policy.name(), fault.get(), timers.now(), policy == policies.plan());
            policies.remember(failure);
            owner.policyFailed(failure);
        }
        return fault.isPresent();
    }
}
