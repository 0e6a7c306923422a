package dev.bobbin.kernel.policy;

import dev.bobbin.api.plugin.PluginKind;
import java.util.List;
import java.util.Map;

/**
 * The policies in force. Until one of a kind is adopted, and after one has failed, the kernel's own stands in.
 *
 * @param policies the name of the policy of each kind that the kernel runs
 * @param queuePlan the name of the scheduler whose queues are in force; its code is in use even after a swap
 * @param areRulesRevoked whether that plan's rules have hung, and are not being called
 * @param failedRuleCalls how many calls, since the start, the kernel has answered in the place of queue rules
 * @param failures the latest, oldest first
 */
public record PolicyReport(
        Map<PluginKind, String> policies,
        String queuePlan,
        boolean areRulesRevoked,
        long failedRuleCalls,
        List<Failure> failures) {
    /** The name of the kernel's own policies: first come, first served, in one queue. */
    public static final String FALLBACK = "fallback";

    /**
     * A policy that threw, hung, kept proposing the impossible, or placed nothing.
     *
     * @param cause completes a sentence that starts with the policy's name
     * @param isQueuePlan whether it was the scheduler's queue rules. Their queues stay in force
     */
    public record Failure(PluginKind kind, String name, String cause, long at, boolean isQueuePlan) {}
}
