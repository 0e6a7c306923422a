package dev.bobbin.cluster.lifecycle;

import dev.bobbin.cluster.protocol.LabelAdministration;
import dev.bobbin.cluster.protocol.Labelling;
import dev.bobbin.kernel.ledger.Ledger;
import dev.bobbin.kernel.ledger.Partition;
import dev.bobbin.kernel.protocol.KernelException;
import java.util.List;
import java.util.Optional;
import java.util.TreeMap;
import java.util.stream.Stream;

/** The desk for the administrators of labels and attributes. */
public final class Labels implements LabelAdministration {
    private final Ledger ledger;
    private final Applications applications;
    private final Nodes nodes;
    private final NodeTracker tracker;

    public Labels(Ledger ledger, Applications applications, Nodes nodes, NodeTracker tracker) {
        this.ledger = ledger;
        this.applications = applications;
        this.nodes = nodes;
        this.tracker = tracker;
    }

    @Override
    public Labelling current() {
        return nodes.labelling;
    }

    @Override
    public void apply(Labelling labelling) {
        List<Partition> removed = ledger.partitions().stream()
                .filter(partition -> partition != ledger.defaultPartition()
                        && !labelling.exclusivity().containsKey(partition.name()))
                .toList();
        removed.forEach(this::requireUnused);
        nodes.labelling = labelling;
        new TreeMap<>(labelling.exclusivity()).forEach(ledger::declare);
        nodes.registered().forEach(node -> tracker.respecify(node, node.reported));
        removed.forEach(ledger::close);
    }

    private void requireUnused(Partition partition) {
        String label = partition.name();
        Stream<String> queues = partition
                .root()
                .subtree()
                .map(account -> account.queue().spec())
                .filter(queue -> queue.partitions().contains(label)
                        || queue.defaultPartition().equals(label))
                .map(queue -> "the queue " + queue.path());
        Stream<String> users = applications.live().stream()
                .filter(application -> names(application, partition))
                .map(application -> application.id().toString());
        Stream.concat(queues, users).findFirst().ifPresent(user -> {
            throw new KernelException(
                    KernelException.Fault.INVALID_REQUEST,
                    "Cannot remove the node label '" + label + "': " + user + " uses it.");
        });
    }

    private static boolean names(ApplicationRecord application, Partition partition) {
        Optional<String> label = Optional.of(partition.name());
        return application.submission.partition().equals(label)
                || application.masterRows.stream()
                        .anyMatch(row -> row.partition().equals(label))
                || application.books.asks().stream().anyMatch(ask -> ask.count() > 0 && ask.partition() == partition);
    }
}
