package dev.bobbin.cluster.application;

import dev.bobbin.api.cluster.NodeId;
import dev.bobbin.kernel.ledger.Node;
import dev.bobbin.kernel.ledger.NodeTable;
import dev.bobbin.kernel.protocol.NodeSpec;
import java.util.BitSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** The nodes on which an application has had containers. */
final class UsedNodes {
    private final Map<NodeId, NodeSpec> nodes = new LinkedHashMap<>();
    /** The slots that are known to be in the map, for as long as one node table has the same members. */
    private final BitSet knownSlots = new BitSet();

    private @Nullable NodeTable nodeTable;
    private long tableAdditions;

    /** Called for every container, so a node that is already known costs no look-up. */
    void add(Node node) {
        NodeTable current = node.partition().nodeTable();
        if (current != nodeTable || current.additions() != tableAdditions) {
            nodeTable = current;
            tableAdditions = current.additions();
            knownSlots.clear();
        }
        if (!knownSlots.get(node.slot())) {
            knownSlots.set(node.slot());
            add(node.spec());
        }
    }

    void add(NodeSpec node) {
        nodes.put(node.id(), node);
    }

    List<NodeSpec> all() {
        return List.copyOf(nodes.values());
    }

    boolean include(NodeId node) {
        return nodes.containsKey(node);
    }
}
