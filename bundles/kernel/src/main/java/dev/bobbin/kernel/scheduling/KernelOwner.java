package dev.bobbin.kernel.scheduling;

import dev.bobbin.api.cluster.ApplicationId;
import dev.bobbin.kernel.ledger.Ask;
import dev.bobbin.kernel.ledger.ConstraintEvaluator;
import dev.bobbin.kernel.ledger.Container;
import dev.bobbin.kernel.policy.PolicyReport;

/** What a kernel tells and asks the code that runs it. No plugin code is on the stack of what it is told. */
public interface KernelOwner {
    void granted(Container container);

    /** The container must be ended. */
    void preempted(Container container, ApplicationId claimant, String diagnostics);

    /** What is left of a scheduling request is about to be dropped. */
    default void rejected(Ask request, String cause) {}

    /** Whether the only nodes that could take a container of an ask are out of service, and so not in the ledger. */
    default boolean awaitsAbsentNode(Ask ask, ConstraintEvaluator evaluator) {
        return false;
    }

    /** Whether the ledger is a copy, on which policies are only tried. It is asked once, while the kernel is made. */
    default boolean isRehearsal() {
        return false;
    }

    /** Called after every round, and in the place of one while scheduling is paused. */
    default void roundEnded() {}

    default void policyFailed(PolicyReport.Failure failure) {}
}
