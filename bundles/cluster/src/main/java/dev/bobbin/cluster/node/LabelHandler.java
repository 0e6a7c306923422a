package dev.bobbin.cluster.node;

import dev.bobbin.api.cluster.ApplicationId;
import dev.bobbin.cluster.application.ApplicationRecords;
import dev.bobbin.cluster.protocol.LabelAdministration;
import dev.bobbin.cluster.protocol.Labelling;
import dev.bobbin.kernel.ledger.Ledger;
import dev.bobbin.kernel.ledger.Partition;
import dev.bobbin.kernel.protocol.KernelException;
import java.util.List;
import java.util.TreeMap;
import java.util.stream.Stream;

/** Serves the administrators of labels and attributes. */
public record LabelHandler(Ledger ledger, ApplicationRecords applications, NodeRecords nodes)
        implements LabelAdministration {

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
        nodes.registered().forEach(node -> nodes.respecify(node, node.reported));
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
        Stream<String> users = applications.thatName(partition).map(ApplicationId::toString);
        Stream.concat(queues, users).findFirst().ifPresent(user -> {
            throw new KernelException(
                    KernelException.Fault.INVALID_REQUEST,
                    "Cannot remove the node label '" + label + "': " + user + " uses it.");
        });
    }
}
