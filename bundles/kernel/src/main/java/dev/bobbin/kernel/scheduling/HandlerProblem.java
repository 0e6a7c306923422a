package dev.bobbin.kernel.scheduling;

import dev.bobbin.api.placement.Constraint;
import dev.bobbin.api.placement.PlacementProblem;
import dev.bobbin.api.scheduler.Proposal.Placement;
import dev.bobbin.api.view.AskView;
import dev.bobbin.api.view.NodeView;
import dev.bobbin.kernel.guard.WriterLease;
import dev.bobbin.kernel.ledger.Ask;
import dev.bobbin.kernel.ledger.ConstraintEvaluator;
import dev.bobbin.kernel.ledger.Locality;
import dev.bobbin.kernel.ledger.Node;
import java.time.Duration;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Stream;

/** What a placement handler works on. Its assumptions lie over the ledger, which is only read. */
final class HandlerProblem implements PlacementProblem, ConstraintEvaluator {
    /** A node or a rack, and a tag. */
    private record Tagged(Object place, String tag) {}

    /** The order of the nodes for the asks that share an index. It is the kernel's own index until something is assumed. */
    private final class Ranking {
        final Set<Node> changed = new HashSet<>();
        NodeIndex index;
        boolean isOwn;

        Ranking(NodeIndex index) {
            this.index = index;
        }

        Stream<Node> nodes(Ask ask) {
            if (!isOwn && assumed.isEmpty()) {
                return room.narrow(index, ask).inOrder();
            }
            if (!changed.isEmpty()) {
                index = isOwn ? index : index.copy();
                isOwn = true;
                changed.forEach(node -> index.set(node, room.cost(node, assumedOn(node), ask)));
                changed.clear();
            }
            return index.inOrder();
        }
    }

    private final CandidateRoom room;
    private final KernelOwner owner;
    private final boolean isGang;
    private final List<Request> requests;
    private final IdentityHashMap<AskView, Ranking> rankings = new IdentityHashMap<>();
    private final Map<NodeIndex, Ranking> byIndex = new HashMap<>();
    private final List<Placement> assumed = new ArrayList<>();
    private final Map<Node, List<Ask>> byNode = new HashMap<>();
    private final Map<Tagged, Integer> tags = new HashMap<>();

    HandlerProblem(List<Ask> asks, CandidateRoom room, KernelOwner owner) {
        long now = asks.get(0).partition().now();
        this.room = room;
        this.owner = owner;
        this.isGang = asks.get(0).gangOrNull() != null;
        this.requests = asks.stream()
                .map(ask -> new Request(ask, ask.constraint(), Duration.ofMillis(now - ask.waitingSince())))
                .toList();
        asks.forEach(ask -> rankings.put(ask, byIndex.computeIfAbsent(room.index(ask), Ranking::new)));
    }

    boolean includes(AskView ask) {
        return rankings.containsKey(ask);
    }

    /** Whether placements are one for each container of each request, and no more. */
    boolean isCoveredBy(List<Placement> placements) {
        IdentityHashMap<AskView, Integer> counts = new IdentityHashMap<>();
        placements.forEach(placement -> counts.merge(placement.ask(), 1, Integer::sum));
        return counts.size() == requests.size()
                && requests.stream()
                        .allMatch(request -> counts.getOrDefault(request.ask(), 0)
                                == request.ask().count());
    }

    private Ask own(AskView ask) {
        WriterLease.check();
        if (!includes(ask)) {
            throw new IllegalArgumentException("the ask is not among the problem's requests");
        }
        return (Ask) ask;
    }

    private List<Ask> assumedOn(Node node) {
        return byNode.getOrDefault(node, List.of());
    }

    @Override
    public List<Request> requests() {
        return requests;
    }

    @Override
    public boolean isGang() {
        return isGang;
    }

    @Override
    public Stream<NodeView> candidates(AskView view) {
        Ask ask = own(view);
        return Objects.requireNonNull(rankings.get(ask))
                .nodes(ask)
                .filter(node -> allows(ask, node) && room.takes(node, assumedOn(node), ask.footprint()))
                .map(NodeView.class::cast);
    }

    private boolean allows(Ask ask, Node node) {
        return ask.localityOf(node, this) != Locality.FORBIDDEN;
    }

    @Override
    public boolean isSatisfiable(AskView view) {
        Ask ask = own(view);
        return ask.partition().nodes().stream()
                        .anyMatch(node ->
                                ask.partition().enforcement().couldHold(node, ask.footprint()) && allows(ask, node))
                || owner.awaitsAbsentNode(ask, this);
    }

    @Override
    public void assume(AskView view, NodeView chosen) {
        Ask ask = own(view);
        if (!(chosen instanceof Node node) || !node.isUsable() || node.partition() != ask.partition()) {
            throw new IllegalArgumentException("the node is not in the problem's partition");
        }
        assumed.add(new Placement(ask, Optional.of(node)));
        byNode.computeIfAbsent(node, unused -> new ArrayList<>()).add(ask);
        count(ask, node, 1);
    }

    @Override
    public void retract() {
        Placement latest = assumed.remove(assumed.size() - 1);
        Node node = (Node) latest.node().orElseThrow();
        List<Ask> there = assumedOn(node);
        count(there.remove(there.size() - 1), node, -1);
    }

    private void count(Ask ask, Node node, int count) {
        for (String tag : ask.tags()) {
            tags.merge(new Tagged(node, tag), count, Integer::sum);
            tags.merge(new Tagged(node.rack(), tag), count, Integer::sum);
        }
        byIndex.values().forEach(ranking -> ranking.changed.add(node));
    }

    @Override
    public List<Placement> assumed() {
        return List.copyOf(assumed);
    }

    @Override
    public int assumed(Constraint.Scope scope, Node node, String tag) {
        return tags.getOrDefault(new Tagged(scope == Constraint.Scope.NODE ? node : node.rack(), tag), 0);
    }
}
