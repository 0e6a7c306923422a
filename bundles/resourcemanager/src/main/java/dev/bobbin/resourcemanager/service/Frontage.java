package dev.bobbin.resourcemanager.service;

import dev.bobbin.api.cluster.ApplicationId;
import dev.bobbin.api.cluster.ContainerId;
import dev.bobbin.api.queue.User;
import dev.bobbin.kernel.protocol.KernelException;
import java.io.IOException;
import java.io.InputStream;

/** What the web routes of a ResourceManager need of its Hadoop side. Calls may be slow: keep them off the kernel's thread. */
public interface Frontage {
    /**
     * Submits an application by the rules of the client protocol.
     *
     * @throws KernelException if it is refused
     */
    void submit(SubmissionForm form, User user);

    /** Shows a reader each aggregated log of an application. There may be none. */
    void readAggregatedLogs(ApplicationId application, String owner, LogVisitor reader) throws IOException;

    /** Is shown one log, and says whether it has seen enough. The stream ends with the log. */
    @FunctionalInterface
    interface LogVisitor {
        boolean visit(ContainerId container, String name, long size, InputStream content) throws IOException;
    }
}
