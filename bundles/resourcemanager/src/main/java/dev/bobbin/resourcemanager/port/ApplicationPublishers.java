package dev.bobbin.resourcemanager.port;

import dev.bobbin.api.queue.AccessList;
import dev.bobbin.cluster.report.ApplicationReport;
import dev.bobbin.config.Configuration;
import dev.bobbin.daemon.security.Identities;
import dev.bobbin.kernel.protocol.Completion;
import dev.bobbin.kernel.protocol.Grant;
import java.util.Optional;

/** The service that tells a server outside the cluster what applications do. */
public interface ApplicationPublishers {
    /** One for a term, or none if the configuration names no server. It connects to nothing yet. */
    Optional<Publisher> open(Configuration configuration, Identities identities);

    /** Reads the settings that {@link #open} does. */
    default void check(Configuration configuration) {}

    /** It is called on the kernel's thread, and must return at once. Each report is the application just after the event. */
    interface Publisher extends AutoCloseable {
        /** Also for an attempt that goes on from an earlier term. */
        void attemptStarted(ApplicationReport application, AccessList viewers);

        void masterRegistered(ApplicationReport application);

        void attemptEnded(ApplicationReport application);

        void applicationEnded(ApplicationReport application);

        void containerGranted(Grant container);

        void containerEnded(Grant container, Completion completion);

        @Override
        void close();
    }
}
