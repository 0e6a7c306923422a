package dev.bobbin.kernel.ledger;

import dev.bobbin.api.placement.Constraint;
import dev.bobbin.kernel.protocol.AskRow;
import java.time.Duration;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.stream.Stream;

/** The asks for which there is room, but not where they want it. They are filed by host and rack, so a node finds those that it may suit. */
final class NodeWaits {
    /** An ask with more is looked at for every node, since to file it anew after each grant would cost more. */
    private static final int MOST_LOCATIONS = 16;

    /** To try a constraint again may visit every node. One review spends so many visits on those that have waited long. */
    private static final int VISITS_PER_REVIEW = 500_000;

    private static final Duration LONG_WAIT = Duration.ofSeconds(10);

    /** @param worst the worst locality that the ask would take */
    private record Wait(Locality worst, List<String> locations) {}

    private final Map<Ask, Wait> waits = new LinkedHashMap<>();
    private final Map<String, Set<Ask>> byLocation = new HashMap<>();

    /** It must not be waiting already. */
    void add(Ask ask, Locality worst) {
        List<String> locations = ask.locations().size() > MOST_LOCATIONS
                ? List.of(AskRow.ANYWHERE)
                : ask.preferences.locationsWithin(worst);
        waits.put(ask, new Wait(worst, locations));
        for (String location : locations) {
            byLocation
                    .computeIfAbsent(location, unused -> new LinkedHashSet<>())
                    .add(ask);
        }
    }

    void remove(Ask ask) {
        Wait wait = waits.remove(ask);
        for (String location : wait == null ? List.<String>of() : wait.locations) {
            Set<Ask> others = Objects.requireNonNull(byLocation.get(location));
            others.remove(ask);
            if (others.isEmpty()) {
                byLocation.remove(location);
            }
        }
    }

    Set<Ask> all() {
        return waits.keySet();
    }

    /** Those that a review tries again. One that is refused once more goes to the back, so those that must take turns do. */
    List<Ask> dueAtReview(Partition partition) {
        int nodes = partition.nodeTable().nodes().size();
        int turns = 1 + VISITS_PER_REVIEW / Math.max(1, nodes);
        long longAgo = partition.now() - LONG_WAIT.toMillis();
        List<Ask> due = new ArrayList<>();
        for (Ask ask : waits.keySet()) {
            boolean takesTurns =
                    ask.waitingSince() < longAgo && !ask.constraint().equals(Constraint.none());
            if (!takesTurns || turns-- > 0) {
                due.add(ask);
            }
        }
        return due;
    }

    /** Those for which a node has room, and is local enough. One may come twice. */
    List<Ask> suitedBy(Node node) {
        if (waits.isEmpty()) {
            return List.of();
        }
        Enforcement enforcement = node.partition().enforcement();
        return Stream.of(node.id().host(), node.rack(), AskRow.ANYWHERE)
                .flatMap(location -> byLocation.getOrDefault(location, Set.of()).stream())
                .filter(ask -> enforcement.hasRoom(node, ask.footprint())
                        && ask.localityOf(node).isWithin(Objects.requireNonNull(waits.get(ask)).worst))
                .toList();
    }
}
