package dev.bobbin.kernel.ledger;

import dev.bobbin.api.resource.Resources;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.List;

/** The shapes of the lanes as a bit-sliced index, which compares an amount with those of 64 lanes in each step. */
final class LaneSizes {
    /** For each type and each binary digit, the lanes whose amount has that digit set. */
    private final List<List<BitSet>> slices = new ArrayList<>();

    private final BitSet larger = new BitSet();

    /** Enters a lane, or takes out one that has been entered. */
    void toggle(Lane lane) {
        Resources shape = lane.footprint.shape();
        for (int type = 0; type < shape.length(); type++) {
            for (long digits = shape.get(type); digits != 0; digits &= digits - 1) {
                slice(type, Long.numberOfTrailingZeros(digits)).flip(lane.id);
            }
        }
    }

    private BitSet slice(int type, int digit) {
        while (slices.size() <= type) {
            slices.add(new ArrayList<>());
        }
        List<BitSet> digits = slices.get(type);
        while (digits.size() <= digit) {
            digits.add(new BitSet());
        }
        return digits.get(digit);
    }

    /** Every lane has none of the types from this index on. */
    int types() {
        return slices.size();
    }

    /** The lanes that need more of a type than an amount that is not negative. The next call reuses the set. */
    BitSet above(int type, long amount) {
        List<BitSet> digits = slices.get(type);
        larger.clear();
        if (amount >>> digits.size() == 0) {
            for (int digit = 0; digit < digits.size(); digit++) {
                if ((amount >>> digit & 1) == 0) {
                    larger.or(digits.get(digit));
                } else {
                    larger.and(digits.get(digit));
                }
            }
        }
        return larger;
    }
}
