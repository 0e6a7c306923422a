package dev.bobbin.hadoop.node.auxiliary;

import dev.bobbin.node.port.Directories;
import java.io.FileNotFoundException;
import java.io.IOException;
import java.nio.file.Files;
import java.util.stream.Stream;
import org.apache.hadoop.fs.Path;
import org.apache.hadoop.yarn.server.api.AuxiliaryLocalPathHandler;

/** Finds a service's relative paths in the node's local directories. A full disk can still be read. */
record LocalPaths(Directories local) implements AuxiliaryLocalPathHandler {
    @Override
    public Path getLocalPathForRead(String relative) throws IOException {
        return existing(relative)
                .findFirst()
                .orElseThrow(() -> new FileNotFoundException(relative + " is in none of the local directories"));
    }

    @Override
    public Iterable<Path> getAllLocalPathsForRead(String relative) {
        return existing(relative).toList();
    }

    private Stream<Path> existing(String relative) {
        return local.all().stream()
                .map(root -> under(root, relative))
                .filter(Files::exists)
                .map(found -> new Path(found.toString()));
    }

    @Override
    public Path getLocalPathForWrite(String relative) throws IOException {
        return getLocalPathForWrite(relative, 0);
    }

    @Override
    public Path getLocalPathForWrite(String relative, long size) throws IOException {
        for (int tried = 0; tried < local.all().size(); tried++) {
            java.nio.file.Path root = local.next();
            if (Files.getFileStore(root).getUsableSpace() >= size) {
                java.nio.file.Path path = under(root, relative);
                Files.createDirectories(path.getParent());
                return new Path(path.toString());
            }
        }
        throw new IOException("No local directory has room for " + size + " bytes");
    }

    /** As in Hadoop, a leading slash does not make the path absolute. */
    private static java.nio.file.Path under(java.nio.file.Path root, String relative) {
        return java.nio.file.Path.of(root.toString(), relative);
    }
}
