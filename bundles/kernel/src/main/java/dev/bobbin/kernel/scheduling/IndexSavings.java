package dev.bobbin.kernel.scheduling;

import dev.bobbin.kernel.ledger.NodeTable;

/**
 * What a {@link NodeIndex} has saved one shape of late, or would have, in steps of a {@link NodeSearch}. An index is made once it
 * would have paid for itself, and is kept until it has lost as much again.
 */
final class IndexSavings {
    // Entering one node takes about as long as so many steps.
    private static final int STEPS_PER_INDEX_ENTRY = 2;
    private static final int STEPS_PER_TREE_ENTRY = 10;

    private static final int SEARCHES_IN_MEAN = 8;

    private final NodeTable nodes;
    /** The node table's, at the latest placement. */
    private long version;

    private long savings;
    private int latestSearch;
    /** A moving mean, so that one dear search does not keep an index for good. */
    private double usualSearch;

    IndexSavings(NodeTable nodes) {
        this.nodes = nodes;
    }

    /** @param changed how many nodes the tree had to enter again first */
    void searched(int changed, int steps) {
        latestSearch = STEPS_PER_TREE_ENTRY * changed + steps;
    }

    int latestSearch() {
        return latestSearch;
    }

    /** Counts a placement of a shape that has no index, and returns whether it should have one. */
    boolean earnsIndex() {
        usualSearch += (latestSearch - usualSearch) / SEARCHES_IN_MEAN;
        save(latestSearch);
        return savings == price();
    }

    /** The same, for a shape that has one. */
    boolean keepsIndex() {
        save((long) usualSearch);
        return savings > 0;
    }

    /** An index pays once for each node that has changed, however often that was. */
    private void save(long steps) {
        long gross = savings + steps;
        long changed = nodes.countChangedSince(version, 1 + gross / STEPS_PER_INDEX_ENTRY);
        savings = Math.max(0, Math.min(price(), gross - STEPS_PER_INDEX_ENTRY * changed));
        version = nodes.version();
    }

    private long price() {
        return (long) STEPS_PER_INDEX_ENTRY * nodes.slots();
    }

    /** Counts a placement that could not have done without the index. */
    void fill() {
        savings = price();
        version = nodes.version();
    }

    void clear() {
        savings = 0;
    }

    /** Whether there have been more changes since the latest placement than there are nodes. */
    boolean isIdle() {
        return nodes.version() - version > nodes.slots();
    }
}
