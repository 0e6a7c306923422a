package dev.bobbin.node.localise;

import static java.nio.file.LinkOption.NOFOLLOW_LINKS;

import dev.bobbin.api.device.Tool;
import dev.bobbin.node.disk.FileTrees;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.DirectoryNotEmptyException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.FileTime;
import java.time.Duration;
import java.util.UUID;

/**
 * A new folder that takes an archive's entries, and lets none be written outside it. A symbolic link may point anywhere, as a
 * packed Python environment's do, but an entry goes through one only to a directory inside. Of two entries with one name, the
 * later wins.
 */
final class ArchiveFolder {
    private final Path root;

    /** Nobody else may be able to write to the folder while it is filled. */
    ArchiveFolder(Path folder) throws IOException {
        root = Files.createDirectory(folder).toRealPath();
    }

    void addFile(EntryName name, InputStream content, FileTime modified) throws IOException {
        Path file = vacate(name);
        Files.copy(content, file);
        // Python takes its compiled files for stale if the sources' times change.
        Files.setLastModifiedTime(file, modified);
    }

    void addDirectory(EntryName name) throws IOException {
        if (!Files.isDirectory(place(name), NOFOLLOW_LINKS)) {
            Files.createDirectory(vacate(name));
        }
    }

    void addSymbolicLink(EntryName name, EntryName target) throws IOException {
        Files.createSymbolicLink(vacate(name), target.path());
    }

    void addHardLink(EntryName name, EntryName target) throws IOException {
        Path original = place(target);
        if (!Files.exists(original, NOFOLLOW_LINKS)) {
            throw new IOException("'" + name + "' is a hard link to '" + target + "', which is no earlier entry");
        }
        // A file that was named twice to tar is stored the second time as a link to itself.
        if (!original.equals(place(name))) {
            Files.createLink(vacate(name), original);
        }
    }

    void addPipe(EntryName name) throws IOException {
        // A command's argument could not carry every name.
        Path pipe = root.resolve(UUID.randomUUID().toString());
        new Tool(Path.of("mkfifo"), Duration.ofSeconds(30)).run("--", pipe.toString());
        Files.move(pipe, vacate(name));
    }

    private Path vacate(EntryName name) throws IOException {
        Path place = place(name);
        if (place.equals(root)) {
            throw new IOException("'" + name + "' would replace its folder");
        }
        try {
            Files.deleteIfExists(place);
        } catch (DirectoryNotEmptyException e) {
            throw new IOException("'" + name + "' would replace a directory", e);
        }
        return place;
    }

    private Path place(EntryName name) throws IOException {
        return FileTrees.placeInside(root, name.relativePath(), name.toString());
    }
}
