package dev.bobbin.kernel.policy;

import dev.bobbin.kernel.KernelSettings;
import java.util.List;
import java.util.Optional;
import org.osgi.annotation.versioning.ProviderType;

/** Swaps policies between two scheduling rounds. */
@ProviderType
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
        apply(PolicyChange.of(policy));
    }

    /** Puts settings in force, under the same policies. */
    default void refresh(KernelSettings settings) {
        apply(new PolicyChange(List.of(), Optional.of(settings)));
    }

    KernelSettings settings();

    PolicyReport current();
}
