package dev.bobbin.cluster.harm;

import dev.bobbin.api.plugin.Harm;
import dev.bobbin.kernel.policy.OutcomeFigures;
import java.time.Duration;
import java.util.EnumMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Predicate;
import java.util.stream.Stream;

/** Follows one set of policies from their swap on. Its only time is that of the figures that it is given. */
public final class OutcomeWatch {
    /** Needless victims are also counted over this long, or a policy could go on killing a few at a time. */
    private static final Duration LONG_WINDOW = Duration.ofMinutes(5);

    private final Window window = new Window(HarmJudge.WINDOW);
    private final Window longWindow = new Window(LONG_WINDOW);
    private final Map<Harm, Duration> clearedUntil = new EnumMap<>(Harm.class);
    private OutcomeFigures total = OutcomeFigures.NONE;
    private Duration served = Duration.ZERO;

    /** Takes the figures of about a second. */
    public void add(OutcomeFigures latest) {
        total = total.then(latest);
        served = served.plus(latest.busy());
        window.add(latest);
        longWindow.add(latest);
    }

    /** Those of the last {@link HarmJudge#WINDOW}. */
    public OutcomeFigures recent() {
        return window.sum();
    }

    public OutcomeFigures total() {
        return total;
    }

    /** The harms that are past their limits, other than those that are declared or accepted. */
    public List<Finding> suspicions(Set<Harm> excused) {
        return withSlowKilling(HarmJudge.suspicions(recent(), excused), excused, figures -> true);
    }

    private List<Finding> withSlowKilling(
            List<Finding> findings, Set<Harm> excused, Predicate<OutcomeFigures> isToBlame) {
        OutcomeFigures figures = longWindow.sum();
        boolean killsSlowly = !excused.contains(Harm.KILLING)
                && findings.stream().noneMatch(finding -> finding.harm() == Harm.KILLING)
                && HarmJudge.addsUp(figures.kills(), longWindow.mostRunning())
                && isToBlame.test(figures);
        return killsSlowly
                ? Stream.concat(
                                Stream.of(new Finding(Harm.KILLING, HarmJudge.evidence(Harm.KILLING, figures))),
                                findings.stream())
                        .toList()
                : findings;
    }

    /** Whether the recent figures call for a baseline. A harm that one has just put down to the load does not. */
    public boolean isSuspicious(Set<Harm> excused) {
        return suspicions(excused).stream()
                .map(finding -> clearedUntil.getOrDefault(finding.harm(), Duration.ZERO))
                .anyMatch(until -> total.observed().compareTo(until) >= 0);
    }

    /** The harms in the recent figures that the policies are to blame for. */
    public List<Finding> judge(OutcomeFigures baseline, Set<Harm> excused) {
        suspicions(excused)
                .forEach(finding ->
                        clearedUntil.put(finding.harm(), total.observed().plus(HarmJudge.WINDOW)));
        return withSlowKilling(
                HarmJudge.judge(recent(), baseline, excused),
                excused,
                figures -> HarmJudge.killsMore(figures, baseline));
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
