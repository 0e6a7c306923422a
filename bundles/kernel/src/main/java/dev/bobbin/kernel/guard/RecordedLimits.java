package dev.bobbin.kernel.guard;

import dev.bobbin.api.queue.QueueLimits;
import dev.bobbin.api.queue.QueueRules;
import dev.bobbin.api.resource.Resources;
import dev.bobbin.api.view.AccountView;
import dev.bobbin.api.view.ApplicationView;
import dev.bobbin.api.view.AskView;
import dev.bobbin.api.view.Entitlement;
import dev.bobbin.api.view.QueueView;
import dev.bobbin.api.view.Refusal;
import dev.bobbin.api.view.UserView;
import dev.bobbin.kernel.ledger.Partition;
import dev.bobbin.kernel.ledger.QueueAccount;
import dev.bobbin.kernel.policy.QueueRecord;
import java.util.Optional;

/**
 * Applies what a queue's rules last gave it, where they cannot be asked. A queue whose rules have failed gets nothing
 * that is not on record. One that drains must be able to finish, so there only what is on record binds.
 */
public final class RecordedLimits {
    private final QueueView queue;
    private final Partition partition;
    private final Optional<QueueRecord.Share> share;

    public RecordedLimits(QueueView queue) {
        QueueAccount account = (QueueAccount) queue;
        this.queue = queue;
        this.partition = account.partition();
        this.share = account.queue().lastShare(partition.name()).filter(last -> last.hadNodes() || queue.isDraining());
    }

    /** The last one, for the partition's size as it is now and within the parent's maximum. */
    public Entitlement entitlement() {
        Resources above =
                queue.parent().map(parent -> parent.entitlement().maximum()).orElse(partition.total());
        if (share.isEmpty()) {
            return new Entitlement(Resources.NONE, queue.isDraining() ? above : Resources.NONE, 1);
        }
        Entitlement last = share.get().entitlement();
        Resources ceiling = limits().orElse(QueueLimits.NONE).ceiling();
        Resources maximum = scaled(last.maximum()).min(above);
        for (int type = 0; type < ceiling.length(); type++) {
            if (ceiling.get(type) > 0) {
                maximum = maximum.with(type, Math.min(maximum.get(type), ceiling.get(type)));
            }
        }
        return new Entitlement(
                share.get().hadNodes() ? scaled(last.guarantee()).min(maximum) : Resources.NONE,
                maximum,
                last.weight());
    }

    private Optional<QueueLimits> limits() {
        return share.flatMap(QueueRecord.Share::limits)
                .or(() -> Optional.of(QueueLimits.NONE).filter(unused -> queue.isDraining()));
    }

    private Resources scaled(Resources amount) {
        return share.orElseThrow().scaled(amount, partition.total());
    }

    /** As {@link QueueRules#limit}. */
    public Optional<Refusal> limit(AskView ask) {
        if (limits().isEmpty()) {
            return Optional.of(Refusal.notNow(Refusal.Reason.RULES_FAILED, queue.path()));
        }
        QueueLimits limits = limits().orElseThrow();
        UserView user = ask.application().user();
        return tooMany(ask.application(), limits.running())
                .or(() -> ask.isMaster() ? masterLimit(ask, limits) : Optional.empty())
                .or(() -> limits.perUser()
                        .map(perUser -> limitOf(user, perUser))
                        .filter(limit -> partOf(user.used()) > partOf(limit))
                        .map(limit -> refusal(Refusal.Reason.USER_LIMIT, user.name(), user.used(), limit)));
    }

    /** As {@link QueueRules#headroom}. */
    Optional<Resources> headroom(ApplicationView application) {
        UserView user = application.user();
        return limits().map(limits ->
                        limits.perUser().map(perUser -> limitOf(user, perUser).minusOrZero(user.used())))
                .orElse(Optional.of(Resources.NONE));
    }

    private Optional<Refusal> tooMany(ApplicationView application, QueueLimits.Running running) {
        if (application.hasStarted()) {
            return Optional.empty();
        }
        QueueView level = queue;
        for (int most : running.ofQueues()) {
            int started = level.headcount().started();
            if (started >= most) {
                return Optional.of(
                        Refusal.tooMany(Refusal.Reason.QUEUE_APPLICATION_LIMIT, level.path(), started, most, ""));
            }
            level = level.parent().isPresent() ? level.parent().get() : level;
        }
        String user = application.user().name();
        int started = partition.root().headcount(user).started();
        int most = running.ofNamedUsers().getOrDefault(user, running.ofOtherUsers());
        return started >= most
                ? Optional.of(Refusal.tooMany(Refusal.Reason.USER_APPLICATION_LIMIT, user, started, most, ""))
                : Optional.empty();
    }

    private Optional<Refusal> masterLimit(AskView master, QueueLimits limits) {
        if (queue.usedByMasters().isNone()) {
            return Optional.empty();
        }
        UserView user = master.application().user();
        Optional<Resources> ofUser = limits.perUser()
                .map(perUser ->
                        scaled(perUser.masters()).scaleUp(Math.min(1, equalPart(perUser) * weightOf(user, perUser))));
        return limits.masters()
                .flatMap(limit ->
                        exceeded(Refusal.Reason.QUEUE_MASTER_LIMIT, queue.path(), queue, master, scaled(limit)))
                .or(() -> ofUser.flatMap(
                        limit -> exceeded(Refusal.Reason.USER_MASTER_LIMIT, user.name(), user, master, limit)));
    }

    private Optional<Refusal> exceeded(
            Refusal.Reason reason, String subject, AccountView account, AskView master, Resources amount) {
        Resources limit = amount.roundUp(partition.types().minimum());
        Resources wanted = account.usedByMasters().plus(master.shape());
        return wanted.memory() > limit.memory() || partition.share(wanted, limit) > 1
                ? Optional.of(refusal(reason, subject, account.usedByMasters(), limit))
                : Optional.empty();
    }

    private Resources limitOf(UserView user, QueueLimits.PerUser perUser) {
        Resources step = partition.types().minimum();
        Resources limit = scaled(perUser.most());
        if (equalPart(perUser) < 1) {
            Resources size = queue.entitlement().guarantee().max(queue.used().plus(step));
            limit = limit.min(size.scaleUp(equalPart(perUser)));
        }
        return limit.roundUp(step).scale(weightOf(user, perUser));
    }

    private double equalPart(QueueLimits.PerUser perUser) {
        return Math.max(perUser.leastFraction(), 1.0 / Math.max(1, queue.waitingUsers()));
    }

    private static double weightOf(UserView user, QueueLimits.PerUser perUser) {
        return perUser.weights().getOrDefault(user.name(), 1.0);
    }

    private double partOf(Resources amount) {
        return partition.share(amount, partition.total());
    }

    private static Refusal refusal(Refusal.Reason reason, String subject, Resources used, Resources limit) {
        return new Refusal(reason, Refusal.Outlook.NOT_NOW, subject, used, limit, "");
    }
}
