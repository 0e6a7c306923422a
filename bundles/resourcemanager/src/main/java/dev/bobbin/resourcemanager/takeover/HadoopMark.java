package dev.bobbin.resourcemanager.takeover;

import dev.bobbin.api.resource.ResourceTypes;
import dev.bobbin.daemon.store.Codec;
import dev.bobbin.daemon.store.Store;
import dev.bobbin.resourcemanager.recovery.Epochs;
import java.io.IOException;
import java.util.Map;
import java.util.Optional;

/**
 * A store's entry on how it stands to Hadoop's.
 *
 * @param stamp what Hadoop's state store had when it was last read or written; empty if there was none
 * @param hadoopUntil Hadoop's stores have the cluster's state for as long as this store's last epoch is no later. So it is the beginning of
 *     a term that makes an import final, and one that is cut short, or followed by a failed start, is simply made again
 */
record HadoopMark(String stamp, long hadoopUntil) {
    /** For a store that could not be read when the operator chose to do without it. */
    static final String ANY_STAMP = "*";

    private static final long NEVER = Epochs.NONE - 1;
    private static final String KEY = "hadoop";
    private static final Codec CODEC = new Codec(() -> ResourceTypes.DEFAULT);

    /** For a store that has the state itself. */
    static HadoopMark seen(String stamp) {
        return new HadoopMark(stamp, NEVER);
    }

    static Optional<HadoopMark> of(Store store) throws IOException {
        Optional<byte[]> entry = store.get(KEY);
        return entry.isPresent() ? Optional.of(CODEC.decode(entry.get(), HadoopMark.class)) : Optional.empty();
    }

    void writeTo(Store store) throws IOException {
        store.commit(Map.of(KEY, Optional.of(CODEC.encode(this))));
    }
}
