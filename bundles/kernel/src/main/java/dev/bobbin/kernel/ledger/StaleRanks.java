package dev.bobbin.kernel.ledger;

import dev.bobbin.api.scheduler.Rank;
import java.util.ArrayDeque;
import java.util.Comparator;
import java.util.Deque;
import java.util.LinkedHashSet;
import java.util.NavigableSet;
import java.util.Set;
import java.util.TreeSet;
import org.jspecify.annotations.Nullable;

/** The accounts whose ranks are out of date. Ranking waits until the ledger is at rest, since it runs plugin code. */
final class StaleRanks {
    /** When an account's rank goes stale by itself. It needs no timer, since a rank matters only in the scheduler's turn. */
    record Due(long at, long serial, Account account) {}

    private final NavigableSet<Due> due =
            new TreeSet<>(Comparator.comparingLong(Due::at).thenComparingLong(Due::serial));
    private long serial;
    private boolean isMidway;
    private final Deque<QueueAccount> queues = new ArrayDeque<>();
    private final Deque<ApplicationAccount> applications = new ArrayDeque<>();
    private final Set<QueueAccount> wholeLeaves = new LinkedHashSet<>();

    /** Every application of a leaf. They are not visited before their turn, so that a swap does not wait for that. */
    void touchApplications(QueueAccount leaf) {
        wholeLeaves.add(leaf);
    }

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
        wholeLeaves.clear();
        due.removeIf(each -> each.account instanceof QueueAccount);
    }

    /** Ranks the queues and up to so many applications, and returns whether that was all. */
    boolean refresh(Ranks ranks, LedgerContext context, int most) {
        // Ranks that go stale faster than they are renewed must not keep a pass from ending.
        if (!isMidway && !due.isEmpty()) {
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
        for (int count = 0; count < most; count++) {
            ApplicationAccount application = nextApplication();
            isMidway = application != null;
            if (application == null) {
                return true;
            }
            application.rankIsStale = false;
            unplan(application);
            if (application.isWaiting()) {
                Rank rank = plan(application, ranks.of(application));
                application.partition().line().reorder(application, rank);
            }
        }
        return false;
    }

    private @Nullable ApplicationAccount nextApplication() {
        while (applications.isEmpty() && !wholeLeaves.isEmpty()) {
            QueueAccount leaf = wholeLeaves.iterator().next();
            wholeLeaves.remove(leaf);
            leaf.applications().forEach(this::touch);
        }
        return applications.poll();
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
