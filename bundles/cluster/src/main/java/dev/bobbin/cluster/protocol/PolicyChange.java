package dev.bobbin.cluster.protocol;

import dev.bobbin.api.resource.ResourceTypes;
import dev.bobbin.kernel.policy.PreparedPolicy;
import java.util.List;
import java.util.Optional;

/**
 * Policies and settings that go in force together.
 *
 * @param policies the last of each kind counts, as does the last queue plan; so a scheduler can follow one that only brings queues
 * @param settings whose resource types come from {@link ResourceTypes#changedTo}. Expiry intervals and the number of finished
 *     applications to remember stay as they were at the start
 */
public record PolicyChange(List<PreparedPolicy> policies, Optional<ClusterSettings> settings) {
    public PolicyChange {
        policies = List.copyOf(policies);
    }
}
