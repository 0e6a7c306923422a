package dev.bobbin.cluster.harm;

import dev.bobbin.api.plugin.Harm;
import dev.bobbin.kernel.policy.OutcomeFigures;
import dev.bobbin.kernel.policy.OutcomeFigures.Kills;
import dev.bobbin.kernel.policy.OutcomeFigures.Starved;
import java.time.Duration;
import java.util.EnumSet;
import java.util.List;
import java.util.Locale;
import java.util.Set;

/** Says which harms the figures of about one {@link #WINDOW} show, and which of them are not just the load's. */
public final class HarmJudge {
    public static final Duration WINDOW = Duration.ofSeconds(20);

    /** How long any harm but killing must have gone on. */
    public static final Duration LASTING = Duration.ofSeconds(12);

    private static final int NEEDLESS_SECONDS = 4;
    private static final int FEWEST_VICTIMS = 3;
    private static final double NEEDLESS_SHARE = 0.1;
    private static final double LONG_CALLS_SHARE = 0.15;
    private static final double POLICY_SHARE = 0.5;

    /** A policy is to blame if it does this many times the harm that another would have done. */
    private static final double MARGIN = 2;

    private static final Set<Harm> OF_SCHEDULING = EnumSet.complementOf(EnumSet.of(Harm.REFUSAL));

    private HarmJudge() {}

    /** The harms whose figures are past their limits, other than those that are declared or accepted. */
    public static List<Finding> suspicions(OutcomeFigures figures, Set<Harm> excused) {
        return OF_SCHEDULING.stream()
                .filter(harm -> !excused.contains(harm) && isPastLimit(harm, figures))
                .map(harm -> new Finding(harm, evidence(harm, figures)))
                .toList();
    }

    /** The {@link #suspicions} that remain beside what other policies make of the same load. */
    public static List<Finding> judge(OutcomeFigures figures, OutcomeFigures baseline, Set<Harm> excused) {
        return suspicions(figures, excused).stream()
                .filter(finding -> isWorse(finding.harm(), figures, baseline))
                .toList();
    }

    /** Whether needless victims that are too few for any one window have added up, given the most that ran meanwhile. */
    static boolean addsUp(Kills kills, long mostRunning) {
        return kills.needlessSeconds() >= NEEDLESS_SECONDS && kills.needless() >= NEEDLESS_SHARE * mostRunning;
    }

    /** Whether needless victims were chosen at a higher rate than the load explains. */
    static boolean killsMore(OutcomeFigures figures, OutcomeFigures baseline) {
        double windows = Math.max(1, figures.observed().dividedBy(WINDOW));
        return figures.kills().needless() > MARGIN * windows * baseline.kills().needless();
    }

    private static boolean isPastLimit(Harm harm, OutcomeFigures figures) {
        Kills kills = figures.kills();
        return switch (harm) {
            case KILLING ->
                kills.needlessSeconds() >= NEEDLESS_SECONDS
                        || kills.needless() >= Math.max(FEWEST_VICTIMS, NEEDLESS_SHARE * figures.running());
            case STARVATION -> isLasting(figures.starved().time());
            case IDLENESS -> isLasting(figures.idle().time());
            case SLOWNESS ->
                isLasting(figures.observed())
                        && (longCallsShare(figures) >= LONG_CALLS_SHARE || policyShare(figures) >= POLICY_SHARE);
            case REFUSAL -> false;
        };
    }

    private static boolean isLasting(Duration time) {
        return time.compareTo(LASTING) >= 0;
    }

    private static boolean isWorse(Harm harm, OutcomeFigures figures, OutcomeFigures baseline) {
        return switch (harm) {
            case KILLING -> killsMore(figures, baseline);
            // A baseline is too short to show that a long spell would have been as long.
            case STARVATION -> baseline.starved().time().toMillis() * MARGIN < LASTING.toMillis();
            case IDLENESS -> figures.idleShare() > MARGIN * baseline.idleShare();
            case SLOWNESS -> isSlower(figures, baseline);
            case REFUSAL -> false;
        };
    }

    /** Many grants explain many short calls, and no long one. */
    private static boolean isSlower(OutcomeFigures figures, OutcomeFigures baseline) {
        double expected = MARGIN * policyShare(baseline);
        double moreGrants = Math.max(1, grantRate(figures) / grantRate(baseline));
        return longCallsShare(figures) > Math.max(LONG_CALLS_SHARE, expected)
                || policyShare(figures) > Math.max(POLICY_SHARE, expected * moreGrants);
    }

    private static double grantRate(OutcomeFigures figures) {
        return (figures.granted() + 1.0) / (figures.observed().toMillis() + 1);
    }

    private static double policyShare(OutcomeFigures figures) {
        return figures.shareOf(figures.policyTime().total());
    }

    private static double longCallsShare(OutcomeFigures figures) {
        return figures.shareOf(figures.policyTime().inLongCalls());
    }

    /** What the figures say of one harm, be that nothing. It completes a sentence that starts with the policy's name. */
    public static String evidence(Harm harm, OutcomeFigures figures) {
        long seconds = Math.round(figures.observed().toMillis() / 1e3);
        Kills kills = figures.kills();
        Starved starved = figures.starved();
        return switch (harm) {
            case KILLING ->
                "chose " + kills.needless() + " needless victims in " + seconds + " s, with " + figures.running()
                        + " containers running (" + kills.killed() + " killed in all, " + kills.withheld()
                        + " spared by the budget)";
            case STARVATION ->
                starved.equals(Starved.NONE)
                        ? "starved no queue in " + seconds + " s"
                        : "kept " + starved.queue()
                                + (starved.partition().isEmpty() ? "" : " in the partition " + starved.partition())
                                + " at " + percent(starved.held()) + " of its guarantee for "
                                + starved.time().toSeconds() + " s, while others got room beyond theirs";
            case IDLENESS ->
                "left " + percent(figures.idleShare()) + " of a partition idle over " + seconds
                        + " s beside work that fits, and granted " + figures.granted() + " containers";
            case SLOWNESS ->
                "took " + percent(policyShare(figures)) + " of the scheduling thread's time over " + seconds
                        + " s, and granted " + figures.granted() + " containers";
            case REFUSAL -> "decided on no submission";
        };
    }

    private static String percent(double share) {
        return String.format(Locale.ROOT, "%.0f%%", 100 * share);
    }
}
