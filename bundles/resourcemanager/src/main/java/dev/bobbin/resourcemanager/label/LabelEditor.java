package dev.bobbin.resourcemanager.label;

import dev.bobbin.api.cluster.NodeId;
import dev.bobbin.cluster.ClusterLoop;
import dev.bobbin.cluster.protocol.Labelling;
import dev.bobbin.kernel.protocol.KernelException;
import dev.bobbin.resourcemanager.recovery.ApplicationStore;
import dev.bobbin.resourcemanager.service.LabelService;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.BiFunction;
import java.util.function.Consumer;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** Makes administrators' changes of labels and attributes. Thread-safe. */
public record LabelEditor(ClusterLoop loop, LabelStore labels, ApplicationStore store) implements LabelService {
    @Override
    public void add(List<Label> added) {
        update(added, (labelling, label) -> labelling.declaring(label.name(), label.isExclusive()));
    }

    @Override
    public void remove(List<String> removed) {
        update(removed, Labelling::removing);
    }

    @Override
    public void assign(Map<NodeId, String> changes, boolean mustBeKnown) {
        if (mustBeKnown) {
            requireKnown(changes.keySet().stream());
        }
        update(List.of(changes), Labelling::assigning);
    }

    @Override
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
