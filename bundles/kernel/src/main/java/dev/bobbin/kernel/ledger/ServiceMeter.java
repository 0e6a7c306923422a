package dev.bobbin.kernel.ledger;

import dev.bobbin.api.resource.Resources;
import dev.bobbin.kernel.policy.ServiceRecord;
import java.util.Arrays;
import org.jspecify.annotations.Nullable;

/**
 * Sums what one account holds over time, plainly and with decay. It counts in whole seconds, so that on a busy cluster most
 * entries only change what is held. Reading changes nothing.
 */
final class ServiceMeter {
    /** Each type has three numbers in {@link #amounts}, side by side so that an entry touches one array. */
    private static final int WIDTH = 3;

    private static final int HELD = 0;
    private static final int ATTAINED = 1;
    private static final int DECAYED = 2;

    private final LedgerContext context;
    private double[] amounts = new double[0];

    /** The second up to which the sums have been brought. */
    private long second;

    /** What was held before this second has been counted by another kernel. */
    private long countedUntil;

    final ServiceRecord.Key key;

    @Nullable
    ServiceMeter above;

    /** How many meters have this one above them. */
    int below;

    boolean hasChanged;

    ServiceMeter(ServiceRecord.Key key, LedgerContext context) {
        this.key = key;
        this.context = context;
        this.second = now();
    }

    ServiceMeter(ServiceRecord record, LedgerContext context) {
        this(record.key(), context);
        second = record.second();
        countedUntil = second;
        widen(record.attained().length());
        for (int type = 0; type < record.attained().length(); type++) {
            amounts[type * WIDTH + ATTAINED] = (double) record.attained().get(type);
            amounts[type * WIDTH + DECAYED] = (double) record.decayed().get(type);
        }
    }

    private long now() {
        return context.now() / 1000;
    }

    private void widen(int types) {
        if (amounts.length < types * WIDTH) {
            amounts = Arrays.copyOf(amounts, types * WIDTH);
        }
    }

    /** Enters containers here and above, as held from a time on. That is in the past for those that another kernel granted. */
    void post(Resources shape, int count, long millis) {
        for (ServiceMeter meter = this; meter != null; meter = meter.above) {
            meter.enter(shape, count, millis / 1000);
        }
    }

    private void enter(Resources shape, int count, long from) {
        if (from > second) {
            advance(amounts, from);
            second = from;
        }
        widen(shape.length());
        long missed = second - Math.max(from, countedUntil);
        for (int type = 0; type < shape.length(); type++) {
            double change = (double) shape.get(type) * count;
            amounts[type * WIDTH + HELD] += change;
            if (missed > 0) {
                amounts[type * WIDTH + ATTAINED] += change * missed;
                amounts[type * WIDTH + DECAYED] += change * meanLife() * (1 - remainder(missed));
            }
        }
        hasChanged = true;
    }

    /** Brings the amounts, or a copy of them, to a later second. */
    private void advance(double[] next, long until) {
        long elapsed = Math.max(0, until - second);
        double remainder = remainder(elapsed);
        double weight = meanLife() * (1 - remainder);

        for (int at = 0; at < next.length; at += WIDTH) {
            next[at + ATTAINED] += next[at + HELD] * elapsed;
            next[at + DECAYED] = next[at + DECAYED] * remainder + next[at + HELD] * weight;
        }
    }

    private double meanLife() {
        return context.halfLife().toSeconds() / Math.log(2);
    }

    private double remainder(long seconds) {
        return Math.exp(-seconds / meanLife());
    }

    private Resources read(int column, long at) {
        double[] all = amounts.clone();
        advance(all, at);
        long[] sums = new long[all.length / WIDTH];
        Arrays.setAll(sums, type -> Math.max(0, Math.round(all[type * WIDTH + column])));
        return Resources.of(sums);
    }

    Resources attained() {
        return read(ATTAINED, now());
    }

    Resources decayed() {
        return read(DECAYED, now());
    }

    boolean isHolding() {
        for (int at = HELD; at < amounts.length; at += WIDTH) {
            if (amounts[at] != 0) {
                return true;
            }
        }
        return false;
    }

    boolean hasServed() {
        return amounts.length > 0;
    }

    /** One that holds nothing stays at its own time, since it may be waiting for its nodes to report after a restart. */
    ServiceRecord record() {
        long at = isHolding() ? Math.max(second, now()) : second;
        return new ServiceRecord(key, at, read(ATTAINED, at), read(DECAYED, at));
    }
}
