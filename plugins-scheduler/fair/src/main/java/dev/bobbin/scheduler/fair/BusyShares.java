package dev.bobbin.scheduler.fair;

import dev.bobbin.api.resource.Resources;
import dev.bobbin.api.view.QueueView;
import dev.bobbin.scheduler.fair.FairShares.Claimant;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.WeakHashMap;
import java.util.concurrent.ConcurrentHashMap;
import java.util.stream.Stream;

/**
 * Each queue's share among the queues that hold or want anything. A parent's division is kept for as long as it holds, or to ask
 * for each of many siblings would take the square of their number.
 */
final class BusyShares {
    /** All that a parent's division depends on. */
    private record Basis(long busyVersion, Resources total, Resources maximum, Resources share) {}

    /** The shares go by claimant, since equal ones get equal shares. */
    private record Division(
            Basis basis, List<Claimant> busy, Map<Claimant, Resources> ofBusy, Map<Claimant, Resources> ofIdle) {
        /** What an idle child would get if it joined the busy ones. */
        Resources ofNewcomer(Claimant child) {
            return FairShares.divide(
                            basis.share,
                            Stream.concat(Stream.of(child), busy.stream()).toList())
                    .get(0);
        }
    }

    private final Allocations allocations;

    /** It is thread-safe because rules are called again while a thread that was given up may still be in them. */
    private final Map<QueueView, Division> byParent = Collections.synchronizedMap(new WeakHashMap<>());

    BusyShares(Allocations allocations) {
        this.allocations = allocations;
    }

    /** An idle queue is counted as if it were busy. */
    Resources of(QueueView queue) {
        if (queue.parent().isEmpty()) {
            return queue.entitlement().maximum();
        }
        QueueView parent = queue.parent().orElseThrow();
        Division division = divisionOf(parent);
        return (isBusy(queue) ? division.ofBusy : division.ofIdle)
                .computeIfAbsent(allocations.claimant(queue, parent), division::ofNewcomer);
    }

    static boolean isBusy(QueueView queue) {
        return !queue.used().isNone() || !queue.pending().isNone();
    }

    private Division divisionOf(QueueView parent) {
        Basis basis = new Basis(
                parent.busyVersion(),
                parent.partition().total(),
                parent.entitlement().maximum(),
                of(parent));
        Division known = byParent.get(parent);
        if (known != null && known.basis.equals(basis)) {
            return known;
        }
        List<? extends QueueView> children =
                parent.children().stream().filter(BusyShares::isBusy).toList();
        List<Claimant> busy = children.stream()
                .map(child -> allocations.claimant(child, parent))
                .toList();
        Division division = new Division(basis, busy, new ConcurrentHashMap<>(), new ConcurrentHashMap<>());
        List<Resources> shares = FairShares.divide(basis.share, busy);
        for (int index = 0; index < busy.size(); index++) {
            division.ofBusy.put(busy.get(index), shares.get(index));
        }
        // What a draining queue claims goes by what it holds.
        if (children.stream().noneMatch(QueueView::isDraining)) {
            byParent.put(parent, division);
        }
        return division;
    }
}
