package dev.bobbin.kernel.ledger;

import dev.bobbin.api.view.Refusal;
import dev.bobbin.kernel.ledger.AskGroup.Scope;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * The asks of a partition that limits keep out of the {@link Line}, in groups that are refused alike.
 *
 * <p>When a limit may have eased, a group's asks come back one by one, each as the last one leaves. The first refusal stands for
 * all that would have been tried straight after it. A group has one refusal, its latest, and waits for what may lift that.
 */
final class LimitedAsks {
    private final Map<AskGroup.Key, AskGroup> groups = new LinkedHashMap<>();

    /** The groups that a limit on running applications has refused. The others wait in their {@link QueueLine}. */
    final Set<AskGroup> unstarted = new LinkedHashSet<>();

    /** The groups that have been refused since the last {@link #reached}, each with the first ask that it had left to try. */
    private final Map<AskGroup, Ask> interrupted = new LinkedHashMap<>();

    private final Line line;

    LimitedAsks(Line line) {
        this.line = line;
    }

    /** See {@link Line#awaitLimit}. */
    boolean refuse(Ask ask, Refusal refusal, boolean isByKind) {
        QueueLine leaf = ask.application().queue().line;
        boolean wasInLine = ask.ownRefusal() == null;
        // A user's limit can rise with the others' usage. Waiting for the next refusal keeps that cheap to notice.
        boolean mayHaveEased = wasInLine && leaf.hasGrown;
        if (mayHaveEased) {
            eased(leaf);
        }
        refuse(ask, refusal, isByKind && !mayHaveEased ? Scope.of(refusal) : Scope.ASK);
        return wasInLine;
    }

    private void refuse(Ask ask, Refusal refusal, Scope scope) {
        AskGroup group = ask.group;
        if (group == null || group.key.scope().compareTo(scope) > 0) {
            line.retry(ask);
            Line.stepOut(ask);
            group = groups.computeIfAbsent(AskGroup.Key.of(ask, scope), key -> new AskGroup(key, refusal));
            group.asks.add(ask);
            ask.group = group;
            ask.application().limitedAsks++;
        }
        if (group.next != null) {
            interrupted.put(group, group.next);
            putInLine(group, null);
        }
        group.refusal = refusal;
        group.waitAmong(waitingFor(refusal, ask));
    }

    private Set<AskGroup> waitingFor(Refusal refusal, Ask ask) {
        QueueLine leaf = ask.application().queue().line;
        return switch (refusal.reason()) {
            case QUEUE_APPLICATION_LIMIT, USER_APPLICATION_LIMIT -> unstarted;
            default -> ask.isMaster() ? leaf.limitedMasters : leaf.limited;
        };
    }

    private void putInLine(AskGroup group, @Nullable Ask next) {
        if (group.next != null) {
            Line.stepOut(group.next);
        }
        group.next = next;
        if (next != null) {
            line.queueUp(next);
        }
    }

    /** Notes that an ask has had its turn, and met no limit. The asks behind it get theirs, since things may be different by then. */
    void reached(Ask other) {
        if (interrupted.isEmpty()) {
            return;
        }
        interrupted.forEach((group, untried) -> {
            if (group.asks.first().application().queue() == other.application().queue()) {
                boolean isBehind = Ask.FIRST_IN_LINE.compare(untried, other) > 0;
                putInLine(group, isBehind ? group.asks.ceiling(untried) : group.asks.higher(other));
            }
        });
        interrupted.clear();
    }

    /** Notes that the line has been gone through. */
    void reachedEnd() {
        interrupted.clear();
    }

    /** Takes an ask out of its group, and puts it in line by itself. */
    void retry(Ask ask) {
        AskGroup group = Objects.requireNonNull(ask.group);
        if (group.next == ask) {
            putInLine(group, group.asks.higher(ask));
        }
        group.asks.remove(ask);
        ask.group = null;
        ask.application().limitedAsks--;
        line.queueUp(ask);
        if (group.asks.isEmpty()) {
            groups.remove(group.key);
            interrupted.remove(group);
        }
        if (group.asks.isEmpty() || group.next == group.asks.first()) {
            group.waitAmong(null);
        }
    }

    /** Has every ask of some groups tried again. */
    void retry(Set<AskGroup> waiting) {
        while (!waiting.isEmpty()) {
            AskGroup group = waiting.iterator().next();
            group.waitAmong(null);
            interrupted.remove(group);
            if (group.asks.size() == 1) {
                retry(group.asks.first());
            } else {
                putInLine(group, group.asks.first());
            }
        }
    }

    void eased(QueueLine leaf) {
        leaf.hasGrown = false;
        retry(leaf.limited);
    }

    /** Puts every ask in line by itself. */
    void dissolve() {
        List.copyOf(groups.values())
                .forEach(group -> List.copyOf(group.asks.descendingSet()).forEach(this::retry));
    }

    /** Parts the asks of an application that has started from those of the others, which have not. */
    void separate(ApplicationAccount application) {
        for (Ask ask : groupedAsks(application)) {
            Refusal refusal = ask.ownRefusal();
            retry(ask);
            if (refusal != null) {
                refuse(ask, refusal, Scope.ASK);
            }
        }
    }

    /** Takes an application's asks out of their groups' order before its rank changes, and returns those to {@link #sortIn} after. */
    List<Ask> unsort(ApplicationAccount application) {
        for (Ask ask : groupedAsks(application)) {
            if (ask.ownRefusal() == null) {
                retry(ask);
            }
        }
        List<Ask> refused = groupedAsks(application);
        refused.forEach(ask -> Objects.requireNonNull(ask.group).asks.remove(ask));
        return refused;
    }

    static void sortIn(Ask ask) {
        Objects.requireNonNull(ask.group).asks.add(ask);
    }

    private static List<Ask> groupedAsks(ApplicationAccount application) {
        if (application.limitedAsks == 0) {
            return List.of();
        }
        List<Ask> asks = new ArrayList<>(application.asks());
        asks.removeIf(ask -> ask.group == null);
        return asks;
    }
}
