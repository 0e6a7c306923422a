package dev.bobbin.kernel.ledger;

import dev.bobbin.api.scheduler.Rank;
import java.util.ArrayDeque;
import java.util.Comparator;
import java.util.Deque;
import java.util.NavigableSet;
import java.util.TreeSet;

/** The accounts whose ranks are out of date. Ranking waits until the ledger is at rest, since it runs plugin code. */
final class StaleRanks {
    /** When an account's rank goes stale by itself. It needs no timer, since a rank matters only in the scheduler's turn. */
    record Due(long at, long serial, Account account) {}

    private final NavigableSet<Due> due =
            new TreeSet<>(Comparator.comparingLong(Due::at).thenComparingLong(Due::serial));
    private long serial;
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
        due.removeIf(each -> each.account instanceof QueueAccount);
    }

    void refresh(Ranks ranks, LedgerContext context) {
        if (!due.isEmpty()) {
            long now = context.now();
            while (!due.isEmpty() && due.first().at <= now) {
                Account stale = due.first().account;
                unplan(stale);
                stale.touch();
            }
        }
        for (QueueAccount queue = queues.poll(); queue != null; queue = queues.poll()) {
            queue.rankIsStale = false;
            unplan(queue);
            if (queue.isWaiting()) {
                Rank rank = plan(queue, ranks.of(queue));
                queue.line.reorder(rank);
            }
        }
        for (ApplicationAccount application = applications.poll();
                application != null;
                application = applications.poll()) {
            application.rankIsStale = false;
            unplan(application);
            if (application.isWaiting()) {
                Rank rank = plan(application, ranks.of(application));
                application.partition().line().reorder(application, rank);
            }
        }
    }

    private Rank plan(Account account, Ranks.Timed answer) {
        if (answer.staleAt() != Rank.NEVER_STALE) {
            account.rankDue = new Due(answer.staleAt(), serial++, account);
            due.add(account.rankDue);
        }
        return answer.rank();
    }

    private void unplan(Account account) {
        if (account.rankDue != null) {
            due.remove(account.rankDue);
            account.rankDue = null;
        }
    }
}
