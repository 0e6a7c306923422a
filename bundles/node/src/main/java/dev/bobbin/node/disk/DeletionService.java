package dev.bobbin.node.disk;

import dev.bobbin.api.device.Tool;
import dev.bobbin.api.settings.Settings;
import dev.bobbin.daemon.Threads;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.LinkOption;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.ScheduledThreadPoolExecutor;
import java.util.concurrent.TimeUnit;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Deletes in the background, so that a large directory holds nothing up. Thread-safe. */
public final class DeletionService implements AutoCloseable {
    private static final Logger LOG = LoggerFactory.getLogger(DeletionService.class);
    private static final Duration TIMEOUT = Duration.ofSeconds(10);

    private final ScheduledThreadPoolExecutor pool;
    private final long delaySeconds;

    public DeletionService(Settings settings) {
        delaySeconds = settings.integer("yarn.nodemanager.delete.debug-delay-sec", 0);
        int threads = (int) settings.integer("yarn.nodemanager.delete.thread-count", 4, 1, 1024);
        // What comes after closing is left for the next start to find.
        pool = new ScheduledThreadPoolExecutor(threads, Threads.named("node-delete"), (task, closed) -> {});
        pool.setExecuteExistingDelayedTasksAfterShutdownPolicy(false);
    }

    /** Deletes after the delay that an operator may have set for debugging. A negative delay keeps everything. */
    @SuppressWarnings("FutureReturnValueIgnored") // The task logs its own failure.
    public void discard(List<Path> paths) {
        if (delaySeconds >= 0) {
            pool.schedule(() -> paths.forEach(DeletionService::delete), delaySeconds, TimeUnit.SECONDS);
        }
    }

    private static void delete(Path path) {
        try {
            if (Files.isDirectory(path, LinkOption.NOFOLLOW_LINKS)
                    && Files.getAttribute(Path.of("/proc/self"), "unix:uid").equals(0)) {
                // Going by paths, root could be led out of the tree by a container that swaps a directory for a link.
                new Tool(Path.of("rm"), Duration.ofHours(1)).run("-rf", "--one-file-system", "--", path.toString());
            } else {
                FileTrees.delete(path);
            }
        } catch (IOException e) {
            // An application's directory and a container's inside it may be deleted side by side.
            if (Files.exists(path)) {
                LOG.warn("Cannot delete {}: {}", path, FileTrees.explain(e));
            }
        }
    }

    @Override
    public void close() {
        Threads.drain(pool, TIMEOUT);
    }
}
