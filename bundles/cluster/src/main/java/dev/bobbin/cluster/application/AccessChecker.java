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
import dev.bobbin.kernel.scheduling.Kernel;
import java.util.Optional;
import java.util.function.Function;
import java.util.function.Supplier;

/** Applies the access lists of the cluster, its queues and its applications. */
public final class AccessChecker implements AccessControl {
    private final Ledger ledger;
    private final Supplier<ClusterSettings> settings;
    private final ApplicationRecords applications;

    public AccessChecker(Kernel kernel, Supplier<ClusterSettings> settings, ApplicationRecords applications) {
        this.settings = settings;
        this.applications = applications;
        this.ledger = kernel.ledger();
    }

    private boolean isOff() {
        return !settings.get().aclsEnabled();
    }

    @Override
    public boolean isAdministrator(User user) {
        return settings.get().administrators().allows(user);
    }

    @Override
    public boolean may(User user, Right right, ApplicationId id) {
        if (isOff() || isAdministrator(user)) {
            return true;
        }
        Optional<ApplicationRecord> live = applications.live(id);
        if (live.isPresent()) {
            return live.get().submission.ownership().allows(user, right)
                    || grants(live.get().entry.queue(), QueueTerms::administer, user);
        }
        // Whoever asks about an unknown application may as well be told so.
        return applications
                .finished(id)
                .map(finished -> finished.ownership().allows(user, right)
                        || mayAdminister(user, finished.report().queue()))
                .orElse(true);
    }

    @Override
    public boolean isNamedToModify(User user, ApplicationId id) {
        return applications
                .live(id)
                .map(live -> live.submission.ownership().allows(user, Right.MODIFY)
                        || namesAdministrator(live.entry.queue(), user))
                .or(() -> applications
                        .finished(id)
                        .map(finished -> finished.ownership().allows(user, Right.MODIFY)
                                || ledger.queues()
                                        .at(finished.report().queue())
                                        .filter(queue -> namesAdministrator(queue, user))
                                        .isPresent()))
                .orElse(false);
    }

    private static boolean namesAdministrator(Queue queue, User user) {
        return queue.inheritance()
                .map(spec -> spec.terms().administer())
                .anyMatch(list -> !list.equals(AccessList.EVERYONE) && list.allows(user));
    }

    @Override
    public boolean maySubmit(User user, String queuePath) {
        return ledger.queues()
                .at(queuePath)
                .filter(queue -> maySubmit(user, queue))
                .isPresent();
    }

    private boolean maySubmit(User user, Queue queue) {
        return grants(queue, QueueTerms::submit, user) || grants(queue, QueueTerms::administer, user);
    }

    @Override
    public boolean mayAdminister(User user, String queuePath) {
        return ledger.queues()
                .at(queuePath)
                .filter(queue -> grants(queue, QueueTerms::administer, user))
                .isPresent();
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
        return isOff()
                || queue.inheritance()
                        .anyMatch(spec -> right.apply(spec.terms()).allows(user));
    }
}
