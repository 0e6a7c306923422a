package dev.bobbin.node.daemon;

import dev.bobbin.node.disk.DiskGroup;
import dev.bobbin.node.disk.FileTrees;
import dev.bobbin.node.disk.Janitor;
import dev.bobbin.node.disk.Layout;
import dev.bobbin.node.port.Launch;
import dev.bobbin.node.process.Reaper;
import dev.bobbin.node.recovery.Footing;
import dev.bobbin.node.recovery.Legacy;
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
final class Leftovers {
    private static final Logger LOG = LoggerFactory.getLogger(Leftovers.class);
    // Hadoop's NodeManager uses the same infix, so either finishes what the other began.
    private static final String DOOMED = "_DEL_";
    private static final List<Path> FOLDERS = List.of(Layout.PUBLIC_CACHE, Layout.USERS, Layout.STAGING);

    private final Set<Path> kept = new HashSet<>();
    private final Set<Path> aboveKept = new HashSet<>();
    /** Inside what is kept. */
    private final List<Path> unwanted = new ArrayList<>();

    Leftovers(DiskGroup local, Legacy legacy) {
        for (Launch launch : legacy.applications()) {
            kept.addAll(local.everywhere(
                    Layout.application(launch.submitter().user(), launch.id().application())));
        }
        for (Footing footing : legacy.running()) {
            kept.add(footing.furnishings().space().records());
            footing.furnishings().files().values().forEach(copy -> kept.add(copy.getParent()));
        }
        for (Legacy.Entry container : legacy.containers()) {
            if (container.footing().isPresent()) {
                kept.addAll(local.everywhere(Layout.staging(container.launch().id())));
            } else {
                unwanted.addAll(local.everywhere(Layout.workingDirectory(
                        container.launch().submitter().user(),
                        container.launch().id())));
            }
        }
        kept.forEach(path -> Stream.iterate(path.getParent(), Objects::nonNull, Path::getParent)
                .forEach(aboveKept::add));
    }

    /** The processes are gone and the folders out of the way when this returns. Deletion goes on in the background. */
    void remove(Path records, DiskGroup local, Reaper reaper, Janitor janitor) throws IOException {
        List<Path> stale = unkept(records);
        reaper.endRecorded(stale);
        for (Path each : stale) {
            // At once, since a container that had not started yet is about to get the same directory.
            FileTrees.delete(each);
        }
        for (Path root : local.all()) {
            try {
                // These lead to containers whose records are in another recovery folder.
                reaper.endRecorded(unkept(root.resolve(Layout.STAGING)));
                for (Path folder : FOLDERS) {
                    prune(root.resolve(folder), root.resolve(folder + DOOMED));
                }
                for (Path work : unwanted) {
                    if (work.startsWith(root)) {
                        prune(work, root.resolve(Layout.USERS + DOOMED));
                    }
                }
                janitor.discard(
                        FileTrees.list(root).stream().filter(Leftovers::doomed).toList());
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

    private void prune(Path path, Path doomedPrefix) throws IOException {
        if (kept.contains(path) || !Files.exists(path, LinkOption.NOFOLLOW_LINKS)) {
            return;
        }
        if (aboveKept.contains(path)) {
            for (Path entry : FileTrees.list(path)) {
                prune(entry, doomedPrefix);
            }
        } else {
            Files.move(path, Path.of(doomedPrefix.toString() + UUID.randomUUID()));
        }
    }

    private static boolean doomed(Path entry) {
        return FOLDERS.stream()
                .anyMatch(folder -> entry.getFileName().toString().startsWith(folder + DOOMED));
    }
}
