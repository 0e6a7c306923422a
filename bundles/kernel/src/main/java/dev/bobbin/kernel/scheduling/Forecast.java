package dev.bobbin.kernel.scheduling;

import dev.bobbin.api.resource.Resources;
import dev.bobbin.api.scheduler.Proposal.Placement;
import dev.bobbin.kernel.ledger.Ask;
import dev.bobbin.kernel.ledger.Container;
import dev.bobbin.kernel.ledger.Gang;
import dev.bobbin.kernel.ledger.Hold;
import dev.bobbin.kernel.ledger.Node;
import dev.bobbin.kernel.ledger.Partition;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashSet;
import java.util.List;
import java.util.Optional;
import java.util.OptionalLong;
import java.util.Set;
import java.util.function.Function;
import java.util.stream.LongStream;

/** Finds when and where an ask can start soonest, if containers end when the scheduler expects them to. Used once. */
final class Forecast {
    /** The least that a container is taken to run on for once it has overrun. */
    private static final long LEAST_OVERRUN_MILLIS = 1000;

    private record End(Container container, long time) {}

    private final Ask ask;
    private final Partition partition;
    private final HoldPlanner planner;

    /** Soonest first. */
    private final List<End> ends = new ArrayList<>();

    Forecast(Ask ask, Function<Container, OptionalLong> expectedEnd, HoldPlanner planner) {
        this.ask = ask;
        this.partition = ask.partition();
        this.planner = planner;
        long now = partition.now();
        for (Node node : partition.nodes()) {
            for (Container container : node.containers()) {
                OptionalLong end = expectedEnd.apply(container);
                if (end.isPresent()) {
                    long time = Math.max(end.getAsLong(), container.startedAt());
                    ends.add(new End(container, time > now ? time : now + Math.max(LEAST_OVERRUN_MILLIS, now - time)));
                }
            }
        }
        ends.sort(Comparator.comparingLong(End::time));
    }

    /** The first time at which the amounts add up mostly does. Otherwise the later ones are bisected, since room only grows. */
    Optional<Hold.Plan> soonest(long notBefore) {
        long[] times = timesThatAddUp(notBefore);
        Optional<Hold.Plan> best = Optional.empty();
        for (int low = 0, high = times.length, next = 0; low < high; next = (low + high) >>> 1) {
            Optional<Hold.Plan> plan = planAt(times[next]);
            if (plan.isPresent()) {
                best = plan;
                high = next;
            } else {
                low = next + 1;
            }
        }
        return best;
    }

    private long[] timesThatAddUp(long notBefore) {
        Gang gang = ask.gangOrNull();
        Resources wanted = gang == null ? ask.shape() : gang.total();
        Resources used = partition.root().used().plus(partition.root().borrowed());
        long first = notBefore;
        for (End end : ends) {
            if (partition.enforcement().fitsNode(used, wanted, partition.total())) {
                break;
            }
            used = used.minus(end.container.shape());
            first = Math.max(first, end.time);
        }
        if (!partition.enforcement().fitsNode(used, wanted, partition.total())) {
            return new long[0];
        }
        long from = first;
        return LongStream.concat(LongStream.of(from), ends.stream().mapToLong(End::time))
                .filter(time -> time >= from && time > partition.now())
                .distinct()
                .toArray();
    }

    private Optional<Hold.Plan> planAt(long time) {
        List<Container> leaving = ends.stream()
                .takeWhile(end -> end.time <= time)
                .map(End::container)
                .toList();
        Set<Container> gone = new HashSet<>(leaving);
        List<Placement> placements =
                planner.wouldAllow(ask, account -> account.used().minus(Hold.heldBy(account, leaving)))
                        ? planner.place(ask, new ForecastRoom(partition, container -> !gone.contains(container)))
                        : List.of();
        return placements.isEmpty()
                ? Optional.empty()
                : Optional.of(new Hold.Plan(placements, OptionalLong.of(time), leaving));
    }
}
