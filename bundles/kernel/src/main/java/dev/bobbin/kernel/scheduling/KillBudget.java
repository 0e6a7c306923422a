package dev.bobbin.kernel.scheduling;

import dev.bobbin.api.resource.Resources;
import dev.bobbin.kernel.ledger.Container;
import dev.bobbin.kernel.ledger.Partition;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/**
 * How much a scheduler may destroy: a part of the most that has run in each partition, in each resource type. A master counts for
 * all that its application holds there. There is no limit until one is set.
 */
public final class KillBudget {
    private static final class Tally {
        Resources mostRunning = Resources.NONE;
        Resources destroyed = Resources.NONE;
    }

    private final Map<String, Tally> tallies = new HashMap<>();
    private double share = Double.POSITIVE_INFINITY;

    /** Forgets what has been destroyed, and allows a part of the running work from now on. */
    public void renew(double allowed) {
        share = allowed;
        tallies.clear();
    }

    public double allowed() {
        return share;
    }

    /** The part of the running work that has gone since the renewal, where it is largest. */
    public double destroyed() {
        return tallies.values().stream()
                .mapToDouble(tally -> tally.destroyed.dominantShareOf(tally.mostRunning))
                .max()
                .orElse(0);
    }

    /** Whether some containers that have just been warned can go, after all others that are. */
    boolean covers(List<Container> victims, Partition partition) {
        Resources others = partition.root().warned();
        Resources cost = Resources.NONE;
        for (Container victim : victims) {
            others = victim.isBorrowed() ? others : others.minus(victim.shape());
            cost = cost.plus(costOf(victim));
        }
        return allows(tally(partition), others.plus(cost));
    }

    /** Books a kill, unless that would overdraw the budget. */
    boolean spend(Container victim) {
        Tally tally = tally(victim.node().partition());
        Resources cost = costOf(victim);
        boolean isAllowed = allows(tally, cost);
        tally.destroyed = isAllowed ? tally.destroyed.plus(cost) : tally.destroyed;
        return isAllowed;
    }

    private boolean allows(Tally tally, Resources cost) {
        return Double.isInfinite(share) || tally.destroyed.plus(cost).fitsIn(tally.mostRunning.scale(share));
    }

    private Tally tally(Partition partition) {
        Tally tally = tallies.computeIfAbsent(partition.name(), unused -> new Tally());
        tally.mostRunning = tally.mostRunning.max(partition.root().usage().used());
        return tally;
    }

    private static Resources costOf(Container victim) {
        return victim.isMaster() ? victim.application().used().max(victim.shape()) : victim.shape();
    }
}
