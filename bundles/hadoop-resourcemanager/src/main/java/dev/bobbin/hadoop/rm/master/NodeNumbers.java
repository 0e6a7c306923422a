package dev.bobbin.hadoop.rm.master;

import dev.bobbin.api.cluster.NodeId;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.atomic.AtomicInteger;

/**
 * Numbers the nodes for as long as one key signs their tokens, so that a session needs only a bit to remember that its master
 * has a node's token. Thread-safe.
 */
final class NodeNumbers {
    private final Map<NodeId, Integer> numbers = new ConcurrentHashMap<>();
    private final AtomicInteger next = new AtomicInteger();
    private final int keyId;

    NodeNumbers(int keyId) {
        this.keyId = keyId;
    }

    /** These, or new ones if the key has changed. */
    NodeNumbers under(int activeKeyId) {
        return activeKeyId == keyId ? this : new NodeNumbers(activeKeyId);
    }

    int of(NodeId node) {
        Integer known = numbers.get(node);
        return known != null ? known : numbers.computeIfAbsent(node, unused -> next.getAndIncrement());
    }
}
