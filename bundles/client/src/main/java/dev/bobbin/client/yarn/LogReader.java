package dev.bobbin.client.yarn;

import dev.bobbin.api.cluster.ContainerId;
import java.io.IOException;
import java.io.InputStream;

/** Takes log files, one at a time. */
@FunctionalInterface
public interface LogReader {
    /** The content need not be read, and is valid only during the call. */
    void read(ContainerId container, String file, long size, InputStream content) throws IOException;
}
