package dev.bobbin.client.yarn;

import dev.bobbin.api.cluster.ContainerId;
import java.io.IOException;
import java.io.InputStream;
import org.osgi.annotation.versioning.ConsumerType;

/** Takes log files, one at a time. */
@ConsumerType
@FunctionalInterface
public interface LogReader {
    /** The content need not be read, and is valid only during the call. */
    void read(ContainerId container, String file, long size, InputStream content) throws IOException;
}
