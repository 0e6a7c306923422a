package dev.bobbin.scheduler.attained;

import dev.bobbin.api.resource.Resources;
import dev.bobbin.api.view.ApplicationView;
import dev.bobbin.api.view.AskView;
import dev.bobbin.api.view.ContainerView;
import dev.bobbin.api.view.NodeView;
import dev.bobbin.api.view.QueueView;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;

/** The containers of one leaf that may give way, and the room that their nodes will have once the planned ones have. */
final class VictimPool {
    /** A container, with the standing of its application. */
    record Candidate(ContainerView container, int level) {}

    private static final Comparator<Candidate> LOWEST_THEN_NEWEST = Comparator.comparingInt(Candidate::level)
            .thenComparingLong(candidate -> candidate.container.startedAt())
            .reversed();

    private final Map<NodeView, List<Candidate>> byNode = new LinkedHashMap<>();
    private final Map<NodeView, Resources> room = new HashMap<>();
    private final Set<ContainerView> taken = new HashSet<>();
    private final boolean countsVcores;

    /** A master would take its whole application with it, and a member of a gang its gang, so neither is a candidate. */
    VictimPool(QueueView leaf, Levels levels) {
        Resources total = leaf.partition().total();
        countsVcores = leaf.partition().share(Resources.of(0, total.vcores()), total) > 0;
        List<Candidate> all = new ArrayList<>();
        for (ApplicationView application : leaf.applications()) {
            int level = application.used().isNone() ? 0 : levels.of(application);
            if (level > 0) {
                application.containers().stream()
                        .filter(container -> !container.isMaster() && !container.isOfGang())
                        .forEach(container -> all.add(new Candidate(container, level)));
            }
        }
        all.sort(LOWEST_THEN_NEWEST);
        all.forEach(candidate -> byNode.computeIfAbsent(candidate.container.node(), node -> new ArrayList<>())
                .add(candidate));
    }

    List<NodeView> nodes() {
        return List.copyOf(byNode.keySet());
    }

    /**
     * Plans room on a node for one container, at the cost of lower levels.
     *
     * @return the containers that must go, which are none if earlier ones leave enough; empty if there can be no room
     */
    Optional<List<ContainerView>> take(NodeView node, AskView claimant, int level) {
        Resources shape = countsVcores ? claimant.shape() : claimant.shape().with(Resources.VCORES, 0);
        Resources free = room.computeIfAbsent(node, VictimPool::expectedRoom);
        List<ContainerView> victims = new ArrayList<>();
        for (Candidate candidate : byNode.getOrDefault(node, List.of())) {
            ContainerView container = candidate.container;
            if (candidate.level > level
                    && container.application().priority()
                            <= claimant.application().priority()
                    && !isGoing(container)
                    && !shape.minusOrZero(free)
                            .min(shape)
                            .min(container.shape())
                            .isNone()) {
                victims.add(container);
                free = free.plus(container.shape());
            }
        }
        if (!shape.fitsIn(free) || (victims.isEmpty() && going(node).isEmpty())) {
            return Optional.empty();
        }
        taken.addAll(victims);
        room.put(node, free.minus(shape));
        return Optional.of(victims);
    }

    /** The containers of a node that are warned, or planned to be. */
    List<ContainerView> going(NodeView node) {
        return byNode.getOrDefault(node, List.of()).stream()
                .map(Candidate::container)
                .filter(this::isGoing)
                .toList();
    }

    private boolean isGoing(ContainerView container) {
        return container.isWarned() || taken.contains(container);
    }

    private static Resources expectedRoom(NodeView node) {
        Resources free = node.capacity().minus(node.used());
        for (ContainerView container : node.containers()) {
            free = container.isWarned() ? free.plus(container.shape()) : free;
        }
        for (AskView reserved : node.reservations()) {
            free = reserved.claims() > 0 ? free.minus(reserved.shape()) : free;
        }
        return free;
    }
}
