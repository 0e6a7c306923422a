package dev.bobbin.cluster.harm;

import dev.bobbin.api.plugin.Harm;
import dev.bobbin.kernel.policy.OutcomeFigures;
import java.time.Duration;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.EnumMap;
import java.util.List;
import java.util.Map;
import java.util.Set;

/** Follows one set of policies from their swap on. Its only time is that of the figures that it is given. */
public final class OutcomeWatch {
    private final Deque<OutcomeFigures> window = new ArrayDeque<>();
    private final Map<Harm, Duration> clearedUntil = new EnumMap<>(Harm.class);
    private OutcomeFigures recent = OutcomeFigures.NONE;
    private OutcomeFigures total = OutcomeFigures.NONE;
    private Duration served = Duration.ZERO;

    /** Takes the figures of about a second. */
    public void add(OutcomeFigures latest) {
        total = total.then(latest);
        served = served.plus(latest.busy());
        window.add(latest);
        Duration length = recent.observed().plus(latest.observed());
        while (length.minus(window.element().observed()).compareTo(HarmJudge.WINDOW) >= 0) {
            length = length.minus(window.remove().observed());
        }
        recent = window.stream().reduce(OutcomeFigures.NONE, OutcomeFigures::then);
    }

    /** Those of the last {@link HarmJudge#WINDOW}. */
    public OutcomeFigures recent() {
        return recent;
    }

    public OutcomeFigures total() {
        return total;
    }

    /** Whether the recent figures call for a baseline. A harm that one has just put down to the load does not. */
    public boolean isSuspicious(Set<Harm> excused) {
        return HarmJudge.suspicions(recent, excused).stream()
                .map(finding -> clearedUntil.getOrDefault(finding.harm(), Duration.ZERO))
                .anyMatch(until -> total.observed().compareTo(until) >= 0);
    }

    /** The harms in the recent figures that the policies are to blame for. */
    public List<Finding> judge(OutcomeFigures baseline, Set<Harm> excused) {
        HarmJudge.suspicions(recent, excused)
                .forEach(finding ->
                        clearedUntil.put(finding.harm(), total.observed().plus(HarmJudge.WINDOW)));
        return HarmJudge.judge(recent, baseline, excused);
    }

    /** Has a probation begin again. */
    public void forgetBusyTime() {
        served = Duration.ZERO;
    }

    /** How much longer the cluster must be busy before a probation of some length is served. */
    public Duration timeLeft(Duration probation) {
        Duration left = probation.minus(served);
        return left.isNegative() ? Duration.ZERO : left;
    }

    /** Whether it is, and the policies have had a decision to make. A victim that the budget has spared counts as one. */
    public boolean hasServed(Duration probation) {
        return probation.isZero()
                || (timeLeft(probation).isZero()
                        && total.granted() + total.kills().withheld() > 0);
    }
}
