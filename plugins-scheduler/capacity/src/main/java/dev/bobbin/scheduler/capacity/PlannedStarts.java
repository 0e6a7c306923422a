package dev.bobbin.scheduler.capacity;

import dev.bobbin.api.resource.Resources;
import dev.bobbin.api.view.AccountView;
import dev.bobbin.api.view.ApplicationView;
import dev.bobbin.api.view.AskView;
import dev.bobbin.api.view.QueueView;
import java.util.HashMap;
import java.util.Map;

/** The masters and applications that a review has counted on starting, on top of those in the ledger. */
final class PlannedStarts {
    /** Never added to. */
    static final PlannedStarts NONE = new PlannedStarts();

    private final Map<AccountView, Resources> masters = new HashMap<>();
    private final Map<QueueView, Integer> startsByQueue = new HashMap<>();
    private final Map<String, Integer> startsByUser = new HashMap<>();

    void addMaster(AskView ask) {
        masters.merge(ask.application().queue(), ask.shape(), Resources::plus);
        masters.merge(ask.application().user(), ask.shape(), Resources::plus);
    }

    void addStart(ApplicationView application) {
        startsByUser.merge(application.user().name(), 1, Integer::sum);
        for (QueueView queue = application.queue();
                queue != null;
                queue = queue.parent().orElse(null)) {
            startsByQueue.merge(queue, 1, Integer::sum);
        }
    }

    Resources masters(AccountView account) {
        return account.usedByMasters().plus(masters.getOrDefault(account, Resources.NONE));
    }

    int started(QueueView queue) {
        return queue.headcount().started() + startsByQueue.getOrDefault(queue, 0);
    }

    int started(QueueView root, String user) {
        return root.headcount(user).started() + startsByUser.getOrDefault(user, 0);
    }
}
