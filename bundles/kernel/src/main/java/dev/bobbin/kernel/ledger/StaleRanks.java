package dev.bobbin.kernel.ledger;

import dev.bobbin.api.scheduler.Rank;
import dev.bobbin.api.scheduler.Scheduler;
import java.util.ArrayDeque;
import java.util.Deque;

/** The accounts whose ranks are out of date. Ranking waits until the ledger is at rest, since it runs plugin code. */
final class StaleRanks {
    private final Deque<QueueAccount> queues = new ArrayDeque<>();
    private final Deque<ApplicationAccount> applications = new ArrayDeque<>();

    void touch(QueueAccount queue) {
        if (!queue.rankIsStale && queue.above() != null) {
            queue.rankIsStale = true;
            queues.add(queue);
        }
    }

    void touch(ApplicationAccount application) {
        if (!application.rankIsStale) {
            application.rankIsStale = true;
            applications.add(application);
        }
    }

    /** Forgets the accounts of a tree that is being discarded. */
    void forgetQueues() {
        queues.clear();
    }

    void refresh(Scheduler scheduler) {
        for (QueueAccount queue = queues.poll(); queue != null; queue = queues.poll()) {
            queue.rankIsStale = false;
            if (queue.isWaiting()) {
                queue.rank = scheduler.rank(queue);
            }
        }
        for (ApplicationAccount application = applications.poll();
                application != null;
                application = applications.poll()) {
            application.rankIsStale = false;
            if (application.isWaiting()) {
                Rank rank = scheduler.rank(application);
                application.queue().line.reorder(application, rank);
            }
        }
    }
}
