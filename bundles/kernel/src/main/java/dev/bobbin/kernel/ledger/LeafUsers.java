package dev.bobbin.kernel.ledger;

import dev.bobbin.api.view.WaitKind;
import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.Map;
import java.util.Set;

/** Who holds and who waits in one leaf and partition, so that a limit on users need not visit every application. */
final class LeafUsers {
    private final Set<UserAccount> holders = new LinkedHashSet<>();
    private final Map<WaitKind, Map<UserAccount, Integer>> applications = new LinkedHashMap<>();

    /** The users in {@link #applications}, as views that policies cannot change. */
    private final Map<WaitKind, Set<UserAccount>> waits = new LinkedHashMap<>();

    final ShareSums shares = new ShareSums();
    private int waiting;

    void setHolding(UserAccount user, boolean holds) {
        if (holds) {
            holders.add(user);
        } else {
            holders.remove(user);
        }
    }

    /** Counts a user's waiting application in or, with a sign of -1, out. */
    void count(UserAccount user, WaitKind kind, int sign) {
        Map<UserAccount, Integer> byUser = applications.computeIfAbsent(kind, unused -> new LinkedHashMap<>());
        Counts.add(byUser, user, sign);
        if (byUser.isEmpty()) {
            applications.remove(kind);
            waits.remove(kind);
        } else {
            waits.putIfAbsent(kind, Collections.unmodifiableSet(byUser.keySet()));
        }
        waiting -= Integer.signum(user.waitingApplications);
        user.waitingApplications += sign;
        waiting += Integer.signum(user.waitingApplications);
    }

    Set<UserAccount> holders() {
        return Collections.unmodifiableSet(holders);
    }

    Map<WaitKind, Set<UserAccount>> waits() {
        return Collections.unmodifiableMap(waits);
    }

    int waiting() {
        return waiting;
    }
}
