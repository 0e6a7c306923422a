package dev.bobbin.node.port;

import java.io.IOException;
import java.net.URI;

/**
 * A file or directory that a container needs on its node.
 *
 * @param timestamp the modification time that the source must have, in epoch milliseconds
 * @param pattern which entries {@link Type#PATTERN} unpacks; empty for all
 */
public record LocalResource(URI source, long timestamp, Type type, Visibility visibility, String pattern) {
    /** What is done with the copy. */
    public enum Type {
        FILE,
        ARCHIVE,
        PATTERN
    }

    /** Who shares the copy: everyone, one user's applications, or one application's containers. */
    public enum Visibility {
        PUBLIC,
        PRIVATE,
        APPLICATION
    }

    /** Takes the modification time that the source has now. */
    public void requireUnchanged(long modified) throws IOException {
        if (modified != timestamp) {
            throw new IOException("it changed on its file system after the application named it: its timestamp is "
                    + modified + ", and the request's is " + timestamp);
        }
    }
}
