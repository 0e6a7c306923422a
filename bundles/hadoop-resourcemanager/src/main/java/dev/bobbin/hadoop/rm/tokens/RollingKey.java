package dev.bobbin.hadoop.rm.tokens;

import dev.bobbin.hadoop.wire.KeyScheme;
import dev.bobbin.hadoop.wire.SigningKey;
import dev.bobbin.hadoop.wire.StoredKey;
import java.io.IOException;
import java.security.SecureRandom;
import java.time.Duration;
import java.time.InstantSource;
import java.util.Optional;
import java.util.stream.Stream;

/**
 * A master key that is replaced at intervals. Its successor is announced some time before it takes over, so that all who
 * need it have it by then. It rolls when it is looked at, and so needs no timer. Thread-safe.
 */
public final class RollingKey {
    private static final long RETRY_MILLIS = 10_000;

    private final KeyScheme scheme;
    private final InstantSource clock;
    private final long intervalMillis;
    private final long noticeMillis;
    private final Saver saver;
    private volatile Phase phase;

    /** The keys in force until a time. They are one and the same unless a successor has been announced. */
    private record Phase(SigningKey active, SigningKey newest, long until) {}

    /** A phase as a store holds it. */
    record Stored(StoredKey active, StoredKey newest, long until) {}

    /** Returns when it has stored a phase, which nobody sees before. */
    @FunctionalInterface
    interface Saver {
        void save(Stored phase) throws IOException;
    }

    RollingKey(
            KeyScheme scheme,
            InstantSource clock,
            Duration interval,
            Duration notice,
            Optional<Stored> stored,
            Saver saver)
            throws IOException {
        this.saver = saver;
        this.scheme = scheme;
        this.clock = clock;
        this.intervalMillis = interval.toMillis();
        this.noticeMillis = notice.toMillis();
        phase = stored.isEmpty() ? first() : restored(stored.get());
    }

    private Phase restored(Stored last) {
        return new Phase(scheme.key(last.active()), scheme.key(last.newest()), last.until());
    }

    private Phase first() throws IOException {
        // A node that has known another store must not take the new keys for those that it has.
        SigningKey key = scheme.generate(new SecureRandom().nextInt());
        return saved(new Phase(key, key, clock.millis() + intervalMillis));
    }

    private Phase saved(Phase next) throws IOException {
        saver.save(new Stored(next.active().stored(), next.newest().stored(), next.until()));
        return next;
    }

    /** The key that everyone knows. */
    public SigningKey active() {
        return phase().active();
    }

    /** The announced successor, or else the active key. */
    public SigningKey newest() {
        return phase().newest();
    }

    Optional<SigningKey> find(int id) {
        Phase now = phase();
        return Stream.of(now.active(), now.newest())
                .filter(key -> key.id() == id)
                .findFirst();
    }

    private Phase phase() {
        Phase known = phase;
        return clock.millis() < known.until() ? known : advance();
    }

    private synchronized Phase advance() {
        Phase next = phase;
        long now = clock.millis();
        if (now >= next.until() && next.active().id() != next.newest().id()) {
            next = new Phase(next.newest(), next.newest(), next.until() + intervalMillis - noticeMillis);
        }
        if (now >= next.until()) {
            // However late the announcement is, the notice is given in full.
            next = new Phase(next.active(), scheme.generate(next.active().id() + 1), now + noticeMillis);
        }
        if (!next.equals(phase)) {
            try {
                phase = saved(next);
            } catch (IOException e) {
                // A crash would void the tokens of a key that is not stored, so the old one serves a little longer.
                phase = new Phase(phase.active(), phase.newest(), now + RETRY_MILLIS);
            }
        }
        return phase;
    }
}
