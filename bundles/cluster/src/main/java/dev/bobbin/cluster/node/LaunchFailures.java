package dev.bobbin.cluster.node;

import dev.bobbin.api.cluster.ApplicationId;
import dev.bobbin.kernel.ledger.Avoidance;
import java.time.Instant;
import java.time.temporal.ChronoUnit;
import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.TreeSet;
import java.util.stream.Collectors;

/** The applications whose launches have failed on one node since the last that worked, and who should avoid it for that. */
final class LaunchFailures {
    /** For so many applications, a node is avoided. */
    private static final int APPLICATIONS = 3;

    /** Everybody avoids it only if so many are not of the user who has most, so that no one user decides for the others. */
    private static final int OF_OTHER_USERS = 2;

    private static final int REMEMBERED = 32;

    private final Map<ApplicationId, String> users = new LinkedHashMap<>(0);
    private long since;
    private long until;

    void add(ApplicationId application, String user, long now, long forgottenAt) {
        since = users.isEmpty() ? now : since;
        until = forgottenAt;
        users.put(application, user);
        if (users.size() > REMEMBERED) {
            users.remove(users.keySet().iterator().next());
        }
    }

    void remove(ApplicationId application) {
        users.remove(application);
    }

    void clear() {
        users.clear();
    }

    /** Whether there are any, and the first came no later than a time. */
    boolean beganBy(long time) {
        return !users.isEmpty() && since <= time;
    }

    Avoidance avoidance() {
        if (users.size() < APPLICATIONS) {
            return Avoidance.NONE;
        }
        Map<String, Long> byUser =
                users.values().stream().collect(Collectors.groupingBy(user -> user, Collectors.counting()));
        boolean byAll = users.size() - Collections.max(byUser.values()) >= OF_OTHER_USERS;
        byUser.values().removeIf(count -> byAll || count < APPLICATIONS);
        return new Avoidance(byAll, byUser.keySet());
    }

    /** A sentence for the node's health report; nothing if it is not avoided. */
    String describe() {
        Avoidance avoidance = avoidance();
        if (avoidance.equals(Avoidance.NONE)) {
            return "";
        }
        String who = avoidance.byAll()
                ? ""
                : " by the masters of " + String.join(", ", new TreeSet<>(avoidance.byMastersOf()));
        ApplicationId latest =
                users.keySet().stream().reduce((earlier, later) -> later).orElseThrow();
        return "Avoided" + who + " until " + Instant.ofEpochMilli(until).truncatedTo(ChronoUnit.SECONDS)
                + ": launches of " + users.size() + " applications failed here, such as " + latest;
    }
}
