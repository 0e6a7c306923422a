package dev.bobbin.node.port;

import java.io.IOException;
import java.nio.file.Path;
import java.util.Set;

/** The file systems that containers' files come from. Thread-safe. */
public interface RemoteFiles {
    /**
     * Copies a file, or a directory with all that it holds, to a path that does not exist yet.
     *
     * @throws IOException also if the source has another timestamp, or is declared public and is not
     */
    void fetch(LocalResource resource, Submitter submitter, Path destination) throws IOException;

    /** The same, but it refuses any file that a mount table or a link puts on a file system of another scheme than these. */
    default void fetchWithin(Set<String> schemes, LocalResource resource, Submitter submitter, Path destination)
            throws IOException {
        throw new IOException("the node cannot tell which file system has it");
    }
}
