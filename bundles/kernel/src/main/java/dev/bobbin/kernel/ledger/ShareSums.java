package dev.bobbin.kernel.ledger;

import dev.bobbin.api.resource.Resources;
import dev.bobbin.api.view.HeldShares;
import java.util.Collection;
import java.util.HashMap;
import java.util.LinkedHashSet;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * Keeps a leaf's {@link HeldShares}. Measuring runs the calculator, so it waits for a reader. That is a policy, whose thread may be
 * abandoned, so it leaves only a reading that says what it is of. The next change takes that into the sums.
 */
final class ShareSums {
    /** In fixed point, so that taking a share out again leaves no error behind. */
    private record Sum(long coarse, long fine) {
        static final Sum ZERO = new Sum(0, 0);

        static Sum of(double share) {
            double scaled = share * 0x1p36;
            return new Sum((long) scaled, (long) (scaled % 1 * 0x1p40));
        }

        Sum plus(Sum other, int sign) {
            return new Sum(coarse + sign * other.coarse, fine + sign * other.fine);
        }

        double value() {
            return coarse * 0x1p-36 + fine * 0x1p-76;
        }
    }

    private record Tally(Sum ofAll, Sum ofWaiting, int waiting) {
        static final Tally NONE = new Tally(Sum.ZERO, Sum.ZERO, 0);

        Tally plus(Tally other, int sign) {
            return new Tally(
                    ofAll.plus(other.ofAll, sign),
                    ofWaiting.plus(other.ofWaiting, sign),
                    waiting + sign * other.waiting);
        }
    }

    /** What shares are measured by. Each calculator has its own enforcement. */
    private record Scale(Resources total, Enforcement enforcement) {}

    private record Reading(long version, Scale scale, Tally tally, Map<UserAccount, Tally> measured) {}

    /** Each holder is in one of these two. */
    private final Map<UserAccount, Tally> counted = new HashMap<>();

    private Set<UserAccount> uncounted = new LinkedHashSet<>();
    private Tally ofCounted = Tally.NONE;
    private @Nullable Scale countedBy;
    private long version;
    private @Nullable Reading reading;

    /** Call it when what a user holds or wants has changed. */
    void changed(UserAccount user) {
        Reading last = reading;
        if (last != null && last.version == version) {
            counted.putAll(last.measured);
            // Clearing would take as long as the set was ever large.
            uncounted = new LinkedHashSet<>();
            ofCounted = last.tally;
            countedBy = last.scale;
        }
        reading = null;
        version++;
        Tally former = counted.remove(user);
        if (former != null) {
            ofCounted = ofCounted.plus(former, -1);
        }
        if (user.holdsAnything()) {
            uncounted.add(user);
        } else {
            uncounted.remove(user);
        }
    }

    HeldShares read(Partition partition, Collection<UserAccount> holders) {
        Scale scale = new Scale(partition.total(), partition.enforcement());
        Reading last = reading;
        if (last == null || last.version != version || !last.scale.equals(scale)) {
            last = scale.equals(countedBy)
                    ? measure(uncounted, ofCounted, partition, scale)
                    : measure(holders, Tally.NONE, partition, scale);
            reading = last;
        }
        return new HeldShares(last.tally.ofAll.value(), last.tally.ofWaiting.value(), last.tally.waiting);
    }

    private Reading measure(Collection<UserAccount> users, Tally ofOthers, Partition partition, Scale scale) {
        long measuredAt = version;
        partition.context().checkThread();
        Map<UserAccount, Tally> measured = new HashMap<>();
        Tally tally = ofOthers;
        for (UserAccount user : users) {
            Sum share = Sum.of(partition.share(user.used(), scale.total));
            Tally own = user.isWaiting() ? new Tally(share, share, 1) : new Tally(share, Sum.ZERO, 0);
            measured.put(user, own);
            tally = tally.plus(own, 1);
        }
        return new Reading(measuredAt, scale, tally, measured);
    }
}
