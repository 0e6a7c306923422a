package dev.bobbin.node.port;

import java.io.IOException;
import java.nio.file.Path;

/** The file systems that containers' files come from. Thread-safe. */
public interface RemoteFiles {
    /**
     * Copies a file, or a directory with all that it holds, to a path that does not exist yet.
     *
     * @throws IOException also if the source has another timestamp, or is declared public and is not
     */
    void fetch(LocalResource resource, Submitter submitter, Path destination) throws IOException;

    /** Whether a scheme's files are kept on other machines, so that the node's own rights open none of them. */
    default boolean isRemote(String scheme) {
        return false;
    }
}
