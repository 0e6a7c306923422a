package dev.bobbin.resourcemanager.label;

import dev.bobbin.api.cluster.NodeId;
import dev.bobbin.cluster.ClusterLoop;
import dev.bobbin.cluster.protocol.Labelling;
import dev.bobbin.kernel.protocol.KernelException;
import dev.bobbin.resourcemanager.recovery.ApplicationStore;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.BiFunction;
import java.util.function.Consumer;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/**
 * Changes node labels and attributes. A call makes all of its change, durably, or throws a {@link KernelException}. Thread-safe.
 */
public final class LabelEditor {
    /** A label, and whether its nodes refuse unlabelled work. */
    public record Label(String name, boolean isExclusive) {}

    /** A change to the attributes of a host, which go by their full names. */
    public record AttributeChange(String host, Operation operation, Map<String, String> attributes) {}

    /** What is done with the attributes that a change names. */
    public enum Operation {
        ADD,
        REMOVE,
        /** They become the host's only ones. */
        REPLACE
    }

    private final ClusterLoop loop;
    private final LabelStore labels;
    private final ApplicationStore store;

    public LabelEditor(ClusterLoop loop, LabelStore labels, ApplicationStore store) {
        this.loop = loop;
        this.labels = labels;
        this.store = store;
    }

    public void add(List<Label> added) {
        update(added, (labelling, label) -> labelling.declaring(label.name(), label.isExclusive()));
    }

    /** Their nodes return to the default partition. */
    public void remove(List<String> removed) {
        update(removed, Labelling::removing);
    }

    /** Gives each node a label, or none if it is empty. With {@link Labelling#ANY_PORT}, a node stands for all on its host. */
    public void assign(Map<NodeId, String> changes, boolean mustBeKnown) {
        if (mustBeKnown) {
            requireKnown(changes.keySet().stream());
        }
        update(List.of(changes), Labelling::assigning);
    }

    public void changeAttributes(List<AttributeChange> changes, boolean mustBeKnown) {
        if (mustBeKnown) {
            requireKnown(changes.stream().map(change -> new NodeId(change.host(), Labelling.ANY_PORT)));
        }
        update(
                List.of(changes.stream()
                        .collect(Collectors.toMap(AttributeChange::host, LabelEditor::edit, Consumer::andThen))),
                Labelling::describing);
    }

    private static Consumer<Map<String, String>> edit(AttributeChange change) {
        Map<String, String> given = change.attributes();
        return switch (change.operation()) {
            case ADD -> own -> own.putAll(given);
            case REMOVE -> own -> own.keySet().removeAll(given.keySet());
            case REPLACE ->
                own -> {
                    own.clear();
                    own.putAll(given);
                };
        };
    }

    private <T> void update(List<T> changes, BiFunction<Labelling, T, Labelling> edit) {
        labels.update(before -> {
            Labelling after = before;
            for (T change : changes) {
                after = edit.apply(after, change);
            }
            return after;
        });
        store.syncAll();
    }

    private void requireKnown(Stream<NodeId> nodes) {
        Set<NodeId> known = loop.call(cluster -> cluster.reports().nodeIds()).stream()
                .flatMap(id -> Stream.of(id, new NodeId(id.host(), Labelling.ANY_PORT)))
                .collect(Collectors.toSet());
        List<String> unknown = nodes.filter(node -> !known.contains(node))
                .map(node -> node.port() == Labelling.ANY_PORT ? node.host() : node.toString())
                .distinct()
                .sorted()
                .toList();
        if (!unknown.isEmpty()) {
            throw new KernelException(
                    KernelException.Fault.INVALID_REQUEST,
                    "Nothing has changed, because these nodes are unknown: " + String.join(", ", unknown));
        }
    }
}
