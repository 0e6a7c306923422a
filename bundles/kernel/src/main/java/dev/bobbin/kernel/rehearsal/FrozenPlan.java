package dev.bobbin.kernel.rehearsal;

import dev.bobbin.api.queue.Applicant;
import dev.bobbin.api.queue.LocalityDelay;
import dev.bobbin.api.queue.QueueCatalogue;
import dev.bobbin.api.queue.QueueChoice;
import dev.bobbin.api.queue.QueueLimits;
import dev.bobbin.api.queue.QueuePlan;
import dev.bobbin.api.queue.QueueRules;
import dev.bobbin.api.queue.QueueSpec;
import dev.bobbin.api.resource.Resources;
import dev.bobbin.api.view.Entitlement;
import dev.bobbin.api.view.PartitionView;
import dev.bobbin.api.view.QueueView;
import dev.bobbin.kernel.ledger.Ledger;
import dev.bobbin.kernel.ledger.Partition;
import dev.bobbin.kernel.policy.QueueRecord;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/**
 * The shares that queues had at one moment, as rules that apply no other limit, and state those that the queues had. It
 * needs no plugin's code.
 */
record FrozenPlan(Map<Key, Entitlement> entitlements, Map<Key, QueueLimits> limits) implements QueueRules {
    private record Key(String partition, String queue) {}

    static QueuePlan of(Ledger ledger, Resources step) {
        Map<Key, Entitlement> entitlements = new HashMap<>();
        Map<Key, QueueLimits> limits = new HashMap<>();
        for (Partition partition : ledger.partitions()) {
            partition.root().subtree().filter(queue -> !queue.isDraining()).forEach(queue -> {
                Key key = new Key(partition.name(), queue.path());
                entitlements.put(key, queue.entitlement());
                queue.queue()
                        .lastShare(partition.name())
                        .flatMap(QueueRecord.Share::limits)
                        .ifPresent(stated -> limits.put(key, stated));
            });
        }
        QueueSpec root = ledger.queues().root().spec();
        return new QueuePlan(root, new FrozenPlan(entitlements, limits), step, LocalityDelay.NONE, Optional.empty());
    }

    @Override
    public QueueChoice choose(Applicant applicant, QueueCatalogue queues) {
        return new QueueChoice.Existing(applicant.queue());
    }

    @Override
    public List<Entitlement> divide(QueueView parent, List<String> children) {
        Entitlement unknown =
                new Entitlement(Resources.NONE, parent.entitlement().maximum(), 1);
        return children.stream()
                .map(child ->
                        entitlements.getOrDefault(new Key(parent.partition().name(), child), unknown))
                .toList();
    }

    @Override
    public Resources rootMaximum(PartitionView partition) {
        Entitlement root = entitlements.get(new Key(partition.name(), QueueSpec.ROOT));
        return root == null ? partition.total() : root.maximum();
    }

    @Override
    public Optional<QueueLimits> limits(QueueView queue) {
        return Optional.ofNullable(limits.get(new Key(queue.partition().name(), queue.path())));
    }
}
