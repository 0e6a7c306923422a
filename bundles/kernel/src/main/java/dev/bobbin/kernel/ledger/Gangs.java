package dev.bobbin.kernel.ledger;

import dev.bobbin.api.scheduler.Proposal;
import dev.bobbin.kernel.protocol.AskRow;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** The waiting gangs of a partition. At most one of them holds room, so no two can each keep what the other needs. */
public final class Gangs {
    /** A gang without a name is told apart by its ask. */
    private record Key(Application owner, Object name) {}

    /** The gang for which room is kept, on nodes and within limits, and where. */
    public static final class Hold {
        public final Gang gang;
        public final List<Proposal.Placement> placements;

        /** The version of the partition's node table at which they were last tried. */
        public long triedAt = -1;

        public Hold(Gang gang, List<Proposal.Placement> placements) {
            this.gang = gang;
            this.placements = placements;
        }
    }

    private final Map<Key, Gang> waiting = new LinkedHashMap<>();
    private @Nullable Hold hold;

    private static Optional<Key> keyOf(Ask ask) {
        return ask.isRequest()
                ? Gang.tagAmong(ask.tags()).map(tag -> new Key(ask.owner(), tag.equals(AskRow.GANG) ? ask : tag))
                : Optional.empty();
    }

    void enter(Ask ask) {
        keyOf(ask).ifPresent(key -> {
            Gang gang = waiting.computeIfAbsent(key, unused -> new Gang(ask.application()));
            gang.members.add(ask);
            ask.gang = gang;
        });
    }

    void leave(Ask ask) {
        Gang gang = ask.gang;
        ask.gang = null;
        if (gang != null && gang.members.remove(ask) && gang.members.isEmpty()) {
            keyOf(ask).ifPresent(waiting::remove);
            if (gang == holder()) {
                hold = null;
                ask.partition().retryAll();
            }
        }
    }

    /** Oldest first. */
    public List<Gang> all() {
        return List.copyOf(waiting.values());
    }

    public @Nullable Gang holder() {
        return hold == null ? null : hold.gang;
    }

    public @Nullable Hold hold() {
        return hold;
    }

    public void hold(@Nullable Hold next) {
        hold = next;
    }
}
