package dev.bobbin.resourcemanager.port;

import dev.bobbin.api.queue.User;
import dev.bobbin.cluster.protocol.Labelling;
import dev.bobbin.config.Configuration;
import dev.bobbin.resourcemanager.policy.StoredQueues;
import dev.bobbin.resourcemanager.recovery.StoredApplications;
import java.io.IOException;
import java.util.Optional;
import java.util.function.Consumer;
import java.util.function.Function;

/**
 * The stores that Hadoop's own ResourceManager would use under a configuration: that of its state, and those of labels, attributes
 * and queues. Calls may be slow. Every {@link IOException} is worded for the operator.
 */
public interface HadoopStores {
    /** What the stores hold. A part is empty where there is no store for it. */
    record Content(
            Optional<StoredApplications> applications, Optional<Labelling> labelling, Optional<StoredQueues> queues) {
        public boolean isEmpty() {
            return applications.isEmpty() && labelling.isEmpty() && queues.isEmpty();
        }
    }

    /** A store was reached, and cannot be understood. */
    final class BadStoreException extends IOException {
        private static final long serialVersionUID = 1;

        public BadStoreException(String message) {
            super(message);
        }
    }

    /** Whether the settings lead to any store. It answers at once. */
    boolean areNamed(Configuration configuration);

    /** Whether Hadoop would keep applications across a restart. It answers at once. */
    boolean keepApplications(Configuration configuration);

    /** Whether Hadoop would have labels. It answers at once. */
    boolean keepLabels(Configuration configuration);

    /** A text that changes whenever Hadoop starts on its state store. Empty if there is none, or it is between {@link #write} and {@link #release}. */
    Optional<String> stamp(Configuration configuration) throws IOException;

    /** Whether one of Hadoop's ResourceManagers has won their election, and so is active or about to be. */
    boolean hasLeader(Configuration configuration) throws IOException;

    /**
     * Reads all of them, and changes nothing.
     *
     * @param users gives the owner of a live application its groups
     * @param notes hears a line on each store that is found, and on a state store that is not
     */
    Content read(Configuration configuration, Function<String, User> users, Consumer<String> notes) throws IOException;

    /**
     * Replaces what they hold. From its first change on, Hadoop refuses to start on them until {@link #release}.
     *
     * @param notes hears a line on each store that is written
     * @return the {@link #stamp} that they will have
     */
    Optional<String> write(Configuration configuration, Content content, Consumer<String> notes) throws IOException;

    void release(Configuration configuration) throws IOException;
}
