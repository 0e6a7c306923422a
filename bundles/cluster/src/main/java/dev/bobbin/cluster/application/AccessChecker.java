package dev.bobbin.cluster.application;

import dev.bobbin.api.cluster.ApplicationId;
import dev.bobbin.api.queue.AccessList;
import dev.bobbin.api.queue.QueueTerms;
import dev.bobbin.api.queue.User;
import dev.bobbin.cluster.protocol.AccessControl;
import dev.bobbin.cluster.protocol.ClusterSettings;
import dev.bobbin.kernel.ledger.Ledger;
import dev.bobbin.kernel.ledger.Queue;
import dev.bobbin.kernel.protocol.KernelException;
import java.util.function.Function;
import java.util.function.Predicate;
import java.util.function.Supplier;

/** Applies the access lists of the cluster, its queues and its applications. */
public record AccessChecker(Ledger ledger, Supplier<ClusterSettings> settings, ApplicationRecords applications)
        implements AccessControl {

    @Override
    public boolean isAdministrator(User user) {
        return settings.get().administrators().allows(user);
    }

    @Override
    public boolean may(User user, Right right, ApplicationId id) {
        // Whoever asks about an unknown application may as well be told so.
        return !settings.get().aclsEnabled()
                || isAdministrator(user)
                || !applications.knows(id)
                || allows(user, right, id, queue -> grants(queue, QueueTerms::administer, user));
    }

    @Override
    public boolean isNamedToModify(User user, ApplicationId id) {
        return allows(user, Right.MODIFY, id, queue -> namesAdministrator(queue, user));
    }

    /** Whether an application's own lists give a user a right, or its queue does. */
    private boolean allows(User user, Right right, ApplicationId id, Predicate<Queue> byQueue) {
        ApplicationRecord live = applications.live(id).orElse(null);
        if (live != null) {
            return live.submission.ownership().allows(user, right) || byQueue.test(live.entry.queue());
        }
        FinishedApplication ended = applications.finished(id).orElse(null);
        return ended != null
                && (ended.ownership().allows(user, right)
                        || hasQueue(ended.report().queue(), byQueue));
    }

    private boolean hasQueue(String path, Predicate<Queue> condition) {
        return ledger.queues().at(path).filter(condition).isPresent();
    }

    private static boolean namesAdministrator(Queue queue, User user) {
        return queue.inheritance()
                .map(spec -> spec.terms().administer())
                .anyMatch(list -> !list.equals(AccessList.EVERYONE) && list.allows(user));
    }

    @Override
    public boolean maySubmit(User user, String queuePath) {
        return hasQueue(queuePath, queue -> maySubmit(user, queue));
    }

    private boolean maySubmit(User user, Queue queue) {
        return grants(queue, QueueTerms::submit, user) || grants(queue, QueueTerms::administer, user);
    }

    @Override
    public boolean mayAdminister(User user, String queuePath) {
        return hasQueue(queuePath, queue -> grants(queue, QueueTerms::administer, user));
    }

    public void requireSubmit(User user, Queue leaf) {
        if (!maySubmit(user, leaf)) {
            throw new KernelException(
                    KernelException.Fault.ACCESS_DENIED,
                    "User " + user.name() + " does not have permission to submit applications to queue " + leaf.path()
                            + ".");
        }
    }

    private boolean grants(Queue queue, Function<QueueTerms, AccessList> right, User user) {
        return !settings.get().aclsEnabled()
                || queue.inheritance()
                        .anyMatch(spec -> right.apply(spec.terms()).allows(user));
    }
}
