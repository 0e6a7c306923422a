package dev.bobbin.resourcemanager.recovery;

import dev.bobbin.api.resource.ResourceTypes;
import dev.bobbin.daemon.store.Codec;
import dev.bobbin.daemon.store.Store;
import dev.bobbin.daemon.store.StoreView;
import java.io.IOException;
import java.util.Map;
import java.util.Optional;

/**
 * A store's entry on whether it has the cluster's state. A move marks its target as arriving, copies, marks its source as left, and
 * then its target as held. The third step decides, so wherever a move is interrupted, just one of the two is in force.
 *
 * @param move ties together the two ends of a move
 * @param by the ResourceManager that wrote this, for messages
 */
record TransferMark(State state, String move, String by) {
    static final String KEY = "custody";
    private static final Codec CODEC = new Codec(() -> ResourceTypes.DEFAULT);

    enum State {
        /** Never used. It has no such entry. */
        EMPTY,
        /** Used under format 1, which has no such entry either. */
        UNMARKED,
        HELD,
        ARRIVING,
        LEFT
    }

    static TransferMark of(StoreView store) throws IOException {
        Optional<byte[]> entry = store.get(KEY);
        return entry.isPresent()
                ? CODEC.decode(entry.get(), TransferMark.class)
                : new TransferMark(
                        store.get(ApplicationStore.EPOCH).isPresent() ? State.UNMARKED : State.EMPTY, "", "");
    }

    boolean is(State other) {
        return state == other;
    }

    boolean isInForceBeside(TransferMark other) {
        return is(State.HELD)
                || is(State.UNMARKED)
                || (is(State.ARRIVING) && other.is(State.LEFT) && isOfSameMove(other));
    }

    boolean isOfSameMove(TransferMark other) {
        return move.equals(other.move);
    }

    void writeTo(Store store) throws IOException {
        store.commit(Map.of(KEY, Optional.of(CODEC.encode(this))));
    }
}
