package dev.bobbin.kernel.policy;

import dev.bobbin.api.resource.ResourceTypes;
import dev.bobbin.kernel.KernelSettings;
import java.util.List;
import java.util.Optional;

/**
 * Policies and settings that go in force together.
 *
 * @param policies the last of each kind counts, as does the last queue plan; so a scheduler can follow one that only brings queues
 * @param settings whose resource types come from {@link ResourceTypes#changedTo}. Expiry intervals and the number of finished
 *     applications to remember stay as they were at the start
 */
public record PolicyChange(List<PreparedPolicy> policies, Optional<KernelSettings> settings) {
    public PolicyChange {
        policies = List.copyOf(policies);
    }

    public static PolicyChange of(PreparedPolicy... policies) {
        return new PolicyChange(List.of(policies), Optional.empty());
    }

    /** The policy of one kind that counts. */
    public <T extends PreparedPolicy> Optional<T> policy(Class<T> kind) {
        return policies.stream().filter(kind::isInstance).map(kind::cast).reduce((earlier, later) -> later);
    }

    /** The scheduler whose queue plan counts. */
    public Optional<PreparedPolicy> queueOwner() {
        return policies.stream().filter(policy -> policy.plan().isPresent()).reduce((earlier, later) -> later);
    }
}
