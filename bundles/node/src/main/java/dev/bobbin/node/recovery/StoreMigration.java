package dev.bobbin.node.recovery;

import dev.bobbin.config.AtomicFiles;
import dev.bobbin.node.disk.FileTrees;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.Map;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Moves a store out of a local directory, where version 0.1.0 keeps it. A crash at any point leaves one whole store. */
final class StoreMigration {
    private static final Logger LOG = LoggerFactory.getLogger(StoreMigration.class);

    private StoreMigration() {}

    /**
     * Does nothing unless the source was written later: a read-only disk keeps the store that was carried from it, and any other a link.
     *
     * @throws IOException if the target cannot be written. A disk that cannot be read stops no node
     */
    static void carry(Path source, Path target) throws IOException {
        Map<Path, byte[]> files = new HashMap<>();
        try {
            if (lastWritten(source) <= lastWritten(target)) {
                return;
            }
            for (Path file : FileTrees.list(source)) {
                if (Files.isRegularFile(file)) {
                    files.put(file.getFileName(), Files.readAllBytes(file));
                }
            }
        } catch (IOException e) {
            LOG.warn("Going on without any store in {}: {}", source, FileTrees.explain(e));
            return;
        }
        replace(target, files);
        LOG.info("Moved the node's store from {} to {}", source, target);
        try {
            FileTrees.delete(source);
            // Version 0.1.0 then refuses the store for its format, where it would start empty beside running
            // containers.
            Files.createSymbolicLink(source, target.toAbsolutePath());
        } catch (IOException e) {
            LOG.warn("Cannot replace {} with a link: {}", source, FileTrees.explain(e));
        }
    }

    /** Zero if there is no store. */
    private static long lastWritten(Path store) throws IOException {
        return FileTrees.list(store).stream()
                .mapToLong(file -> file.toFile().lastModified())
                .max()
                .orElse(0);
    }

    private static void replace(Path target, Map<Path, byte[]> files) throws IOException {
        Path draft = Path.of(target + ".new");
        Path outdated = Path.of(target + ".old");
        FileTrees.delete(draft);
        FileTrees.delete(outdated);
        FileTrees.create(draft, RecoveryFolder.PRIVATE);
        for (Map.Entry<Path, byte[]> file : files.entrySet()) {
            AtomicFiles.write(draft.resolve(file.getKey()), file.getValue());
        }
        if (Files.exists(target)) {
            AtomicFiles.move(target, outdated);
        }
        AtomicFiles.move(draft, target);
        FileTrees.delete(outdated);
    }
}
