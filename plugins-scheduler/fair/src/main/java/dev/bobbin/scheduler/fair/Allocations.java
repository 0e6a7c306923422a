package dev.bobbin.scheduler.fair;

import dev.bobbin.api.queue.AccessList;
import dev.bobbin.api.queue.QueueSpec;
import dev.bobbin.api.resource.Resources;
import dev.bobbin.api.view.Entitlement;
import dev.bobbin.api.view.PartitionView;
import dev.bobbin.api.view.QueueView;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Stream;

/**
 * The allocation file as read.
 *
 * @param declared the queues in {@code root}, by path
 * @param ofCreatedChildren the settings of undeclared queues, by the path of a parent with {@code maxChildResources}
 * @param defaults the settings of any other queue
 * @param rules the placement policy; empty if the file has none
 */
record Allocations(
        QueueSpec root,
        Map<String, Declared> declared,
        Map<String, QueueSettings> ofCreatedChildren,
        QueueSettings defaults,

        RunningLimits.OfUsers users,
        List<PlacementRule> rules) {

    /** A queue of the file. Those below it inherit its terms of preemption and its labels. */
    record Declared(QueueSettings settings, PreemptionTerms preemption, LabelAccess labels) {}

    /** Whether any queue has a minimum. */
    boolean hasMinimums() {
        Resources anyCluster = Resources.of(Integer.MAX_VALUE, Integer.MAX_VALUE);
        return Stream.concat(declared.values().stream().map(Declared::settings), ofCreatedChildren.values().stream())
                .anyMatch(settings -> !settings.minimum().of(anyCluster).isNone());
    }

    /** The settings of any queue, be it declared, created for an application, or draining. */
    QueueSettings of(String path) {
        Declared own = declared.get(path);
        if (own != null) {
            return own.settings();
        }
        return ofCreatedChildren.isEmpty() ? defaults : ofCreatedChildren.getOrDefault(parentOf(path), defaults);
    }

    /** A queue's own declaration, or that of its nearest declared ancestor. */
    Declared nearest(String path) {
        Declared own = declared.get(path);
        return own != null ? own : nearest(parentOf(path));
    }

    /** Whether any queue may take containers for its shares. */
    boolean hasTimeouts() {
        return declared.values().stream().anyMatch(queue -> queue.preemption().mayTake());
    }

    private static String parentOf(String path) {
        return path.substring(0, path.lastIndexOf('.'));
    }

    /** The policy by which a queue competes with its siblings. */
    SchedulingPolicy policyOver(QueueView queue) {
        return queue.parent().map(parent -> of(parent.path())).orElse(defaults).policy();
    }

    /** A leaf that the file does not declare. */
    static QueueSpec undeclaredLeaf(String path, QueueSettings settings, LabelAccess labels) {
        return new QueueSpec(
                path,
                true,
                List.of(),
                true,
                Optional.empty(),
                labels.labels(),
                labels.home(),
                settings.terms(AccessList.NOBODY, AccessList.NOBODY));
    }

    /** A queue's weight and bounds, held within its parent's maximum. */
    FairShares.Claimant claimant(String path, QueueView parent) {
        QueueSettings settings = of(path);
        Resources total = parent.partition().total();
        Resources ceiling = nearest(path).labels().allows(parent.partition().name())
                ? parent.entitlement().maximum()
                : Resources.NONE;
        Resources minimum = settings.minimum().of(total).min(ceiling);
        return new FairShares.Claimant(
                settings.weight(),
                minimum,
                settings.maximum().value().of(total).min(ceiling).max(minimum));
    }

    /** The same for a queue that exists, and may be draining. */
    FairShares.Claimant claimant(QueueView child, QueueView parent) {
        return child.isDraining() ? draining(child) : claimant(child.path(), parent);
    }

    /** The most that all queues together may hold. */
    Resources rootMaximum(PartitionView partition) {
        QueueSettings settings = of(QueueSpec.ROOT);
        Resources total = partition.total();
        return settings.maximum()
                .value()
                .of(total)
                .max(settings.minimum().of(total))
                .min(total);
    }

    /** A draining queue competes on the terms that it had, and cannot be made to give up its floor. */
    private static FairShares.Claimant draining(QueueView queue) {
        Entitlement kept = queue.entitlement();
        return new FairShares.Claimant(kept.weight(), beyondReach(queue).min(kept.maximum()), kept.maximum());
    }

    private static Resources beyondReach(QueueView draining) {
        return draining.children().stream()
                .map(Allocations::beyondReach)
                .reduce(draining.floor().min(draining.used()), Resources::plus);
    }

    /** Divides an amount among some of a parent's children. */
    List<Resources> divide(Resources amount, QueueView parent, List<? extends QueueView> children) {
        return FairShares.divide(
                amount, children.stream().map(child -> claimant(child, parent)).toList());
    }
}
