package dev.bobbin.node.container;

import dev.bobbin.api.cluster.ContainerId;
import dev.bobbin.api.cluster.ExitStatus;
import dev.bobbin.api.settings.Settings;
import dev.bobbin.daemon.Threads;
import dev.bobbin.node.disk.DiskGroup;
import dev.bobbin.node.disk.DiskLayout;
import dev.bobbin.node.port.Exit;
import java.io.IOException;
import java.nio.file.FileVisitResult;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.SimpleFileVisitor;
import java.nio.file.attribute.BasicFileAttributes;
import java.time.Duration;
import java.util.Optional;
import java.util.concurrent.ScheduledExecutorService;
import java.util.concurrent.atomic.AtomicLong;

/** Stops containers whose logs have grown too large, on one disk or on all together. */
public record LogMonitor(Duration interval, long mostOnOneDisk, long mostInAll) {
    private static final String PREFIX = "yarn.nodemanager.container-log-monitor.";
    private static final String ON_ONE_DISK = PREFIX + "dir-size-limit-bytes";
    private static final String IN_ALL = PREFIX + "total-size-limit-bytes";

    /** Empty if it is off. */
    public static Optional<LogMonitor> of(Settings settings) {
        return settings.flag(PREFIX + "enable", false)
                ? Optional.of(new LogMonitor(
                        settings.millis(PREFIX + "interval-ms", Duration.ofMinutes(1)),
                        settings.integer(ON_ONE_DISK, 1_000_000_000L, 1, Long.MAX_VALUE),
                        settings.integer(IN_ALL, 10_000_000_000L, 1, Long.MAX_VALUE)))
                : Optional.empty();
    }

    public void schedule(ScheduledExecutorService timer, Containers containers, DiskGroup disks) {
        Threads.repeat(
                timer,
                interval,
                () -> containers.all().stream()
                        .filter(container -> container.execution().isPresent())
                        .forEach(container ->
                                judge(container.launch().id(), disks).ifPresent(container::stop)));
    }

    private Optional<Exit> judge(ContainerId container, DiskGroup disks) {
        long total = 0;
        for (Path directory : disks.everywhere(DiskLayout.logs(container))) {
            long size = size(directory);
            if (size > mostOnOneDisk) {
                return excess(container, size + " bytes of logs in " + directory, ON_ONE_DISK, mostOnOneDisk);
            }
            total += size;
        }
        return total > mostInAll ? excess(container, total + " bytes of logs", IN_ALL, mostInAll) : Optional.empty();
    }

    private static Optional<Exit> excess(ContainerId container, String amount, String setting, long limit) {
        return Optional.of(new Exit(
                ExitStatus.LOGS_EXCEEDED,
                "Container " + container + " has written " + amount + ", and " + setting + " is " + limit
                        + ". Killing container."));
    }

    /** Links are not followed, and what goes meanwhile or cannot be read counts as empty. */
    private static long size(Path directory) {
        AtomicLong bytes = new AtomicLong();
        try {
            Files.walkFileTree(directory, new SimpleFileVisitor<>() {
                @Override
                public FileVisitResult visitFile(Path file, BasicFileAttributes attributes) {
                    bytes.addAndGet(attributes.size());
                    return FileVisitResult.CONTINUE;
                }

                @Override
                public FileVisitResult visitFileFailed(Path file, IOException cause) {
                    return FileVisitResult.CONTINUE;
                }
            });
            return bytes.get();
        } catch (IOException e) {
            return bytes.get();
        }
    }
}
