package dev.bobbin.kernel.ledger;

import dev.bobbin.kernel.protocol.AskRow;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/** The waiting gangs of a partition. */
public final class Gangs {
    /** A gang without a name is told apart by its ask. */
    private record Key(Application owner, Object name) {}

    private final Map<Key, Gang> waiting = new LinkedHashMap<>();
    private int members;

    private static Optional<Key> keyOf(Ask ask) {
        return ask.isRequest()
                ? Gang.tagAmong(ask.tags()).map(tag -> new Key(ask.owner(), tag.equals(AskRow.GANG) ? ask : tag))
                : Optional.empty();
    }

    void enter(Ask ask) {
        keyOf(ask).ifPresent(key -> {
            Gang gang = waiting.computeIfAbsent(key, unused -> new Gang(ask.application()));
            gang.members.add(ask);
            members++;
            ask.gang = gang;
        });
    }

    void leave(Ask ask) {
        Gang gang = ask.gang;
        ask.gang = null;
        if (gang == null || !gang.members.remove(ask)) {
            return;
        }
        members--;
        Partition partition = ask.partition();
        if (!gang.members.isEmpty()) {
            // What is left of it may fit.
            partition.line().retry(gang.members.iterator().next());
            return;
        }
        keyOf(ask).ifPresent(waiting::remove);
        if (gang == partition.holdingGang()) {
            partition.endHold();
        }
    }

    /** How many asks they have in all. */
    public int members() {
        return members;
    }

    /** Oldest first. */
    public List<Gang> all() {
        return List.copyOf(waiting.values());
    }
}
