package dev.bobbin.node.disk;

import static java.nio.file.LinkOption.NOFOLLOW_LINKS;

import java.io.IOException;
import java.nio.file.FileAlreadyExistsException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFilePermission;
import java.util.Objects;

/**
 * Makes a node's directories, and refuses those that another user has made first. In a folder such as {@code /tmp} anyone can
 * take a name, and could then swap what the node builds there, and runs, for files of their own.
 */
public final class OwnDirectories {
    private static final int MOST_LINKS = 40;

    /** A folder or a link on the way is another user's, in a place where anyone may have made it. */
    public static final class ForeignException extends IOException {
        private static final long serialVersionUID = 1;

        private ForeignException(Path entry, String owner) {
            super(entry + " belongs to " + owner + ", and anyone may have made it, since everyone can write to "
                    + entry.getParent() + ". Remove it, give it to the NodeManager's user, or name another directory");
        }
    }

    private OwnDirectories() {}

    /** Creates a directory and those above it, as far as they are missing. */
    public static Path create(Path directory) throws IOException {
        enter(directory.toAbsolutePath(), true, MOST_LINKS);
        return directory;
    }

    /** Throws what {@link #create} would for another user's folder, and makes nothing. */
    static void requireNotForeign(Path directory) throws ForeignException {
        try {
            enter(directory.toAbsolutePath(), false, MOST_LINKS);
        } catch (ForeignException e) {
            throw e;
        } catch (IOException missingOrUnusable) {
            // All that exists of the path has passed.
        }
    }

    /** Follows a path one name at a time, and returns where it really leads. */
    private static Path enter(Path path, boolean creates, int linksLeft) throws IOException {
        Path reached = Objects.requireNonNull(path.getRoot());
        for (Path name : path) {
            Path entry = reached.resolve(name);
            if (creates && !Files.exists(entry, NOFOLLOW_LINKS)) {
                make(entry);
            }
            requireOurs(entry, reached);
            if (!Files.isSymbolicLink(entry)) {
                reached = entry.normalize();
            } else if (linksLeft > 0) {
                reached = enter(reached.resolve(Files.readSymbolicLink(entry)), false, linksLeft - 1);
            } else {
                throw new IOException(entry + " leads through too many links");
            }
            if (!Files.isDirectory(reached)) {
                throw new FileAlreadyExistsException(reached.toString());
            }
        }
        return reached;
    }

    private static void make(Path directory) throws IOException {
        try {
            // Containers pass through it, whatever the node's umask.
            FileTrees.permit(Files.createDirectory(directory), "rwxr-xr-x");
        } catch (FileAlreadyExistsException madeMeanwhile) {
            // Its owner is checked like any other's.
        }
    }

    private static void requireOurs(Path entry, Path parent) throws IOException {
        Object owner = Files.getAttribute(entry, "unix:uid", NOFOLLOW_LINKS);
        if (Files.getPosixFilePermissions(parent).contains(PosixFilePermission.OTHERS_WRITE)
                && !owner.equals(0)
                && !owner.equals(Files.getAttribute(Path.of("/proc/self"), "unix:uid"))) {
            throw new ForeignException(
                    entry, Files.getOwner(entry, NOFOLLOW_LINKS).getName());
        }
    }
}
