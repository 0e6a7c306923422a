package dev.bobbin.kernel.ledger;

import dev.bobbin.api.view.UserView;
import dev.bobbin.kernel.policy.ServiceRecord;
import java.util.Optional;

/** One user's applications in one leaf and partition. */
public final class UserAccount extends Account implements UserView {
    private final String name;
    QueueAccount queue;
    int applications;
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
    public QueueAccount above() {
        return queue;
    }

    @Override
    void touch() {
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
