package dev.bobbin.node.localise;

import static java.nio.file.LinkOption.NOFOLLOW_LINKS;
import static java.nio.file.StandardCopyOption.REPLACE_EXISTING;

import dev.bobbin.node.disk.FileTrees;
import dev.bobbin.node.port.LocalResource;
import dev.bobbin.node.port.LocalResource.Visibility;
import dev.bobbin.node.port.RemoteFiles;
import dev.bobbin.node.port.Submitter;
import dev.bobbin.node.user.RunAsUser;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.net.URI;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.BasicFileAttributes;
import java.util.Locale;
import java.util.Objects;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/**
 * A resource on the local disk, ready for use.
 *
 * @param path alone in its directory, under the name of its source
 */
record LocalCopy(Path path, long bytes) {
    /** Fetches a resource into a new directory, unpacks it as its type and suffix say, and makes it read-only. */
    static LocalCopy make(
            RemoteFiles files, LocalResource resource, Submitter submitter, RunAsUser runAs, Path directory)
            throws IOException {
        String name = nameOf(resource.source());
        Path fetched = directory.resolveSibling(directory.getFileName() + "_tmp");
        boolean shared = resource.visibility() == Visibility.PUBLIC;
        try {
            Path path = FileTrees.create(directory, "rwx------").resolve(name);
            files.fetch(
                    resource, submitter, FileTrees.create(fetched, "rwx------").resolve(name));
            unpack(resource, fetched.resolve(name), path);
            long bytes = seal(path, shared);
            if (!shared) {
                runAs.giveTree(path);
            }
            // The directory stays the node's, so that no link can take the place of the copy.
            FileTrees.permit(directory, shared || runAs.isSwitched() ? "rwx--x--x" : "rwx------");
            return new LocalCopy(path, bytes);
        } catch (IOException | RuntimeException | Error e) {
            FileTrees.delete(directory);
            throw e;
        } finally {
            FileTrees.delete(fetched);
        }
    }

    /** One that an earlier NodeManager made. */
    static LocalCopy found(Path path) {
        try (Stream<Path> tree = Files.walk(path)) {
            return new LocalCopy(
                    path, tree.mapToLong(file -> file.toFile().length()).sum());
        } catch (IOException | UncheckedIOException vanished) {
            return new LocalCopy(path, 0);
        }
    }

    Path directory() {
        return Objects.requireNonNull(path.getParent());
    }

    private static String nameOf(URI source) throws IOException {
        Path name = Path.of(source.getPath()).normalize().getFileName();
        if (name == null || name.toString().isEmpty() || name.toString().equals("..")) {
            throw new IOException("it names no file");
        }
        return name.toString();
    }

    private static void unpack(LocalResource resource, Path fetched, Path path) throws IOException {
        String name = path.getFileName().toString().toLowerCase(Locale.ROOT);
        if (resource.type() == LocalResource.Type.FILE || Files.isDirectory(fetched)) {
            Files.move(fetched, path);
        } else if (resource.type() == LocalResource.Type.PATTERN && name.endsWith(".jar")) {
            String pattern = resource.pattern().isEmpty() ? ".*" : resource.pattern();
            Archives.unzip(fetched, path, Pattern.compile(pattern).asMatchPredicate());
            // MapReduce puts job.jar/job.jar on its class path.
            Files.move(fetched, path.resolve(path.getFileName()), REPLACE_EXISTING);
        } else if (name.endsWith(".jar") || name.endsWith(".zip")) {
            Archives.unzip(fetched, path, entry -> true);
        } else if (name.endsWith(".tar") || name.endsWith(".tar.gz") || name.endsWith(".tgz")) {
            Archives.untar(fetched, path, !name.endsWith(".tar"));
        } else {
            Files.move(fetched, path);
        }
    }

    /** Sets the permissions of a tree, and returns its size. */
    private static long seal(Path path, boolean shared) throws IOException {
        BasicFileAttributes attributes = Files.readAttributes(path, BasicFileAttributes.class, NOFOLLOW_LINKS);
        if (attributes.isSymbolicLink()) {
            return 0;
        }
        String others = shared ? "r-xr-x" : "------";
        if (!attributes.isDirectory()) {
            FileTrees.permit(path, "r-x" + others);
            return attributes.size();
        }
        long bytes = 0;
        for (Path entry : FileTrees.list(FileTrees.permit(path, "rwx" + others))) {
            bytes += seal(entry, shared);
        }
        return bytes;
    }
}
