package dev.bobbin.cluster.admission;

import dev.bobbin.api.queue.Applicant;
import dev.bobbin.api.queue.QueueChoice;
import dev.bobbin.api.queue.QueueRules;
import dev.bobbin.api.queue.User;
import dev.bobbin.kernel.ledger.Ledger;
import dev.bobbin.kernel.ledger.Queue;
import dev.bobbin.kernel.ledger.QueueTree;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Collectors;

/** What comes of the queue rules' choice for a new application, given the tree in force. */
public sealed interface QueueAdmission {
    record Into(Queue leaf) implements QueueAdmission {}

    record Denied(String cause) implements QueueAdmission {}

    static Applicant applicant(User user, String queue, String name, Set<String> tags) {
        return new Applicant(user, queue.isBlank() ? Applicant.DEFAULT_QUEUE : queue, name, tags);
    }

    /** Why the rules would let no further application into a leaf for now. */
    static Optional<String> crowding(Applicant applicant, Queue leaf, Ledger ledger, QueueRules rules) {
        return rules.crowding(applicant, leaf.account(ledger.defaultPartition()));
    }

    /** May create the leaf, which the caller prunes if it is left empty. */
    static QueueAdmission to(QueueChoice choice, QueueTree tree) {
        if (choice instanceof QueueChoice.Rejected rejected) {
            return new Denied(rejected.cause());
        }
        if (choice instanceof QueueChoice.Created created) {
            return tree.create(created.leaf())
                    .map(leaf -> check(leaf, tree))
                    .orElseGet(() -> new Denied("a leaf queue cannot be created at "
                            + created.leaf().path() + "."));
        }
        String name = ((QueueChoice.Existing) choice).name();
        List<Queue> sameName = tree.find(name);
        List<Queue> leaves =
                sameName.stream().filter(queue -> queue.spec().isLeaf()).toList();
        List<Queue> matches = leaves.isEmpty() ? sameName : leaves;
        return switch (matches.size()) {
            case 0 -> new Denied("unknown queue: " + name + ". 'bobbin queues' lists the queues.");
            case 1 -> check(matches.get(0), tree);
            default ->
                new Denied("the queue name " + name + " is ambiguous; use one of "
                        + matches.stream().map(Queue::path).collect(Collectors.joining(", ")) + ".");
        };
    }

    private static QueueAdmission check(Queue queue, QueueTree tree) {
        if (!queue.spec().isLeaf()) {
            return new Denied(queue.path() + " is a parent queue; submit to a leaf below it.");
        }
        if (!queue.isOpen()) {
            tree.prune(queue);
            return new Denied("the queue " + queue.path() + " is STOPPED.");
        }
        return new Into(queue);
    }
}
