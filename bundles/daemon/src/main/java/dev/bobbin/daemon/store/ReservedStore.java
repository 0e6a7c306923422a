package dev.bobbin.daemon.store;

import java.io.IOException;
import java.nio.channels.FileChannel;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.util.Map;
import java.util.Optional;
import java.util.SortedMap;
import java.util.concurrent.ThreadLocalRandom;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * A local store with a file that holds room for it. When the disk is full, commits are given that room bit by bit, all but the
 * last quarter, which is for the next start. The file grows back once the disk has room.
 */
public final class ReservedStore implements Store {
    private static final Logger LOG = LoggerFactory.getLogger(ReservedStore.class);
    private static final long MOST_BYTES = 16 << 20;
    private static final long STEP_BYTES = 256 << 10;

    private final Store store;
    private final Path reserve;
    private final long fullSize;
    private volatile boolean isShort = true;

    private ReservedStore(Store store, Path reserve, long fullSize) {
        this.store = store;
        this.reserve = reserve;
        this.fullSize = fullSize;
    }

    /** As {@link LocalStores#open}. */
    public static Store open(LocalStores stores, Path directory) throws IOException {
        Path reserve = Files.createDirectories(directory).resolve("reserve");
        long fullSize = Math.min(MOST_BYTES, directory.toFile().getTotalSpace() / 4);
        if (directory.toFile().getUsableSpace() < fullSize / 4) {
            release(reserve, fullSize / 4, 0);
        }
        ReservedStore opened = new ReservedStore(stores.open(directory), reserve, fullSize);
        opened.shortage().ifPresent(LOG::error);
        return opened;
    }

    /** Returns whether there was anything to give above the floor. */
    private static boolean release(Path reserve, long bytes, long floor) throws IOException {
        long size = reserve.toFile().length();
        if (size > floor) {
            try (FileChannel file = FileChannel.open(reserve, StandardOpenOption.WRITE)) {
                file.truncate(Math.max(floor, size - bytes)).force(true);
            }
        }
        return size > floor;
    }

    @Override
    public synchronized void commit(Map<String, Optional<byte[]>> changes) throws IOException {
        shortage();
        while (true) {
            try {
                store.commit(changes);
                return;
            } catch (IOException e) {
                if (room() >= fullSize || !release(reserve, STEP_BYTES, fullSize / 4)) {
                    throw e;
                }
                if (!isShort) {
                    isShort = true;
                    LOG.error(shortageMessage());
                }
            }
        }
    }

    @Override
    public Optional<String> shortage() {
        return isShort && !refill() ? Optional.of(shortageMessage()) : Optional.empty();
    }

    private String shortageMessage() {
        return "The store " + place() + " lives on its reserve: its disk is full.";
    }

    private synchronized boolean refill() {
        long missing = fullSize - reserve.toFile().length();
        if (missing <= 0) {
            isShort = false;
        } else if (room() >= missing + fullSize / 4) {
            // A file system that compresses would give zeros no room.
            byte[] noise = new byte[(int) missing];
            ThreadLocalRandom.current().nextBytes(noise);
            try {
                Files.write(reserve, noise, StandardOpenOption.CREATE, StandardOpenOption.APPEND);
                isShort = false;
            } catch (IOException e) {
                LOG.debug("{} stays short: {}", reserve, e.toString());
            }
        }
        return !isShort;
    }

    private long room() {
        return reserve.resolveSibling("").toFile().getUsableSpace();
    }

    @Override
    public SortedMap<String, byte[]> read(String prefix) throws IOException {
        return store.read(prefix);
    }

    @Override
    public String place() {
        return store.place();
    }

    @Override
    public void close() {
        store.close();
    }
}
