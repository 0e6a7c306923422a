package dev.bobbin.resourcemanager.master;

import dev.bobbin.cluster.protocol.Submission;
import dev.bobbin.kernel.protocol.Grant;
import java.io.IOException;
import java.util.Optional;

/** Calls the node of a master's container. Each call blocks, and an {@link IOException} means that a repeat may succeed. */
public interface MasterContainers {
    /**
     * Asks the node to start a master.
     *
     * @param submittedAt epoch milliseconds
     * @return the node's reason, if it refuses
     */
    Optional<String> start(Grant master, Submission submission, long submittedAt) throws IOException;

    void stop(Grant master, String user) throws IOException;
}
