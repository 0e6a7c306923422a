package dev.bobbin.kernel.policy;

import dev.bobbin.api.resource.ResourceTypes;
import dev.bobbin.kernel.KernelSettings;
import dev.bobbin.kernel.protocol.KernelException;
import org.osgi.annotation.versioning.ProviderType;

/** Swaps policies between two scheduling rounds. */
@ProviderType
public interface PolicyControl {
    /**
     * Puts a policy in force. No container, ask or application is lost; applications whose queue a new plan lacks
     * finish in a draining one.
     *
     * @throws KernelException if the policy fails when it is first asked; the earlier one then stays
     */
    void adopt(PreparedPolicy policy);

    /**
     * Like {@link #adopt}, and puts changed settings in force with it. Expiry intervals and the number of finished
     * applications to remember stay as they were at the start.
     *
     * @param settings whose resource types come from {@link ResourceTypes#changedTo}
     */
    void refresh(KernelSettings settings, PreparedPolicy policy);

    /** Like {@link #refresh(KernelSettings, PreparedPolicy)}, under the policies in force. */
    void refresh(KernelSettings settings);

    KernelSettings settings();

    PolicyReport current();

    /** Begins a snapshot. */
    Survey survey();
}
