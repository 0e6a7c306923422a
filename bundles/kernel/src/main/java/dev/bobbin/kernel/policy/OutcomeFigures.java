package dev.bobbin.kernel.policy;

import java.time.Duration;

/**
 * What came of the policies' decisions over a time. These are counts, and no judgement.
 *
 * @param busy the part of the time in which containers were granted, or work waited for nothing but room or its turn
 * @param running how many containers there were at the end
 */
public record OutcomeFigures(
        Duration observed,
        Duration busy,
        long granted,
        long running,
        Kills kills,
        Starved starved,
        Idle idle,
        PolicyTime policyTime) {
    public static final OutcomeFigures NONE = new OutcomeFigures(
            Duration.ZERO, Duration.ZERO, 0, 0, Kills.NONE, Starved.NONE, Idle.NONE, PolicyTime.NONE);

    /**
     * The victims that the scheduler has chosen. Loans that the kernel takes back are not among them.
     *
     * @param withheld how often the budget has spared one
     * @param needless how often one was chosen, spared or not, whose room would not have evened anything out
     * @param needlessSeconds in how many seconds that happened
     */
    public record Kills(long killed, long withheld, long needless, long needlessSeconds) {
        public static final Kills NONE = new Kills(0, 0, 0, 0);

        public Kills plus(Kills other) {
            return new Kills(
                    killed + other.killed,
                    withheld + other.withheld,
                    needless + other.needless,
                    needlessSeconds + other.needlessSeconds);
        }
    }

    /**
     * The queue that has gone longest below its guarantee without gaining anything, since it was first passed over for a sibling
     * beyond its own. That may have been before the time observed.
     *
     * @param held the part of its guarantee that it has
     */
    public record Starved(String queue, String partition, Duration time, double held) {
        public static final Starved NONE = new Starved("", "", Duration.ZERO, 0);

        public Starved longer(Starved other) {
            return other.time.compareTo(time) > 0 ? other : this;
        }
    }

    /**
     * When a tenth of a partition or more was free, and waiting work could have had it.
     *
     * @param shareSeconds that part of the worst partition, summed over those seconds
     */
    public record Idle(Duration time, double shareSeconds) {
        public static final Idle NONE = new Idle(Duration.ZERO, 0);

        public Idle plus(Idle other) {
            return new Idle(time.plus(other.time), shareSeconds + other.shareSeconds);
        }
    }

    /**
     * The scheduling thread's time inside policies. A kernel in virtual time cannot know it; see {@link #with}.
     *
     * @param inLongCalls the part of it that came after the first 50 ms of a call
     */
    public record PolicyTime(Duration total, Duration inLongCalls) {
        public static final PolicyTime NONE = new PolicyTime(Duration.ZERO, Duration.ZERO);

        public PolicyTime plus(PolicyTime other) {
            return new PolicyTime(total.plus(other.total), inLongCalls.plus(other.inLongCalls));
        }
    }

    /** These and those of the time that followed. */
    public OutcomeFigures then(OutcomeFigures next) {
        return new OutcomeFigures(
                observed.plus(next.observed),
                busy.plus(next.busy),
                granted + next.granted,
                next.running,
                kills.plus(next.kills),
                starved.longer(next.starved),
                idle.plus(next.idle),
                policyTime.plus(next.policyTime));
    }

    /** For the caller that has measured the time. */
    public OutcomeFigures with(PolicyTime measured) {
        return new OutcomeFigures(observed, busy, granted, running, kills, starved, idle, measured);
    }

    /** A time as a part of that observed, up to one. */
    public double shareOf(Duration time) {
        return observed.isZero() ? 0 : Math.min(1, (double) time.toNanos() / observed.toNanos());
    }

    /** The mean part of a partition that was idle beside work that fits. */
    public double idleShare() {
        return observed.isZero() ? 0 : Math.min(1, 1000 * idle.shareSeconds / observed.toMillis());
    }
}
