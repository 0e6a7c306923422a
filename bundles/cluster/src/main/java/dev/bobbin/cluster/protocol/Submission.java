package dev.bobbin.cluster.protocol;

import dev.bobbin.api.cluster.ApplicationId;
import dev.bobbin.kernel.protocol.AskRow;
import java.time.Duration;
import java.util.List;
import java.util.Optional;
import java.util.OptionalInt;
import java.util.Set;

/**
 * An application as submitted.
 *
 * @param queue empty for the default
 * @param priority empty for its queue's default
 * @param master what to ask for the master's container; empty for an unmanaged master
 * @param partition the label for asks that have none
 * @param lifetime how long after submission it is killed
 * @param payload what the listener needs to launch the master; the kernel only keeps it
 * @param amendments what admission policies have told the submitter of their changes, a line for each
 */
public record Submission(
        ApplicationId id,
        Ownership ownership,
        String name,
        String type,
        String queue,
        OptionalInt priority,
        Set<String> tags,
        List<AskRow> master,
        Optional<String> partition,
        Retries retries,
        Optional<Duration> lifetime,
        Payload payload,
        Optional<String> amendments) {
    public Submission {
        tags = Set.copyOf(tags);
        master = List.copyOf(master);
    }

    /** One that no admission policy has amended. */
    public Submission(
            ApplicationId id,
            Ownership ownership,
            String name,
            String type,
            String queue,
            OptionalInt priority,
            Set<String> tags,
            List<AskRow> master,
            Optional<String> partition,
            Retries retries,
            Optional<Duration> lifetime,
            Payload payload) {
        this(
                id,
                ownership,
                name,
                type,
                queue,
                priority,
                tags,
                master,
                partition,
                retries,
                lifetime,
                payload,
                Optional.empty());
    }

    public String user() {
        return ownership.owner().name();
    }

    public boolean isUnmanaged() {
        return master.isEmpty();
    }

    /**
     * What happens when the master fails.
     *
     * @param maxAttempts zero or less for the cluster's default
     * @param failureWindow older failures are forgotten; empty to forget none
     * @param keepContainers whether running containers pass to the next attempt
     */
    public record Retries(int maxAttempts, Optional<Duration> failureWindow, boolean keepContainers) {
        public static final Retries DEFAULT = new Retries(0, Optional.empty(), false);
    }
}
