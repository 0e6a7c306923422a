package dev.bobbin.resourcemanager.port;

import dev.bobbin.api.cluster.ApplicationId;
import dev.bobbin.api.cluster.ContainerId;
import dev.bobbin.api.queue.User;
import dev.bobbin.cluster.protocol.Submission;
import dev.bobbin.kernel.protocol.KernelException;
import java.io.IOException;
import java.io.InputStream;
import java.util.Optional;

/** What the web routes need done in formats that only Hadoop's library knows. Calls may be slow. Thread-safe. */
public interface HadoopFormats {
    /** Is shown one log, and says whether it has seen enough. The stream ends with the log. */
    @FunctionalInterface
    interface LogVisitor {
        boolean visit(ContainerId container, String name, long size, InputStream content) throws IOException;
    }

    /**
     * Makes the submission that the same application would be over RPC, with its launch context encoded.
     *
     * @throws KernelException if the form has a mistake
     */
    Submission read(SubmissionForm form, User owner);

    /** Empty under simple authentication. */
    Optional<TokenIssuer> issuer();

    /** Shows a visitor each aggregated log of an application. There may be none. */
    void readAggregatedLogs(ApplicationId application, String owner, LogVisitor visitor) throws IOException;
}
