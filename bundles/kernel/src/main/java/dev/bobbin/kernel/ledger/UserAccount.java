package dev.bobbin.kernel.ledger;

import dev.bobbin.api.view.UserView;
import dev.bobbin.kernel.policy.ServiceRecord;
import java.util.Collection;
import java.util.Collections;
import java.util.Comparator;
import java.util.Optional;
import java.util.Set;
import java.util.TreeSet;

/** One user's applications in one leaf and partition. */
public final class UserAccount extends Account implements UserView {
    private static final Comparator<ApplicationAccount> OLDEST_FIRST =
            Comparator.comparingLong(ApplicationAccount::arrival);

    private final String name;
    QueueAccount queue;
    final Set<ApplicationAccount> applications = new TreeSet<>(OLDEST_FIRST);
    int waitingApplications;
    private boolean isHolder;

    UserAccount(String name, QueueAccount queue) {
        this.name = name;
        this.queue = queue;
    }

    @Override
    public String name() {
        return name;
    }

    @Override
    public Collection<ApplicationAccount> applications() {
        return Collections.unmodifiableCollection(applications);
    }

    @Override
    public QueueAccount above() {
        return queue;
    }

    @Override
    void touch() {
        queue.leafUsers.shares.changed(this);
        if (isHolder != holdsAnything()) {
            isHolder = !isHolder;
            queue.leafUsers.setHolding(this, isHolder);
        }
    }

    @Override
    Optional<ServiceMeter> meter() {
        return queue.partition()
                .service()
                .find(ServiceRecord.Key.ofUser(queue.partition().name(), queue.path(), name));
    }
}
