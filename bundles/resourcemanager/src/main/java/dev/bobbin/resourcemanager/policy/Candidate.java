package dev.bobbin.resourcemanager.policy;

import dev.bobbin.api.queue.QueuePlan;
import dev.bobbin.kernel.policy.PreparedPolicy;
import java.util.Optional;

/** A policy that has read its configuration, and has not run yet. */
record Candidate(Recipe recipe, PreparedPolicy policy) {
    Optional<QueuePlan> plan() {
        return policy instanceof PreparedPolicy.OfScheduler scheduler ? scheduler.plan() : Optional.empty();
    }
}
