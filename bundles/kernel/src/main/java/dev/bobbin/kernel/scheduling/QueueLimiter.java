package dev.bobbin.kernel.scheduling;

import dev.bobbin.api.queue.QueueRules;
import dev.bobbin.api.resource.GpuUnits;
import dev.bobbin.api.resource.ResourceTypes;
import dev.bobbin.api.resource.Resources;
import dev.bobbin.api.view.PartitionView;
import dev.bobbin.api.view.Refusal;
import dev.bobbin.api.view.Refusal.Outlook;
import dev.bobbin.api.view.Refusal.Reason;
import dev.bobbin.kernel.guard.Policies;
import dev.bobbin.kernel.guard.RecordedLimits;
import dev.bobbin.kernel.ledger.Account;
import dev.bobbin.kernel.ledger.ApplicationAccount;
import dev.bobbin.kernel.ledger.Ask;
import dev.bobbin.kernel.ledger.Enforcement;
import dev.bobbin.kernel.ledger.Gang;
import dev.bobbin.kernel.ledger.Hold;
import dev.bobbin.kernel.ledger.Ledger;
import dev.bobbin.kernel.ledger.Partition;
import dev.bobbin.kernel.ledger.QueueAccount;
import dev.bobbin.kernel.ledger.UserAccount;
import java.util.Optional;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** Applies the queue plan in force, whichever scheduler is proposing. */
public record QueueLimiter(Ledger ledger, Policies policies) {

    /** Brings a partition's entitlements up to date. Many changes in a row therefore cost one division. */
    public void refresh(Partition partition) {
        if (partition.entitlementsAreStale()) {
            Entitlements.divide(partition.root(), policies.plan());
            partition.divided();
        }
    }

    /** Like {@link #refresh}, without the lag behind draining nodes. A report's shares must agree with its total. */
    public void refreshForReport(Partition partition) {
        partition.endDrift();
        refresh(partition);
    }

    /** What keeps an ask from one more container, other than a lack of room. */
    Optional<PlacementResult.Refused> check(Ask ask) {
        Optional<PlacementResult.Refused> overLimit = checkLimits(ask);
        return overLimit.isPresent() || ledger.admits(ask)
                ? overLimit
                : Optional.of(awaitLimit(ask, Refusal.notNow(Reason.NODES_AWAITED, ""), false));
    }

    /**
     * Whether one more container would be within all limits if its application held more. A master must also be within those that hold
     * however busy the other queues are.
     *
     * @param masters how much of that masters would hold
     */
    public boolean allowBeside(Ask ask, Resources more, Resources masters) {
        return ledger.drafts().tentatively(() -> {
            ledger.containers().draftUsage(ask.application(), more.minusOrZero(masters), false);
            ledger.containers().draftUsage(ask.application(), more.min(masters), true);
            return checkLimits(ask).isEmpty()
                    && (!ask.isMaster()
                            || more.isNone()
                            || new RecordedLimits(ask.application().queue())
                                    .limit(ask)
                                    .isEmpty());
        });
    }

    /** The limit that one more container would break: the nearest maximum, unless a higher one rules it out for good. */
    private Optional<PlacementResult.Refused> checkLimits(Ask ask) {
        QueueAccount leaf = ask.application().queue();
        if (ask.partition().total().isNone()) {
            // Every limit is zero, but what the user needs to hear is that there are no nodes.
            return Optional.empty();
        }
        QueueAccount full = null;
        for (QueueAccount queue = leaf; queue != null; queue = queue.above()) {
            if (exceedsMaximum(
                    queue, full == null ? plusHeld(queue.used(), queue, ask) : Resources.NONE, ask.shape())) {
                full = queue;
            }
        }
        return full != null
                ? Optional.of(overMaximum(ask, full))
                : byRules(ask).map(refusal -> awaitLimit(ask, refusal, isLimitedByKind(ask)));
    }

    /** What a hold keeps counts against some of its user's asks and not against others. The recorded limits go by kind. */
    private boolean isLimitedByKind(Ask ask) {
        return (policies.plan().limitsByKind() || ask.application().queue().isDraining())
                && holdAgainst(ask, ask.application().user()) == null;
    }

    /** What the plan's rules, as opposed to the queues' maximums, say of one more container. */
    Optional<Refusal> byRules(Ask ask) {
        UserAccount user = ask.application().user();
        Hold hold = holdAgainst(ask, user);
        if (hold == null) {
            return policies.plan().limit(ask);
        }
        return ledger.drafts().tentatively(() -> {
            hold.asks().forEach(member -> ledger.containers().draftUsage(member, member.count()));
            ledger.containers().draftRelease(user, hold.room().minus(hold.keptIn(user)));
            return policies.plan().limit(ask);
        });
    }

    /** Other work must leave room within an account for the gang that waits there, or that would never have all of it at once. */
    private static @Nullable Hold holdAgainst(Ask ask, Account account) {
        Hold hold = ask.partition().holdOrNull();
        boolean binds = hold != null
                && hold.gang() != null
                && !hold.isLent
                && !hold.isFor(ask)
                && account.includes(hold.ask().application());
        return binds ? hold : null;
    }

    /** Adds what else counts against a queue's maximum: what it has borrowed, and what is kept for its gang. */
    private Resources plusHeld(Resources own, QueueAccount queue, Ask ask) {
        Resources used = plusLoans(own, queue);
        Hold hold = holdAgainst(ask, queue);
        return hold == null ? used : used.plus(hold.keptIn(queue));
    }

    /** A loan is unlabelled work, so it counts against the maximum in the default partition. */
    private Resources plusLoans(Resources used, QueueAccount queue) {
        if (ledger.partitions().size() == 1 || !queue.partition().name().equals(PartitionView.DEFAULT)) {
            return used;
        }
        Resources sum = used;
        for (Partition lender : ledger.partitions()) {
            sum = lender.isExclusive()
                    ? sum
                    : sum.plus(queue.queue().account(lender).borrowed());
        }
        return sum;
    }

    /** Whether a loan is within every maximum in the default partition, and in the lender's if the queue has a right to that. */
    boolean maximumsAllowLoan(Ask ask, Partition lender) {
        for (QueueAccount queue = ask.application().queue(); queue != null; queue = queue.above()) {
            QueueAccount there = queue.queue().account(lender);
            if (queue.queue().mayUse(lender.name())
                    && exceedsMaximum(there, there.used().plus(there.borrowed()), ask.shape())) {
                return false;
            }
        }
        return maximumsWillAllow(ask);
    }

    /** The first limit that a gang's containers would break together. */
    Optional<Refusal> check(Gang gang) {
        return firstRefusal(gang, member -> check(member).map(PlacementResult.Refused::refusal));
    }

    private Optional<Refusal> firstRefusal(Gang gang, Function<Ask, Optional<Refusal>> limit) {
        return ledger.drafts().tentatively(() -> {
            for (Ask member : gang.members()) {
                ledger.containers().draftUsage(member, member.count() - 1);
                Optional<Refusal> refusal = limit.apply(member);
                if (refusal.isPresent()) {
                    return refusal;
                }
                ledger.containers().draftUsage(member, 1);
            }
            return Optional.empty();
        });
    }

    /** The nearest maximum that a gang exceeds by itself. */
    public Optional<Refusal> maximumBelow(Gang gang) {
        return firstExceeded(gang, account -> Resources.NONE)
                .map(queue -> overMaximum(gang.members().get(0), queue).refusal())
                .map(one -> new Refusal(
                        one.reason(), Outlook.NEVER, one.subject(), one.used(), one.limit(), one.setting()));
    }

    private Optional<QueueAccount> firstExceeded(Gang gang, Function<Account, Resources> held) {
        for (QueueAccount queue = gang.application().queue(); queue != null; queue = queue.above()) {
            if (exceedsMaximum(queue, held.apply(queue), gang.total())) {
                return Optional.of(queue);
            }
        }
        return Optional.empty();
    }

    /** Whether a gang would be within its limits if each account held only what is going to stay. */
    boolean wouldAllow(Gang gang, Function<Account, Resources> staying) {
        if (firstExceeded(gang, staying).isPresent()) {
            return false;
        }
        UserAccount user = gang.application().user();
        return ledger.drafts().tentatively(() -> {
            ledger.containers().draftRelease(user, user.used().minus(staying.apply(user)));
            return firstRefusal(gang, this::byRules).isEmpty();
        });
    }

    /** Whether an ask could have one more container than it has reserved. */
    boolean allowReservation(Ask ask) {
        return maximumsWillAllow(ask) && rulesAllowAfter(ask, ask.reservations());
    }

    /** Whether the rules would allow one more container after some that are still to come. */
    boolean rulesAllowAfter(Ask ask, int coming) {
        return ledger.drafts().tentatively(() -> {
            ledger.containers().draftUsage(ask, coming);
            return byRules(ask).isEmpty();
        });
    }

    /** Whether one more container is within every maximum once warnings and claims have taken effect. */
    boolean maximumsWillAllow(Ask ask) {
        return maximumsWillAllow(ask, Resources.NONE);
    }

    /** The same, where some of the container is already counted among the claims. */
    boolean maximumsWillAllow(Ask ask, Resources counted) {
        for (QueueAccount queue = ask.application().queue(); queue != null; queue = queue.above()) {
            if (exceedsMaximum(queue, plusHeld(queue.expected().minus(counted), queue, ask), ask.shape())) {
                return false;
            }
        }
        return true;
    }

    /** A maximum of the whole partition is left to the nodes to enforce, which gives the truer reason. */
    private boolean exceedsMaximum(QueueAccount queue, Resources used, Resources shape) {
        Resources maximum = queue.entitlement().maximum();
        return !ledger.enforcement().fitsQueue(used, shape, maximum)
                && !queue.partition().total().fitsIn(maximum);
    }

    private PlacementResult.Refused overMaximum(Ask ask, QueueAccount queue) {
        // A maximum that is only inherited is moved by the ancestor's setting.
        Resources maximum = queue.entitlement().maximum();
        QueueAccount source = queue;
        while (source.above() != null && source.above().entitlement().maximum().equals(maximum)) {
            source = source.above();
        }
        Outlook outlook = exceedsMaximum(queue, Resources.NONE, ask.shape()) ? Outlook.NEVER : Outlook.NOT_NOW;
        Resources used = plusHeld(queue.used(), queue, ask);
        String setting = source.isDraining()
                ? ""
                : policies.plan()
                        .partitionSettings(source)
                        .map(QueueRules.PartitionSettings::maximum)
                        .orElse(source.queue().spec().terms().maximumSetting());
        Refusal refusal = new Refusal(Reason.QUEUE_MAXIMUM, outlook, queue.path(), used, maximum, setting);
        Hold hold = holdAgainst(ask, queue);
        if (hold != null && hold.isProposed()) {
            // Other asks of its shape may be backfilled.
            return awaitLimit(ask, refusal, false);
        }
        return new PlacementResult.Refused(refusal, () -> ask.partition().line().blockLane(ask, queue, refusal));
    }

    private static PlacementResult.Refused awaitLimit(Ask ask, Refusal refusal, boolean isByKind) {
        return new PlacementResult.Refused(refusal, () -> ask.partition().line().awaitLimit(ask, refusal, isByKind));
    }

    /** How much more an application could be granted now. */
    public Resources headroom(ApplicationAccount application) {
        Partition partition = application.partition();
        refresh(partition);
        QueueAccount all = partition.root();
        Resources keptForOthers = all.reserved().minus(application.reserved());
        Resources free = partition.total().minus(keptForOthers).minusOrZero(all.used());
        Resources allowed = free;
        for (QueueAccount queue = application.queue(); queue != null; queue = queue.above()) {
            Resources maximum = queue.entitlement().maximum();
            Resources counted = partition.total().fitsIn(maximum) ? queue.used() : plusLoans(queue.used(), queue);
            allowed = allowed.min(maximum.minusOrZero(counted));
        }
        Optional<Resources> byRules = policies.plan().headroom(application);
        allowed = byRules.map(allowed::min).orElse(allowed).max(Resources.NONE);
        // A master that registered under another calculator may still be counting types that no longer bind.
        Enforcement enforcement = ledger.enforcement();
        ResourceTypes types = enforcement.types();
        for (int type = 0; type < types.size(); type++) {
            if (!enforcement.limits(type)) {
                allowed = allowed.with(type, (enforcement.bindsNodes(type) ? free : partition.total()).get(type));
            }
        }
        GpuUnits gpus = types.gpus();
        return gpus.with(allowed, Math.min(gpus.devices(allowed), gpus.thousandths(allowed) / GpuUnits.WHOLE), 0)
                .roundDown(types.minimum());
    }
}
