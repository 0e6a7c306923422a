package dev.bobbin.cluster.application;

import dev.bobbin.api.cluster.NodeId;
import dev.bobbin.kernel.ledger.Node;
import dev.bobbin.kernel.ledger.NodeTable;
import dev.bobbin.kernel.protocol.NodeSpec;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * The nodes on which an application has had containers. On a large cluster nearly every grant adds one, so they are kept in two
 * arrays, which take a third of a hash map's memory and give the collector nothing to copy.
 */
final class UsedNodes {
    private final List<NodeSpec> nodes = new ArrayList<>();
    /** A hash table with linear probing, at most half full, of positions in the list. They count from 1. */
    private int[] positions = new int[2];
    /** The slots that are known to be in the list, for as long as one node table has the same members. */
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
        int place = placeOf(node.id());
        if (positions[place] > 0) {
            nodes.set(positions[place] - 1, node);
            return;
        }
        nodes.add(node);
        positions[place] = nodes.size();
        if (2 * nodes.size() > positions.length) {
            positions = new int[2 * positions.length];
            for (int index = 0; index < nodes.size(); index++) {
                positions[placeOf(nodes.get(index).id())] = index + 1;
            }
        }
    }

    /** Where a node is in the table, or would be. */
    private int placeOf(NodeId node) {
        int mask = positions.length - 1;
        int place = (node.hashCode() * 0x9e3779b9) >>> Integer.numberOfLeadingZeros(mask);
        while (positions[place] > 0 && !nodes.get(positions[place] - 1).id().equals(node)) {
            place = (place + 1) & mask;
        }
        return place;
    }

    List<NodeSpec> all() {
        return List.copyOf(nodes);
    }

    boolean include(NodeId node) {
        return positions[placeOf(node)] > 0;
    }
}
