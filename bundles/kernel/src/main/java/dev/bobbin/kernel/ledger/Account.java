package dev.bobbin.kernel.ledger;

import dev.bobbin.api.resource.Resources;
import dev.bobbin.api.view.AccountView;
import dev.bobbin.kernel.protocol.Usage;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** Running totals within one partition. An entry in an application's account is also posted to all above it. */
public abstract sealed class Account implements AccountView permits ApplicationAccount, UserAccount, QueueAccount {
    private final RunningTotal used = new RunningTotal();
    private final RunningTotal usedByMasters = new RunningTotal();
    private final RunningTotal pending = new RunningTotal();
    private final RunningTotal reserved = new RunningTotal();
    private final RunningTotal warned = new RunningTotal();
    private final RunningTotal claimed = new RunningTotal();
    private final RunningTotal borrowed = new RunningTotal();
    private int containers;
    private long pendingContainers;
    private int reservations;

    StaleRanks.@Nullable Due rankDue;

    /** An application's user, a user's leaf, a queue's parent. */
    public abstract @Nullable Account above();

    /** Notes that what this account holds or wants may have changed, and with that its rank. */
    abstract void touch();

    /** Where its service is counted, if it has had any. */
    abstract Optional<ServiceMeter> meter();

    @Override
    public final Resources attainedService() {
        return meter().map(ServiceMeter::attained).orElse(Resources.NONE);
    }

    @Override
    public final Resources decayedService() {
        return meter().map(ServiceMeter::decayed).orElse(Resources.NONE);
    }

    @Override
    public final Resources used() {
        return used.read();
    }

    @Override
    public final Resources usedByMasters() {
        return usedByMasters.read();
    }

    @Override
    public final Resources pending() {
        return pending.read();
    }

    @Override
    public final Resources warned() {
        return warned.read();
    }

    @Override
    public final Resources reserved() {
        return reserved.read();
    }

    @Override
    public final Resources claimed() {
        return claimed.read();
    }

    /** What unlabelled work holds here. It is no part of {@link #used}, so it costs labelled work none of its share. */
    public final Resources borrowed() {
        return borrowed.read();
    }

    /** Whether what another account holds is posted to this one. */
    public final boolean includes(Account other) {
        Account account = other;
        while (account != null && account != this) {
            account = account.above();
        }
        return account != null;
    }

    final boolean holdsAnything() {
        return !used.isNone();
    }

    /** Whether it has a container, be that only a loan. */
    public final boolean holdsContainers() {
        return containers > 0;
    }

    public final boolean isWaiting() {
        return pendingContainers > 0;
    }

    public final Usage usage() {
        return new Usage(used().plus(borrowed()), containers, pending(), pendingContainers, reserved(), reservations);
    }

    final void postUse(Resources shape, int count, boolean master) {
        for (Account account = this; account != null; account = account.above()) {
            account.used.add(shape, count);
            account.containers += count;
            if (master) {
                account.usedByMasters.add(shape, count);
            }
            account.touch();
        }
    }

    final void postLoan(Resources shape, int count) {
        for (Account account = this; account != null; account = account.above()) {
            account.borrowed.add(shape, count);
            account.containers += count;
        }
    }

    final void postDemand(Resources shape, int count) {
        for (Account account = this; account != null; account = account.above()) {
            account.pending.add(shape, count);
            account.pendingContainers += count;
            account.touch();
        }
    }

    final void postReservation(Resources shape, int count, boolean isClaim) {
        for (Account account = this; account != null; account = account.above()) {
            account.reserved.add(shape, count);
            account.reservations += count;
            if (isClaim) {
                account.claimed.add(shape, count);
            }
        }
    }

    final void postWarning(Resources shape, int count) {
        for (Account account = this; account != null; account = account.above()) {
            account.warned.add(shape, count);
        }
    }

    /** Adds this account's totals to those above it or, with a sign of -1, takes them out. */
    final void carryUp(int sign) {
        carryTo(above(), sign);
    }

    /** The same, for another account and those above it. */
    final void carryTo(@Nullable Account lowest, int sign) {
        for (Account account = lowest; account != null; account = account.above()) {
            account.used.add(used(), sign);
            account.usedByMasters.add(usedByMasters(), sign);
            account.warned.add(warned(), sign);
            account.borrowed.add(borrowed(), sign);
            account.pending.add(pending(), sign);
            account.reserved.add(reserved(), sign);
            account.claimed.add(claimed(), sign);
            account.containers += sign * containers;
            account.pendingContainers += sign * pendingContainers;
            account.reservations += sign * reservations;
            account.touch();
        }
    }
}
