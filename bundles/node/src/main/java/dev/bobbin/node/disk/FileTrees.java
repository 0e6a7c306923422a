package dev.bobbin.node.disk;

import static java.nio.file.LinkOption.NOFOLLOW_LINKS;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.AccessDeniedException;
import java.nio.file.FileAlreadyExistsException;
import java.nio.file.Files;
import java.nio.file.NoSuchFileException;
import java.nio.file.NotDirectoryException;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFilePermissions;
import java.util.List;
import java.util.Objects;
import java.util.stream.Stream;

/** Operations on directories whose content is a user's. None of them is led elsewhere by a symbolic link inside. */
public final class FileTrees {
    private FileTrees() {}

    /** Creates a directory and its parents. The permissions, such as {@code rwx--x---}, are for the last alone. */
    public static Path create(Path directory, String permissions) throws IOException {
        Files.createDirectories(directory);
        return permit(directory, permissions);
    }

    /** Creates each directory on a relative path, all with the same permissions. */
    public static Path createEach(Path root, Path relative, String permissions) throws IOException {
        Path directory = root;
        for (Path name : relative) {
            directory = create(directory.resolve(name), permissions);
        }
        return directory;
    }

    public static Path permit(Path path, String permissions) throws IOException {
        return Files.setPosixFilePermissions(path, PosixFilePermissions.fromString(permissions));
    }

    /**
     * Finds the place for a relative path that a user chose, and creates the directories above it.
     *
     * @param name what messages call the path
     * @return a path that has no link on the way
     * @throws IOException if it leads out of the root, or through anything but the root's directories and links to those
     */
    public static Path placeInside(Path root, Path path, String name) throws IOException {
        Path relative = path.normalize();
        if (relative.isAbsolute() || relative.startsWith("..")) {
            throw new IOException("'" + name + "' leads outside its folder");
        }
        Path parent = root;
        for (int depth = 0; depth < relative.getNameCount() - 1; depth++) {
            Path step = parent.resolve(relative.getName(depth));
            if (!Files.exists(step, NOFOLLOW_LINKS)) {
                Files.createDirectory(step);
            }
            parent = Files.isSymbolicLink(step) && Files.exists(step) ? step.toRealPath() : step;
            if (!parent.startsWith(root) || !Files.isDirectory(parent, NOFOLLOW_LINKS)) {
                throw new IOException("'" + name + "' leads through '" + root.relativize(step)
                        + "', which is neither a directory of its folder nor a link to one");
            }
        }
        return parent.resolve(relative.getName(relative.getNameCount() - 1));
    }

    /** A directory's entries in the order of their names; none if there is no such directory. */
    public static List<Path> list(Path directory) throws IOException {
        try (Stream<Path> entries = Files.list(directory)) {
            return entries.sorted().toList();
        } catch (NoSuchFileException | NotDirectoryException e) {
            return List.of();
        } catch (UncheckedIOException e) {
            throw e.getCause();
        }
    }

    /** Deletes whatever is at a path, also where a container has taken away its own permissions. */
    public static void delete(Path path) throws IOException {
        if (Files.isDirectory(path, NOFOLLOW_LINKS)) {
            if (!(Files.isReadable(path) && Files.isWritable(path) && Files.isExecutable(path))) {
                permit(path, "rwx------");
            }
            for (Path entry : list(path)) {
                delete(entry);
            }
        }
        Files.deleteIfExists(path);
    }

    /** Words a failure for people. The JDK's commonest ones have a bare path for a message. */
    public static String explain(Throwable failure) {
        if (failure instanceof NoSuchFileException) {
            return failure.getMessage() + " does not exist";
        }
        if (failure instanceof AccessDeniedException) {
            return "permission denied on " + failure.getMessage();
        }
        if (failure instanceof FileAlreadyExistsException) {
            return failure.getMessage() + " is in the way";
        }
        return Objects.requireNonNullElse(failure.getMessage(), failure.toString());
    }
}
