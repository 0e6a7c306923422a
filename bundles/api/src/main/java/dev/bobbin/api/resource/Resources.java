package dev.bobbin.api.resource;

import java.util.Arrays;
import java.util.function.LongBinaryOperator;
import org.jspecify.annotations.Nullable;

/**
 * An immutable vector of amounts, indexed as in {@link ResourceTypes}. A type beyond its length reads as zero, so a
 * vector stays valid when the cluster learns a new type.
 */
public final class Resources {
    /** The index of memory, in mebibytes. */
    public static final int MEMORY = 0;
    /** The index of virtual cores. */
    public static final int VCORES = 1;

    /** Zero of every type. */
    public static final Resources NONE = new Resources(new long[0]);

    // Without it, 29% of 100 would round down to 28.
    private static final double ROUNDING_SLACK = 1e-6;

    // Never ends in zero, so that equal vectors have equal arrays.
    private final long[] amounts;

    private Resources(long[] amounts) {
        this.amounts = amounts;
    }

    /** Memory, vcores, then the custom types in their order. */
    public static Resources of(long... amounts) {
        return new Resources(Arrays.copyOf(amounts, lengthOf(amounts)));
    }

    private static Resources trimmed(long[] amounts) {
        return lengthOf(amounts) == amounts.length ? new Resources(amounts) : of(amounts);
    }

    private static int lengthOf(long[] amounts) {
        int length = amounts.length;
        while (length > 0 && amounts[length - 1] == 0) {
            length--;
        }
        return length;
    }

    /** The amount of the type at an index, in that type's unit. */
    public long get(int type) {
        return type < amounts.length ? amounts[type] : 0;
    }

    /** In mebibytes. */
    public long memory() {
        return get(MEMORY);
    }

    /** The amount at {@link #VCORES}. */
    public long vcores() {
        return get(VCORES);
    }

    /** Every type from this index on is zero. */
    public int length() {
        return amounts.length;
    }

    /** Whether every amount is zero. */
    public boolean isNone() {
        return amounts.length == 0;
    }

    /** A copy in which one type has another amount. */
    public Resources with(int type, long amount) {
        if (amount == get(type)) {
            return this;
        }
        long[] result = Arrays.copyOf(amounts, Math.max(amounts.length, type + 1));
        result[type] = amount;
        return trimmed(result);
    }

    /** The sum in each type. Overflow is not detected. */
    public Resources plus(Resources other) {
        return plusTimes(other, 1);
    }

    /** Amounts may turn negative; see {@link #minusOrZero}. */
    public Resources minus(Resources other) {
        return plusTimes(other, -1);
    }

    /** This, and {@code count} times {@code other}. */
    public Resources plusTimes(Resources other, long count) {
        if (other.isNone()) {
            return this;
        }
        long[] result = new long[Math.max(amounts.length, other.amounts.length)];
        for (int type = 0; type < result.length; type++) {
            result[type] = get(type) + other.get(type) * count;
        }
        return trimmed(result);
    }

    /** The difference in each type, or zero where {@code other} has more. */
    public Resources minusOrZero(Resources other) {
        return combine(other, (mine, theirs) -> Math.max(0, mine - theirs));
    }

    /** Each amount times the factor, rounded down. */
    public Resources scale(double factor) {
        return combine(NONE, (mine, unused) -> (long) (mine * factor + ROUNDING_SLACK));
    }

    /** Each amount times the factor, rounded up. */
    public Resources scaleUp(double factor) {
        return combine(NONE, (mine, unused) -> (long) Math.ceil(mine * factor - ROUNDING_SLACK));
    }

    /** The smaller amount of each type. */
    public Resources min(Resources other) {
        return combine(other, Math::min);
    }

    /** The larger amount of each type. */
    public Resources max(Resources other) {
        return combine(other, Math::max);
    }

    /** Each amount raised to a multiple of its step. A step of zero leaves it as it is. */
    public Resources roundUp(Resources steps) {
        return combine(steps, (mine, step) -> step == 0 ? mine : mine + Math.floorMod(-mine, step));
    }

    /** Each amount lowered to a multiple of its step. A step of zero leaves it as it is. */
    public Resources roundDown(Resources steps) {
        return combine(steps, (mine, step) -> step == 0 ? mine : mine - Math.floorMod(mine, step));
    }

    /** Most results equal this, and then allocate nothing. */
    private Resources combine(Resources other, LongBinaryOperator operator) {
        int length = Math.max(amounts.length, other.amounts.length);
        long[] result = amounts;
        for (int type = 0; type < length; type++) {
            long amount = operator.applyAsLong(get(type), other.get(type));
            if (amount != get(type)) {
                result = result == amounts ? Arrays.copyOf(amounts, length) : result;
                result[type] = amount;
            }
        }
        return result == amounts ? this : trimmed(result);
    }

    /** Whether {@code room} has enough of each type that this needs. */
    public boolean fitsIn(Resources room) {
        for (int type = 0; type < amounts.length; type++) {
            if (amounts[type] > 0 && amounts[type] > room.get(type)) {
                return false;
            }
        }
        return true;
    }

    /** The largest fraction of any type of {@code total} that this takes. Types that the total lacks do not count. */
    public double dominantShareOf(Resources total) {
        double share = 0;
        for (int type = 0; type < amounts.length; type++) {
            long whole = total.get(type);
            if (whole > 0) {
                share = Math.max(share, (double) amounts[type] / whole);
            }
        }
        return share;
    }

    @Override
    public boolean equals(@Nullable Object other) {
        return other instanceof Resources that && Arrays.equals(amounts, that.amounts);
    }

    @Override
    public int hashCode() {
        return Arrays.hashCode(amounts);
    }

    /** Bare amounts. {@link ResourceTypes#format} adds the names. */
    @Override
    public String toString() {
        return Arrays.toString(amounts);
    }
}
