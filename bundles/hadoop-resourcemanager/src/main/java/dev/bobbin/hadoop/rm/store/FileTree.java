package dev.bobbin.hadoop.rm.store;

import dev.bobbin.daemon.store.Store;
import java.io.EOFException;
import java.io.FileNotFoundException;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.nio.file.Files;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.SortedMap;
import java.util.TreeMap;
import org.apache.hadoop.fs.ChecksumException;
import org.apache.hadoop.fs.FileStatus;
import org.apache.hadoop.fs.FileSystem;
import org.apache.hadoop.fs.Path;
import org.apache.hadoop.fs.permission.FsPermission;
import org.apache.hadoop.yarn.conf.YarnConfiguration;

/** The files beneath a folder of one of Hadoop's file systems, by their paths from there. What it writes is for its owner alone. */
record FileTree(FileSystem files, Path root) implements Store {
    /** Hadoop passes over files whose names end in this. */
    static final String DRAFT = ".tmp";

    private static final FsPermission OWNER_ONLY = new FsPermission("600");

    /** @param hasChecksums whether Hadoop keeps a file of checksums beside each, if the folder is local */
    static FileTree open(Path folder, YarnConfiguration hadoop, boolean hasChecksums) throws IOException {
        String scheme = Objects.requireNonNullElseGet(
                folder.toUri().getScheme(),
                () -> FileSystem.getDefaultUri(hadoop).getScheme());
        FileSystem files;
        if (scheme.equals("file")) {
            QuietLocalFiles local = new QuietLocalFiles(hadoop);
            files = hasChecksums ? local : local.getRaw();
        } else {
            files = folder.getFileSystem(hadoop);
        }
        return new FileTree(files, files.makeQualified(folder));
    }

    @Override
    public Optional<byte[]> get(String key) throws IOException {
        Path file = new Path(root, key);
        return list(file.getParent(), file).isEmpty() ? Optional.empty() : Optional.of(content(file));
    }

    @Override
    public SortedMap<String, byte[]> read(String prefix) throws IOException {
        SortedMap<String, byte[]> entries = new TreeMap<>();
        collect(root, "", entries);
        entries.keySet().removeIf(key -> !key.startsWith(prefix));
        return entries;
    }

    private void collect(Path folder, String prefix, Map<String, byte[]> entries) throws IOException {
        for (FileStatus child : list(folder, folder)) {
            String key = prefix + child.getPath().getName();
            if (child.isDirectory()) {
                collect(child.getPath(), key + "/", entries);
            } else {
                // A draft may be cut short, with checksums that do not fit.
                entries.put(key, key.endsWith(DRAFT) ? new byte[0] : content(child.getPath()));
            }
        }
    }

    /** What is at a path in a folder. The local file system takes what it may not see for missing. */
    private List<FileStatus> list(Path folder, Path path) throws IOException {
        try {
            return List.of(files.listStatus(path));
        } catch (FileNotFoundException e) {
            if ("file".equals(folder.toUri().getScheme())
                    && isHidden(java.nio.file.Path.of(folder.toUri().getPath(), "."))) {
                throw new IOException(folder + ": permission denied", e);
            }
            return List.of();
        }
    }

    private static boolean isHidden(java.nio.file.Path folder) {
        return !Files.exists(folder) && !Files.notExists(folder);
    }

    private byte[] content(Path file) throws IOException {
        try (InputStream in = files.open(file)) {
            return in.readAllBytes();
        } catch (ChecksumException | EOFException | NegativeArraySizeException e) {
            // Hadoop sizes a buffer by the header of the checksums, which nothing guards.
            throw new Decoding(place()).fault(file.getName() + " fails its checksum");
        }
    }

    /** A folder goes with its last file. */
    @Override
    public void commit(Map<String, Optional<byte[]>> changes) throws IOException {
        for (Map.Entry<String, Optional<byte[]>> change : changes.entrySet()) {
            Path file = new Path(root, change.getKey());
            if (change.getValue().isPresent()) {
                write(file, change.getValue().get());
            } else if (files.delete(file, false)
                    && change.getKey().contains("/")
                    && files.listStatus(file.getParent()).length == 0) {
                files.delete(file.getParent(), true);
            }
        }
    }

    private void write(Path file, byte[] content) throws IOException {
        Path draft = file.suffix(DRAFT);
        try (OutputStream out = files.create(
                draft,
                OWNER_ONLY,
                true,
                4096,
                files.getDefaultReplication(draft),
                files.getDefaultBlockSize(draft),
                null)) {
            out.write(content);
        }
        files.delete(file, false);
        if (!files.rename(draft, file)) {
            throw new IOException("Cannot rename " + draft);
        }
    }

    @Override
    public String place() {
        return root.toString();
    }

    /** Hadoop shares a file system among all its users. */
    @Override
    public void close() {}
}
