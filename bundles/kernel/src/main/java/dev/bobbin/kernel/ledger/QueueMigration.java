package dev.bobbin.kernel.ledger;

import dev.bobbin.api.queue.Applicant;
import dev.bobbin.api.queue.QueueChoice;
import dev.bobbin.api.queue.QueueRules;
import dev.bobbin.kernel.policy.QueueRecord;
import java.util.ArrayList;
import java.util.Collection;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/** Finds a place in one tree for an application that was admitted to another. */
public final class QueueMigration {
    private QueueMigration() {}

    /**
     * The leaf that the plan declares at the same path, or else a draining one. A leaf that was created for its
     * applications is created again if the rules would do that, below the same declared queue.
     */
    public static Queue leaf(QueueRecord former, Applicant original, QueueTree tree, QueueRules rules) {
        Queue leaf = tree.declared(former.path())
                .or(() -> mayBeCreated(former, tree) ? created(former.path(), original, tree, rules) : Optional.empty())
                .filter(queue -> queue.spec().isLeaf())
                .orElseGet(() -> tree.drain(former));
        leaf.inheritShares(former);
        return leaf;
    }

    /** The applications that each leaf of a tree gets, in their order. Each costs one look-up, unless the rules have a say. */
    public static Map<Queue, List<Application>> arrivals(
            Collection<Application> applications, QueueTree tree, QueueRules rules) {
        Map<Queue, List<Application>> byLeaf = new LinkedHashMap<>();
        Map<Queue, List<Application>> byFormerLeaf = new HashMap<>();
        Map<Queue, QueueRecord> records = new HashMap<>();
        for (Application application : applications) {
            List<Application> others = byFormerLeaf.get(application.queue);
            if (others == null) {
                QueueRecord former = records.computeIfAbsent(application.queue, Queue::record);
                Queue leaf = leaf(former, application.applicant(), tree, rules);
                others = byLeaf.computeIfAbsent(leaf, unused -> new ArrayList<>());
                if (leaf.origin() == Queue.Origin.DECLARED || !mayBeCreated(former, tree)) {
                    byFormerLeaf.put(application.queue, others);
                }
            }
            others.add(application);
        }
        return byLeaf;
    }

    /** Created in the place of a declared queue, it would have none of that one's settings. */
    private static boolean mayBeCreated(QueueRecord former, QueueTree tree) {
        return former.lineage()
                .filter(QueueRecord::isDeclared)
                .allMatch(queue -> tree.declared(queue.path()).isPresent());
    }

    private static Optional<Queue> created(String path, Applicant original, QueueTree tree, QueueRules rules) {
        Applicant byPath = new Applicant(original.user(), path, original.name(), original.tags());
        return tree.at(path)
                .or(() -> recreate(path, rules.choose(original, tree), tree))
                .or(() -> recreate(path, rules.choose(byPath, tree), tree));
    }

    private static Optional<Queue> recreate(String path, QueueChoice choice, QueueTree tree) {
        return choice instanceof QueueChoice.Created wanted
                        && wanted.leaf().path().equals(path)
                ? tree.create(wanted.leaf())
                : Optional.empty();
    }
}
