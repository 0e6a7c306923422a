package dev.bobbin.node.disk;

import static java.nio.file.StandardOpenOption.CREATE;
import static java.nio.file.StandardOpenOption.DELETE_ON_CLOSE;
import static java.nio.file.StandardOpenOption.WRITE;

import dev.bobbin.node.NodeManager;
import dev.bobbin.node.port.Directories;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Collection;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.atomic.AtomicInteger;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** The local directories or the log directories, and which of them can take new files. Thread-safe. */
public final class DiskGroup implements Directories {
    private static final Logger LOG = LoggerFactory.getLogger(DiskGroup.class);
    private static final byte[] PROBE = new byte[4096];

    private final String name;
    private final List<Path> all;
    private final DiskLimits limits;
    private final AtomicInteger turn = new AtomicInteger();
    private volatile Map<Path, String> faults = Map.of();
    private volatile double fullness;
    private Set<Path> closed = Set.of();

    DiskGroup(String name, List<Path> all, DiskLimits limits) {
        this.name = name;
        this.all = List.copyOf(all);
        this.limits = limits;
    }

    String name() {
        return name;
    }

    @Override
    public List<Path> all() {
        return all;
    }

    /** The same relative path in every directory. */
    public List<Path> everywhere(Path relative) {
        return all.stream().map(root -> root.resolve(relative)).toList();
    }

    /** The directories that can take new files: at least one. */
    public List<Path> usable() throws DisksFailedException {
        List<Path> good = good();
        if (!enough(good)) {
            throw new DisksFailedException(report());
        }
        return good;
    }

    @Override
    public Path next() throws DisksFailedException {
        List<Path> good = usable();
        return good.get(Math.floorMod(turn.getAndIncrement(), good.size()));
    }

    boolean healthy() {
        return enough(good());
    }

    /** As of the last check, since a dying disk may not answer. */
    public NodeManager.DiskUse use() {
        return new NodeManager.DiskUse(faults.size(), fullness);
    }

    private static double fullness(List<Path> roots) {
        double total = roots.stream()
                .mapToDouble(root -> (double) root.toFile().getTotalSpace())
                .sum();
        return total == 0
                ? 0
                : 1
                        - roots.stream()
                                        .mapToDouble(
                                                root -> (double) root.toFile().getUsableSpace())
                                        .sum()
                                / total;
    }

    private List<Path> good() {
        Map<Path, String> known = faults;
        return all.stream().filter(root -> !known.containsKey(root)).toList();
    }

    private boolean enough(List<Path> good) {
        return !good.isEmpty() && good.size() >= limits.leastHealthy() * all.size();
    }

    /** Empty if every directory is good. */
    String report() {
        Collection<String> known = faults.values();
        return known.isEmpty()
                ? ""
                : known.size() + "/" + all.size() + " " + name + " are bad: " + String.join(", ", known);
    }

    /** Counts as bad, until the next call, whichever of these directories are in the group. */
    public synchronized void closedToContainers(Set<Path> directories) {
        if (!directories.equals(closed)) {
            closed = Set.copyOf(directories);
            check();
        }
    }

    synchronized void check() {
        Map<Path, String> found = new LinkedHashMap<>();
        for (Path root : all) {
            fault(root).ifPresent(fault -> found.put(root, root + " " + fault));
        }
        if (!found.equals(faults)) {
            faults = found;
            LOG.warn("{}", found.isEmpty() ? "All " + name + " are good again" : report());
        }
        fullness = fullness(good());
    }

    private Optional<String> fault(Path root) {
        try {
            OwnDirectories.create(root);
            if (closed.contains(root)) {
                return Optional.of(
                        "cannot be entered by the containers' account; let it pass through every folder on the way");
            }
            Optional<String> excess = limits.excess(Files.getFileStore(root), faults.containsKey(root));
            if (excess.isEmpty()) {
                // A disk without a free block may still take an empty file or a directory.
                Files.write(root.resolve(".probe"), PROBE, CREATE, WRITE, DELETE_ON_CLOSE);
            }
            return excess;
        } catch (IOException e) {
            return Optional.of("cannot be written (" + FileTrees.explain(e) + ")");
        }
    }
}
