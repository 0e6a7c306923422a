package dev.bobbin.resourcemanager.recovery;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.bobbin.daemon.store.Store;
import dev.bobbin.daemon.store.StoreView;
import java.io.IOException;
import java.util.Map;
import java.util.Optional;

/** A store's epoch, outside the terms that count it up. */
public final class Epochs {
    /** The last epoch of a store on which no term has begun. */
    public static final long NONE = -1;

    /** A store that an operator chose may have missed some epochs, whose container ids must not come again. */
    private static final long SKIPPED = 1000;

    private Epochs() {}

    public static long last(StoreView store) throws IOException {
        Optional<byte[]> entry = store.get(ApplicationStore.EPOCH);
        try {
            return entry.map(text -> Long.parseLong(new String(text, UTF_8))).orElse(NONE);
        } catch (NumberFormatException e) {
            throw new IOException("The store's epoch is damaged.", e);
        }
    }

    public static void setLast(Store store, long epoch) throws IOException {
        store.commit(
                Map.of(ApplicationStore.EPOCH, Optional.of(Long.toString(epoch).getBytes(UTF_8))));
    }

    /** Goes past those that another store may have begun. */
    public static void skip(Store store) throws IOException {
        long last = last(store);
        if (last != NONE) {
            setLast(store, last + SKIPPED);
        }
    }
}
