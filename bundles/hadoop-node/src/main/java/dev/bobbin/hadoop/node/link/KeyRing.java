package dev.bobbin.hadoop.node.link;

import dev.bobbin.daemon.store.Journal;
import dev.bobbin.hadoop.wire.KeyScheme;
import dev.bobbin.hadoop.wire.SigningKey;
import dev.bobbin.hadoop.wire.StoredKey;
import java.io.IOException;
import java.util.Arrays;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;

/** The newest two keys of one kind, kept through a restart. The ResourceManager sends a key well before it signs with it. Thread-safe. */
final class KeyRing {
    private final Journal journal;
    private final String entry;
    private volatile List<SigningKey> newestFirst;

    KeyRing(KeyScheme scheme, Journal journal, String entry) throws IOException {
        this.journal = journal;
        this.entry = entry;
        newestFirst = journal.read(entry, StoredKey[].class).values().stream()
                .flatMap(Arrays::stream)
                .map(scheme::key)
                .toList();
    }

    synchronized void add(SigningKey key) {
        newestFirst = Stream.concat(Stream.of(key), newestFirst.stream().filter(other -> other.id() != key.id()))
                .limit(2)
                .toList();
        journal.put(entry, newestFirst.stream().map(SigningKey::stored).toList());
    }

    Optional<SigningKey> newest() {
        return newestFirst.stream().findFirst();
    }

    Optional<SigningKey> find(int id) {
        return newestFirst.stream().filter(key -> key.id() == id).findFirst();
    }
}
