package dev.bobbin.kernel.ledger;

import dev.bobbin.api.queue.QueueCatalogue;
import dev.bobbin.api.queue.QueueSpec;
import dev.bobbin.kernel.policy.QueueRecord;
import java.util.ArrayList;
import java.util.Collection;
import java.util.HashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;

/** The queues of one plan, with those that have been created or kept for its applications. */
public final class QueueTree implements QueueCatalogue {
    /** The most levels that a created queue's path may have. */
    public static final int MAX_DEPTH = 32;

    /** One path may have been a leaf in one plan, and a parent in another. */
    private record Place(String path, boolean isLeaf) {
        Place(QueueSpec spec) {
            this(spec.path(), spec.isLeaf());
        }
    }

    private final Map<String, Queue> byPath = new HashMap<>();
    private final Map<String, List<Queue>> byName = new HashMap<>();
    private final Map<Place, Queue> draining = new HashMap<>();
    private final Set<Queue> changed = new LinkedHashSet<>();
    private final List<Partition> partitions = new ArrayList<>();
    private final Queue root;

    QueueTree(QueueSpec rootSpec, Collection<Partition> partitions) {
        root = new Queue(rootSpec, Queue.Origin.DECLARED, null, changed::add);
        byPath.put(root.path(), root);
        rootSpec.children().forEach(child -> declare(child, root));
        partitions.forEach(this::open);
    }

    private void declare(QueueSpec spec, Queue parent) {
        Queue queue = add(spec, Queue.Origin.DECLARED, parent);
        spec.children().forEach(child -> declare(child, queue));
    }

    void open(Partition partition) {
        partitions.add(partition);
        root.openAccounts(partition);
    }

    void close(Partition partition) {
        partitions.remove(partition);
        root.closeAccounts(partition);
    }

    public Queue root() {
        return root;
    }

    /** The queue with this path, unless it is draining. */
    public Optional<Queue> at(String path) {
        return Optional.ofNullable(byPath.get(path));
    }

    /** The queue with this path, or else those with this last part. Never a draining one. */
    public List<Queue> find(String name) {
        return at(name).map(List::of).orElseGet(() -> List.copyOf(byName.getOrDefault(name, List.of())));
    }

    @Override
    public List<QueueSpec> named(String name) {
        return find(name).stream().map(Queue::spec).toList();
    }

    /** Finds or creates a leaf; empty if its path is taken by a parent, leads through a leaf, or is malformed. */
    public Optional<Queue> create(QueueSpec leaf) {
        List<String> names = List.of(leaf.path().split("\\.", -1));
        if (!leaf.isLeaf() || names.size() > MAX_DEPTH || !names.get(0).equals(QueueSpec.ROOT) || names.contains("")) {
            return Optional.empty();
        }
        Queue queue = root;
        for (String name : names.subList(1, names.size())) {
            if (queue.spec().isLeaf()) {
                return Optional.empty();
            }
            String path = queue.path() + "." + name;
            Queue next = byPath.get(path);
            QueueSpec spec = path.equals(leaf.path()) ? leaf : QueueSpec.parent(path, List.of());
            queue = next != null ? next : add(spec, Queue.Origin.CREATED, queue);
        }
        return queue.spec().isLeaf() ? Optional.of(queue) : Optional.empty();
    }

    /** The queue that the plan declares at a path. */
    Optional<Queue> declared(String path) {
        return at(path).filter(queue -> queue.origin() == Queue.Origin.DECLARED);
    }

    /**
     * A queue in which the applications of one that this tree lacks can finish. It stays below those of its ancestors that
     * the plan declares, and the others drain with it, so that the limits of each still bind all that was below it.
     */
    public Queue drain(QueueRecord lost) {
        Queue queue = draining.get(new Place(lost.spec()));
        if (queue == null) {
            QueueRecord above = lost.parent().orElseThrow();
            Queue parent =
                    declared(above.path()).filter(kept -> !kept.spec().isLeaf()).orElseGet(() -> drain(above));
            queue = attach(new Queue(lost, parent, changed::add), parent);
            draining.put(new Place(lost.spec()), queue);
        }
        return queue;
    }

    /** The queues that have, since the last call, got another share or their first application, or been removed. */
    public List<Queue> takeChanged() {
        if (changed.isEmpty()) {
            return List.of();
        }
        List<Queue> taken = List.copyOf(changed);
        changed.clear();
        return taken;
    }

    private Queue add(QueueSpec spec, Queue.Origin origin, Queue parent) {
        Queue queue = new Queue(spec, origin, parent, changed::add);
        byPath.put(spec.path(), queue);
        byName.computeIfAbsent(spec.name(), name -> new ArrayList<>()).add(queue);
        return attach(queue, parent);
    }

    private Queue attach(Queue queue, Queue parent) {
        parent.children.add(queue);
        for (Partition partition : partitions) {
            queue.openAccounts(partition);
            partition.queuesChanged();
        }
        return queue;
    }

    /** Removes a queue, and then its ancestors, as far as they are undeclared and empty. */
    public void prune(Queue queue) {
        Queue parent = queue.parent();
        if (parent == null
                || queue.origin() == Queue.Origin.DECLARED
                || queue.applications() > 0
                || !parent.children.remove(queue)) {
            return;
        }
        changed.add(queue);
        draining.remove(new Place(queue.spec()), queue);
        byPath.remove(queue.path(), queue);
        byName.computeIfPresent(queue.spec().name(), (name, sameName) -> {
            sameName.remove(queue);
            return sameName.isEmpty() ? null : sameName;
        });
        for (Partition partition : partitions) {
            parent.account(partition).remove(queue.account(partition));
            partition.queuesChanged();
        }
        prune(parent);
    }
}
