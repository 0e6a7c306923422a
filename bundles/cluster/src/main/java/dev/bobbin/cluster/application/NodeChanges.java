package dev.bobbin.cluster.application;

import dev.bobbin.api.cluster.NodeId;
import dev.bobbin.cluster.report.NodeReport;
import java.time.Duration;
import java.util.HashMap;
import java.util.Iterator;
import java.util.List;
import java.util.Map;
import java.util.NavigableMap;
import java.util.Optional;
import java.util.TreeMap;

/** The latest change of each node, numbered, so that a change visits no application and a master needs only the last number that it has heard of. */
final class NodeChanges {
    private record Change(long at, NodeReport node) {}

    private final NavigableMap<Long, Change> changes = new TreeMap<>();
    private final Map<NodeId, Long> numbers = new HashMap<>();
    private final long keptMillis;
    private long last;

    /** @param kept the longest that a master may go without a call */
    NodeChanges(Duration kept) {
        keptMillis = kept.toMillis();
    }

    void add(NodeReport node, long now) {
        Optional.ofNullable(numbers.put(node.spec().id(), ++last)).ifPresent(changes::remove);
        changes.put(last, new Change(now, node));
        for (Iterator<Change> oldest = changes.values().iterator(); oldest.hasNext(); ) {
            Change change = oldest.next();
            if (now - change.at <= keptMillis) {
                return;
            }
            numbers.remove(change.node.spec().id());
            oldest.remove();
        }
    }

    long last() {
        return last;
    }

    List<NodeReport> after(long number) {
        return number == last
                ? List.of()
                : changes.tailMap(number, false).values().stream()
                        .map(Change::node)
                        .toList();
    }
}
