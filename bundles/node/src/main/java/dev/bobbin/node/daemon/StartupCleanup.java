package dev.bobbin.node.daemon;

import dev.bobbin.node.disk.DeletionService;
import dev.bobbin.node.disk.DiskGroup;
import dev.bobbin.node.disk.DiskLayout;
import dev.bobbin.node.disk.FileTrees;
import dev.bobbin.node.launch.ContainerSetup;
import dev.bobbin.node.port.Launch;
import dev.bobbin.node.process.Reaper;
import dev.bobbin.node.recovery.RecoveredContainers;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.LinkOption;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Objects;
import java.util.Set;
import java.util.UUID;
import java.util.stream.Stream;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Removes what an earlier NodeManager left in the local directories and left running, but for what is to go on. */
final class StartupCleanup {
    private static final Logger LOG = LoggerFactory.getLogger(StartupCleanup.class);
    // Hadoop's NodeManager uses the same infix, so either finishes what the other began.
    private static final String DELETION_MARK = "_DEL_";
    private static final List<Path> FOLDERS = List.of(DiskLayout.PUBLIC_CACHE, DiskLayout.USERS, DiskLayout.STAGING);

    private final Set<Path> kept = new HashSet<>();
    private final Set<Path> aboveKept = new HashSet<>();
    /** Inside what is kept. */
    private final List<Path> unwanted = new ArrayList<>();

    StartupCleanup(DiskGroup local, RecoveredContainers recovered) {
        for (Launch launch : recovered.applications()) {
            kept.addAll(local.everywhere(DiskLayout.application(launch)));
        }
        for (RecoveredContainers.Entry container : recovered.containers()) {
            if (container.started().isPresent()) {
                ContainerSetup setup = container.started().get().furnishings();
                kept.add(setup.space().records());
                setup.files().values().forEach(copy -> kept.add(copy.getParent()));
                kept.addAll(
                        local.everywhere(DiskLayout.staging(container.launch().id())));
            } else {
                unwanted.addAll(local.everywhere(DiskLayout.workingDirectory(container.launch())));
            }
        }
        kept.forEach(path -> Stream.iterate(path.getParent(), Objects::nonNull, Path::getParent)
                .forEach(aboveKept::add));
    }

    /** The processes are gone and the folders out of the way when this returns. Deletion goes on in the background. */
    void remove(Path records, DiskGroup local, Reaper reaper, DeletionService deletions) throws IOException {
        List<Path> stale = unkept(records);
        reaper.endRecorded(stale);
        for (Path each : stale) {
            // At once, since a container that had not started yet is about to get the same directory.
            FileTrees.delete(each);
        }
        for (Path root : local.all()) {
            try {
                // These lead to containers whose records are in another recovery folder.
                reaper.endRecorded(unkept(root.resolve(DiskLayout.STAGING)));
                for (Path folder : FOLDERS) {
                    prune(root.resolve(folder), root.resolve(folder + DELETION_MARK));
                }
                for (Path work : unwanted) {
                    if (work.startsWith(root)) {
                        prune(work, root.resolve(DiskLayout.USERS + DELETION_MARK));
                    }
                }
                deletions.discard(FileTrees.list(root).stream()
                        .filter(StartupCleanup::isMarkedForDeletion)
                        .toList());
            } catch (IOException e) {
                LOG.warn("Cannot clean {}: {}", root, FileTrees.explain(e));
            }
        }
    }

    private List<Path> unkept(Path directory) throws IOException {
        return FileTrees.list(directory).stream()
                .filter(entry -> !kept.contains(entry))
                .toList();
    }

    private void prune(Path path, Path deletionPrefix) throws IOException {
        if (kept.contains(path) || !Files.exists(path, LinkOption.NOFOLLOW_LINKS)) {
            return;
        }
        if (aboveKept.contains(path)) {
            for (Path entry : FileTrees.list(path)) {
                prune(entry, deletionPrefix);
            }
        } else {
            Files.move(path, Path.of(deletionPrefix.toString() + UUID.randomUUID()));
        }
    }

    private static boolean isMarkedForDeletion(Path entry) {
        return FOLDERS.stream()
                .anyMatch(folder -> entry.getFileName().toString().startsWith(folder + DELETION_MARK));
    }
}
