package dev.bobbin.cluster.protocol;

import dev.bobbin.kernel.policy.PolicyRefusedException;
import dev.bobbin.kernel.policy.PolicyReport;
import dev.bobbin.kernel.policy.PreparedPolicy;
import java.util.List;
import java.util.Optional;

/** Swaps policies between two scheduling rounds. */
public interface PolicyControl {
    /**
     * Makes the whole of a change, or none of it. No container, ask or application is lost; applications whose queue a new
     * plan lacks finish in a draining one.
     *
     * @throws PolicyRefusedException if one of the policies fails when it is first asked
     */
    void apply(PolicyChange change);

    /** Puts one policy in force. */
    default void adopt(PreparedPolicy policy) {
        apply(new PolicyChange(List.of(policy), Optional.empty()));
    }

    /** Puts settings in force, under the same policies. */
    default void refresh(ClusterSettings settings) {
        apply(new PolicyChange(List.of(), Optional.of(settings)));
    }

    ClusterSettings settings();

    PolicyReport current();
}
