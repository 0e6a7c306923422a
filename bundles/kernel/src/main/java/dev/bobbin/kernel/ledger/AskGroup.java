package dev.bobbin.kernel.ledger;

import dev.bobbin.api.view.Refusal;
import java.util.NavigableSet;
import java.util.Set;
import java.util.TreeSet;
import org.jspecify.annotations.Nullable;

/** Asks of one lane that a limit refuses alike. At most one is in line, where it stands for those behind it. */
final class AskGroup {
    /** Which asks of the same kind a refusal holds for, from the fewest to the most. */
    enum Scope {
        ASK,
        USER,
        LEAF;

        /** For rules that limit by kind. */
        static Scope of(Refusal refusal) {
            return switch (refusal.reason()) {
                case QUEUE_MASTER_LIMIT, QUEUE_APPLICATION_LIMIT -> LEAF;
                case USER_LIMIT, USER_MASTER_LIMIT, USER_APPLICATION_LIMIT -> USER;
                default -> ASK;
            };
        }
    }

    /** What its asks have in common. The subject is the one ask, or the account of their user or their leaf. */
    record Key(Scope scope, Object subject, Lane lane, boolean isMaster, boolean hasStarted) {
        static Key of(Ask ask, Scope scope) {
            ApplicationAccount application = ask.application();
            Object subject = switch (scope) {
                case ASK -> ask;
                case USER -> application.user();
                case LEAF -> application.queue();
            };
            return new Key(scope, subject, ask.lane(), ask.isMaster(), application.hasStarted());
        }
    }

    final Key key;
    final NavigableSet<Ask> asks = new TreeSet<>(Ask.FIRST_IN_LINE);

    /** The first that is worth trying. Those ahead of it are refused, and all are if there is none. */
    @Nullable
    Ask next;

    Refusal refusal;

    /** The groups that wait for the same event, while any of its asks is refused. */
    @Nullable
    Set<AskGroup> waitsAmong;

    AskGroup(Key key, Refusal refusal) {
        this.key = key;
        this.refusal = refusal;
    }

    boolean refuses(Ask member) {
        return next == null || Ask.FIRST_IN_LINE.compare(member, next) < 0;
    }

    void waitAmong(@Nullable Set<AskGroup> others) {
        if (waitsAmong != null) {
            waitsAmong.remove(this);
        }
        waitsAmong = others;
        if (others != null) {
            others.add(this);
        }
    }
}
