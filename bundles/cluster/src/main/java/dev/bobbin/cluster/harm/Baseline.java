package dev.bobbin.cluster.harm;

import dev.bobbin.kernel.policy.OutcomeFigures;
import dev.bobbin.kernel.policy.OutcomeFigures.PolicyTime;
import dev.bobbin.kernel.policy.Rehearsal;
import java.time.Duration;
import java.util.Optional;
import java.util.function.LongSupplier;

/** What other policies make of a cluster's present load. They are played on a snapshot, on which some containers end in each second. */
public final class Baseline {
    private static final Duration STEP = Duration.ofSeconds(1);
    private static final double ENDING_SHARE = 0.05;
    private static final double MOST_ENDING = 500;

    /** In real time. Harm is to be undone soon, so a play that takes longer is given up. */
    private static final Duration LONGEST_PLAY = Duration.ofSeconds(6);

    private final double ending;
    private final LongSupplier nanoTime;
    private Duration played = Duration.ZERO;
    private Duration scheduling = Duration.ZERO;
    private Duration spent = Duration.ZERO;
    private OutcomeFigures figures = OutcomeFigures.NONE;
    private boolean hasFailed;

    /** For a snapshot with about so many containers. */
    public Baseline(long running, LongSupplier nanoTime) {
        ending = Math.min(ENDING_SHARE, MOST_ENDING / Math.max(1, running));
        this.nanoTime = nanoTime;
    }

    /** Plays one more second on a rehearsal that has the policies in force, and returns whether to go on. */
    public boolean step(Rehearsal rehearsal) {
        if (played.isZero()) {
            rehearsal.figures();
        }
        long start = nanoTime.getAsLong();
        rehearsal.release(ending);
        long released = nanoTime.getAsLong();
        hasFailed = !rehearsal.run(STEP).failures().isEmpty();
        long end = nanoTime.getAsLong();
        figures = figures.then(rehearsal.figures());
        played = played.plus(STEP);
        scheduling = scheduling.plusNanos(end - released);
        spent = spent.plusNanos(end - start);
        return !hasFailed && !isWhole() && spent.compareTo(LONGEST_PLAY) < 0;
    }

    private boolean isWhole() {
        return played.compareTo(HarmJudge.WINDOW) >= 0;
    }

    /** Empty if a policy failed, or the play was given up. All the time of scheduling counts as the policies'. */
    public Optional<OutcomeFigures> figures() {
        return Optional.of(figures.with(new PolicyTime(scheduling, Duration.ZERO)))
                .filter(unused -> isWhole() && !hasFailed);
    }
}
