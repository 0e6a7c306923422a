package dev.bobbin.kernel.ledger;

import dev.bobbin.api.placement.Constraint;
import dev.bobbin.api.resource.Resources;
import dev.bobbin.kernel.protocol.AskRow;
import java.util.Optional;
import java.util.Set;

/** The entries of the ledger that concern what is wanted. */
public record AskTable(ReservationTable claims, LedgerContext context) {

    /** Writes a row whose size has been normalised. The partition matters only for the row of the total. */
    public void write(Application application, AskRow row, Partition partition, boolean isMaster) {
        Ask.Key key = keyOf(row, isMaster);
        Ask ask = application.asks.get(key);
        if (ask == null) {
            ask = new Ask(application, key, application.account(partition));
            application.asks.put(key, ask);
        }
        ask.preferences.set(row);
        if (row.location().equals(AskRow.ANYWHERE)) {
            Footprint footprint = application.footprint(row.size(), row.tags(), partition);
            if (row.count() > 0 && (!ask.footprint.equals(footprint) || ask.partition() != partition)) {
                recount(ask, 0);
                ask.account = application.account(partition);
            }
            if (row.count() > ask.count) {
                Resources shape = partition.history().record(row.size(), row.count() - ask.count);
                ask.footprint = ask.count > 0 ? ask.footprint : new Footprint(shape, footprint.needs());
            }
            ask.tags = row.tags();
            ask.writtenAt = context.now();
            recount(ask, row.count());
        }
        ask.partition().line().retry(ask);
        dropIfSpent(ask);
    }

    /** Gives the ask of a row the age that it has in another ledger. */
    public void backdate(Application application, AskRow row, boolean isMaster, long askedAt) {
        Optional.ofNullable(application.asks.get(keyOf(row, isMaster))).ifPresent(ask -> ask.openedAt = askedAt);
    }

    static Ask.Key keyOf(AskRow row, boolean isMaster) {
        Optional<Constraint> constraint = row.constraint();
        Ask.Terms terms = constraint.isPresent() ? new Ask.Terms(row.size(), row.tags(), constraint.get()) : null;
        return new Ask.Key(row.priority(), row.requestId(), isMaster, terms);
    }

    /** The ask to which a row of a task would be written, if there is one. */
    public Optional<Ask> find(Application application, AskRow row) {
        return Optional.ofNullable(application.asks.get(keyOf(row, false)));
    }

    /** Adds an ask that is only being tried out, and so is no part of the partition's demand. */
    public Ask suppose(Application application, Resources shape, int count, Partition partition, boolean isMaster) {
        Ask ask = new Ask(
                application, new Ask.Key(application.asks.size(), 0, isMaster, null), application.account(partition));
        application.asks.put(ask.key, ask);
        ask.footprint = application.footprint(shape, Set.of(), partition);
        recount(ask, count);
        return ask;
    }

    /** Counts a container on a node against its ask. */
    Preferences.Taken take(Ask ask, Node node) {
        if (ask.preferences.localityOf(node) == Locality.HOST) {
            ask.resetLocalityDelay();
        }
        if (ask.isRequest()) {
            ask.owner().requestServedAt = context.now();
        }
        Preferences.Taken taken = ask.preferences.take(node);
        if (ask.reservations() > 0) {
            claims.unreserveOne(ask, node);
        }
        recount(ask, ask.count - 1);
        dropIfSpent(ask);
        return taken;
    }

    /** Asks again for a container that was lost before its application knew of it. */
    public void restore(Container container) {
        Ask original = container.ask;
        Ask ask = original.owner().asks.computeIfAbsent(original.key, key -> original);
        if (ask.shape().isNone()) {
            // Only host and rack rows have been written since the original was spent.
            ask.footprint = container.footprint;
            ask.account = original.account;
        }
        if (ask.count == 0 && ask.partition().isClosed) {
            ask.account = container.application();
        }
        ask.preferences.restore(container.taken);
        recount(ask, Math.min(ask.count, Integer.MAX_VALUE - 1) + 1);
        ask.partition().line().retry(ask);
    }

    public void withdraw(Ask ask) {
        recount(ask, 0);
        dropIfSpent(ask);
    }

    public void withdrawAll(Application application) {
        application.asks.values().forEach(ask -> recount(ask, 0));
        application.asks.clear();
    }

    private void recount(Ask ask, int count) {
        int before = ask.count;
        if (count == before) {
            return;
        }
        Line line = ask.partition().line();
        ask.count = count;
        ask.account.postDemand(ask.shape(), count - before);
        if (ask.isMaster()) {
            ask.account.wantedMaster = count > 0 ? Optional.of(ask.shape()) : Optional.empty();
        }
        if (before == 0 || count == 0) {
            ask.account.recountWait();
        }
        while (ask.reservations.size() > count) {
            claims.unreserveOne(ask, null);
        }
        if (before == 0) {
            ask.openedAt = context.now();
            line.enter(ask);
            if (ask.account.holdsContainers()) {
                // They may not end until it has more.
                ask.partition().replanHold();
            }
            if (ask.isRequest()) {
                ask.owner().requests.add(ask);
                ask.partition().gangs().enter(ask);
            }
        } else if (count == 0) {
            line.leave(ask);
            if (ask.isRequest()) {
                ask.owner().requests.remove(ask);
                ask.partition().gangs().leave(ask);
            }
            ask.resetLocalityDelay();
            if (!ask.account.user().isWaiting()) {
                line.limited.eased(ask.account.queue().line);
            }
        }
    }

    private static void dropIfSpent(Ask ask) {
        if (ask.count == 0 && ask.locations().isEmpty()) {
            ask.owner().asks.remove(ask.key);
        }
    }
}
