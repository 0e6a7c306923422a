package dev.bobbin.kernel.ledger;

import dev.bobbin.api.resource.Resources;
import java.util.Arrays;

/** A running total. It changes in place, since most totals change several times between two readings. */
final class RunningTotal {
    private long[] amounts = new long[0];

    /** Checked at each use and never cleared, because an abandoned thread may still store a stale one. */
    private Resources cached = Resources.NONE;

    void add(Resources shape, long count) {
        if (amounts.length < shape.length()) {
            amounts = Arrays.copyOf(amounts, shape.length());
        }
        for (int type = 0; type < shape.length(); type++) {
            amounts[type] += shape.get(type) * count;
        }
    }

    boolean isNone() {
        for (long amount : amounts) {
            if (amount != 0) {
                return false;
            }
        }
        return true;
    }

    Resources read() {
        Resources last = cached;
        for (int type = 0; type < amounts.length; type++) {
            if (last.get(type) != amounts[type]) {
                last = Resources.of(amounts);
                cached = last;
                break;
            }
        }
        return last;
    }
}
