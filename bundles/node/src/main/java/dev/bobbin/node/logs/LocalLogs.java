package dev.bobbin.node.logs;

import static java.nio.file.LinkOption.NOFOLLOW_LINKS;

import dev.bobbin.api.cluster.ApplicationId;
import dev.bobbin.api.cluster.ContainerId;
import dev.bobbin.node.disk.DiskGroup;
import dev.bobbin.node.disk.DiskLayout;
import dev.bobbin.node.disk.FileTrees;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Comparator;
import java.util.List;
import java.util.Set;
import java.util.SortedMap;
import java.util.TreeMap;
import java.util.function.Function;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** The logs on this node's disks. A directory that cannot be read counts as empty. */
public final class LocalLogs {
    private static final Logger LOG = LoggerFactory.getLogger(LocalLogs.class);

    private final DiskGroup disks;

    public LocalLogs(DiskGroup disks) {
        this.disks = disks;
    }

    Set<ApplicationId> applications() {
        return ids(disks.all(), ApplicationId::parse).collect(Collectors.toSet());
    }

    List<Path> directories(ApplicationId application) {
        return disks.everywhere(DiskLayout.logs(application));
    }

    public List<ContainerId> containers(ApplicationId application) {
        return ids(directories(application), ContainerId::parse)
                .distinct()
                .sorted(Comparator.comparing(ContainerId::toString))
                .toList();
    }

    /** A container's regular files by name. Links are left out: they could expose any file that the node can read. */
    public SortedMap<String, Path> files(ContainerId container) {
        SortedMap<String, Path> files = new TreeMap<>();
        entries(disks.everywhere(DiskLayout.logs(container)).stream()
                        .filter(directory -> Files.isDirectory(directory, NOFOLLOW_LINKS))
                        .toList())
                .filter(file -> Files.isRegularFile(file, NOFOLLOW_LINKS))
                .forEach(file -> files.putIfAbsent(file.getFileName().toString(), file));
        return files;
    }

    private static <T> Stream<T> ids(List<Path> directories, Function<String, T> parser) {
        return entries(directories).flatMap(entry -> {
            try {
                return Stream.of(parser.apply(entry.getFileName().toString()));
            } catch (IllegalArgumentException notOurs) {
                return Stream.empty();
            }
        });
    }

    private static Stream<Path> entries(List<Path> directories) {
        return directories.stream().flatMap(directory -> {
            try {
                return FileTrees.list(directory).stream();
            } catch (IOException e) {
                LOG.warn("Cannot list logs: {}", FileTrees.explain(e));
                return Stream.empty();
            }
        });
    }
}
