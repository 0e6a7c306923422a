package dev.bobbin.resourcemanager.policy;

import dev.bobbin.host.PluginExecutor;
import dev.bobbin.kernel.policy.OutcomeFigures.PolicyTime;
import dev.bobbin.kernel.policy.Rehearsal;
import java.time.Duration;
import java.util.OptionalLong;

/**
 * Times the policies of a rehearsal, by looking where its thread is. The limit is for so many calls and not for a step, whose
 * length depends on the cluster's size.
 */
final class RehearsalTimer implements PluginExecutor.Progress {
    private static final int CALLS_WITHIN_THE_LIMIT = 1000;

    private final Rehearsal rehearsal;
    private OptionalLong lastSeen = OptionalLong.empty();
    private PolicyTime time = PolicyTime.NONE;

    RehearsalTimer(Rehearsal rehearsal) {
        this.rehearsal = rehearsal;
    }

    @Override
    public Thread newThread(Runnable step) {
        lastSeen = OptionalLong.empty();
        return rehearsal.newThread(step);
    }

    @Override
    public OptionalLong stage() {
        OptionalLong call = rehearsal.callInProgress();
        if (call.isPresent()) {
            time = time.plus(
                    new PolicyTime(PluginExecutor.SLICE, call.equals(lastSeen) ? PluginExecutor.SLICE : Duration.ZERO));
        }
        lastSeen = call;
        return call.stream().map(number -> number / CALLS_WITHIN_THE_LIMIT).findAny();
    }

    /** So far. A step that is over before the first look counts for nothing. */
    PolicyTime time() {
        return time;
    }
}
