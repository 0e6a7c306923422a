package dev.bobbin.kernel.ledger;

import java.util.Arrays;
import java.util.function.IntConsumer;

/**
 * Numbered slots, linked in the order of their last change. A reader catches up by visiting each changed one once, however long
 * it has been idle. The links are numbers, since the collector pays for every reference that is written.
 */
final class ChangeOrder {
    private static final int NONE = -1;

    /** By slot. Zero until its first change. */
    private long[] changedAt = new long[0];

    private int[] older = new int[0];
    private int[] newer = new int[0];
    private int newest = NONE;
    private long version;

    /** Rises with every change. */
    long version() {
        return version;
    }

    void note(int slot) {
        if (slot >= changedAt.length) {
            changedAt = Arrays.copyOf(changedAt, 2 * slot + 1);
            older = Arrays.copyOf(older, changedAt.length);
            newer = Arrays.copyOf(newer, changedAt.length);
        }
        if (slot != newest) {
            if (changedAt[slot] > 0) {
                link(older[slot], newer[slot]);
            }
            link(newest, slot);
            newest = slot;
        }
        changedAt[slot] = ++version;
    }

    private void link(int earlier, int later) {
        older[later] = earlier;
        if (earlier != NONE) {
            newer[earlier] = later;
        }
    }

    void forEachSince(long since, IntConsumer visitor) {
        for (int slot = newest; slot != NONE && changedAt[slot] > since; slot = older[slot]) {
            visitor.accept(slot);
        }
    }

    long countSince(long since, long limit) {
        long count = 0;
        for (int slot = newest; count < limit && slot != NONE && changedAt[slot] > since; slot = older[slot]) {
            count++;
        }
        return count;
    }
}
