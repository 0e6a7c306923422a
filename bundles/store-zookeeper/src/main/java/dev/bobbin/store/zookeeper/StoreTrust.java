package dev.bobbin.store.zookeeper;

import dev.bobbin.daemon.store.SharedStoreFile;
import dev.bobbin.daemon.store.StateFolderMirror;
import dev.bobbin.daemon.store.StoreKind;
import dev.bobbin.daemon.store.StoreView;
import dev.bobbin.store.zookeeper.SealedLayout.Head;
import java.io.IOException;
import java.nio.file.Path;
import java.time.Instant;
import java.util.Optional;

/** Judges a store by what the state directory knows, since whoever can write znodes may have put back any that there ever were. Thread-safe. */
record StoreTrust(SharedStoreFile file, ZooKeeperSettings settings) {
    private Path keyFile() {
        return StoreKey.file(file.stateDirectory());
    }

    Optional<StoreKey> key() throws IOException {
        return StoreKey.read(keyFile());
    }

    /** For a store that is yet to be sealed. */
    StoreKey keyOrNew() throws IOException {
        return StoreKey.readOrCreate(keyFile());
    }

    /** For a store that is found sealed. From now on, none that is not is taken. */
    StoreKey keyOfSealed() throws IOException {
        file.noteWrite(1);
        file.save();
        return requiredKey();
    }

    StoreKey requiredKey() throws IOException {
        return key().orElseThrow(() -> new IOException(
                "The store " + settings + " is encrypted, and " + keyFile() + " is missing. " + copyAdvice()));
    }

    private String copyAdvice() {
        return "Copy the file " + keyFile().getFileName()
                + " from the bobbin.state-dir of the ResourceManager that was active last, with mode 600. No restart is needed.";
    }

    /** The head, unless the key does not open it or a later one has been seen. */
    Head headOf(SealedLayout layout) throws IOException {
        long seen = file.lastWrite();
        Head head = layout.head()
                .orElseThrow(() -> new IOException(keyFile() + " does not open the store " + settings
                        + ": it is another key, or the store has been tampered with. " + copyAdvice()));
        if (head.writtenAt() < seen) {
            throw new IOException("The store " + settings + " has gone back in time: it was last written at "
                    + Instant.ofEpochMilli(head.writtenAt()) + ", and this ResourceManager has seen a write at "
                    + Instant.ofEpochMilli(seen) + ". " + wayOut());
        }
        return head;
    }

    /** Anyone could have written a store of format 1. It is taken only by a ResourceManager that used it, and has seen no sealed one. */
    void requireOwn(StoreView unsealed) throws IOException {
        if (file.lastWrite() > 0) {
            throw new IOException("The store " + settings
                    + " was encrypted, and something has put one of format 1, which is not, in its place. " + wayOut());
        }
        if (file.choice().isEmpty() && !new StateFolderMirror(file.stateDirectory()).sharesTokenWith(unsealed)) {
            throw new IOException("The store " + settings
                    + " has format 1, which anyone could have written, and this ResourceManager has not used it. Let one that has"
                    + " become active first. If none is left, stop this one and run " + StoreKind.ZOOKEEPER.command()
                    + ".");
        }
    }

    private static String wayOut() {
        return "If you restored it yourself, stop this ResourceManager and run " + StoreKind.ZOOKEEPER.command() + ".";
    }
}
