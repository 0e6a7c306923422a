package dev.bobbin.kernel.policy;

import dev.bobbin.api.cluster.ApplicationId;
import dev.bobbin.api.resource.Resources;
import java.util.Optional;

/**
 * The service that a queue, a user or an application had attained by some time. The names of its components are part of the
 * stored format.
 *
 * @param second since the epoch
 */
public record ServiceRecord(Key key, long second, Resources attained, Resources decayed) {
    /** The records are kept in so many shards, each of which is stored and copied as one. That is part of the stored format too. */
    public static final int SHARDS = 60;

    /** Whose service it is. */
    public enum Subject {
        QUEUE,
        USER,
        APPLICATION
    }

    /**
     * Names an account in a way that outlasts its queue tree.
     *
     * @param queue a path; empty for an application, which may move
     * @param name a user's, or an application's id; empty for a queue
     */
    public record Key(Subject subject, String partition, String queue, String name) {
        public static Key ofQueue(String partition, String path) {
            return new Key(Subject.QUEUE, partition, path, "");
        }

        public static Key ofUser(String partition, String leaf, String user) {
            return new Key(Subject.USER, partition, leaf, user);
        }

        public static Key ofApplication(String partition, ApplicationId id) {
            return new Key(Subject.APPLICATION, partition, "", id.toString());
        }

        /** A user's leaf, or a queue's parent. */
        public Optional<Key> above() {
            int end = subject == Subject.USER ? queue.length() : queue.lastIndexOf('.');
            return end < 0 ? Optional.empty() : Optional.of(ofQueue(partition, queue.substring(0, end)));
        }

        /** The same in every run. */
        public int shard() {
            return Math.floorMod(31 * queue.hashCode() + name.hashCode(), SHARDS);
        }
    }
}
