package dev.bobbin.node.logs;

import dev.bobbin.api.cluster.ApplicationId;
import dev.bobbin.daemon.Threads;
import dev.bobbin.node.disk.DeletionService;
import dev.bobbin.node.disk.FileTrees;
import dev.bobbin.node.port.Launch;
import dev.bobbin.node.port.LogStore;
import dev.bobbin.node.port.StatusReport;
import dev.bobbin.node.recovery.NodeStateStore;
import java.io.IOException;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Queue;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.RejectedExecutionException;
import java.util.concurrent.ScheduledExecutorService;
import java.util.concurrent.TimeUnit;
import java.util.function.Predicate;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Sees logs through to their end. With aggregation they are uploaded and then deleted. An upload that fails is tried again, and
 * its application stays in the state store until then, for the next NodeManager. Without aggregation, or once the tries are given up,
 * logs stay for the retention time. Thread-safe.
 */
public final class LogHandler implements AutoCloseable {
    private static final Logger LOG = LoggerFactory.getLogger(LogHandler.class);
    private static final Duration TIMEOUT = Duration.ofSeconds(30);
    private static final Duration FIRST_PAUSE = Duration.ofSeconds(1);
    // Each report of a failure keeps the application's tokens valid for ten more minutes.
    private static final Duration LONGEST_PAUSE = Duration.ofMinutes(5);

    private final LocalLogs local;
    private final @Nullable LogStore store;
    private final DeletionService deletions;
    private final NodeStateStore stateStore;
    private final LogSettings settings;
    private final ExecutorService uploaders;
    private final Map<ApplicationId, ApplicationLogs> active = new ConcurrentHashMap<>();
    private final Set<ApplicationId> rolling = ConcurrentHashMap.newKeySet();
    private final Map<ApplicationId, Instant> retainedSince = new ConcurrentHashMap<>();
    private final Queue<StatusReport.Upload> uploads = new ConcurrentLinkedQueue<>();

    /** The store is null if aggregation is off. Logs that are on the disks already are retained from now. */
    public LogHandler(
            LogSettings settings,
            LocalLogs local,
            @Nullable LogStore store,
            DeletionService deletions,
            NodeStateStore stateStore) {
        this.stateStore = stateStore;
        this.local = local;
        this.store = store;
        this.deletions = deletions;
        this.settings = settings;
        uploaders = Threads.pool("node-logs", settings.uploaders());
        local.applications().forEach(application -> retainedSince.put(application, Instant.now()));
    }

    /** Schedules the deletion of expired logs, and the uploads from running applications if there are to be any. */
    public void schedule(ScheduledExecutorService timer) {
        Threads.repeat(timer, Duration.ofSeconds(1), this::expire);
        if (!settings.rollInterval().isZero()) {
            Threads.repeat(timer, settings.rollInterval(), () -> uploadRunning(ApplicationLogs::rolls));
        }
    }

    /** Uploads what the running applications have here so far, for a node that may not come back. */
    public void uploadRunning() {
        uploadRunning(logs -> true);
    }

    private void uploadRunning(Predicate<ApplicationLogs> chosen) {
        active.forEach((application, logs) -> {
            if (chosen.test(logs) && rolling.add(application)) {
                submit(() -> roll(application, logs));
            }
        });
    }

    private void submit(Runnable upload) {
        try {
            uploaders.execute(upload);
        } catch (RejectedExecutionException closed) {
            LOG.debug("An upload is left to the next NodeManager");
        }
    }

    public void containerStarting(Launch launch) {
        ApplicationId application = launch.id().application();
        retainedSince.remove(application);
        if (store != null) {
            active.computeIfAbsent(application, unused -> new ApplicationLogs(launch, settings.policy(), local, store))
                    .started(launch);
        }
    }

    public void containerFinished(Launch launch, int exitStatus) {
        ApplicationLogs logs = active.get(launch.id().application());
        if (logs != null) {
            logs.ended(launch, exitStatus);
        }
    }

    /** Call once the application's containers have all finished. It leaves the state store when no upload is left to do. */
    public void applicationFinished(ApplicationId application) {
        ApplicationLogs logs = active.remove(application);
        if (logs == null) {
            retainedSince.put(application, Instant.now());
            stateStore.forget(application);
        } else {
            submit(() -> finish(application, logs, FIRST_PAUSE));
        }
    }

    /** The ResourceManager awaits a report from every node that it granted a container on, even if none was started. */
    public void applicationFinishedElsewhere(ApplicationId application) {
        if (store != null && local.containers(application).isEmpty()) {
            uploads.add(new StatusReport.Upload(application, true, null));
        }
    }

    private void roll(ApplicationId application, ApplicationLogs logs) {
        try {
            List<Path> files = logs.upload();
            if (settings.deleteUploaded()) {
                deletions.discard(files);
            }
            uploads.add(new StatusReport.Upload(application, false, null));
        } catch (IOException | RuntimeException e) {
            reportFailure(application, FileTrees.explain(e));
        } finally {
            rolling.remove(application);
        }
    }

    private void reportFailure(ApplicationId application, String failure) {
        LOG.warn("Cannot upload the logs of {}, and will try again: {}", application, failure);
        uploads.add(new StatusReport.Upload(application, false, failure));
    }

    /** {@code pause} is the one to make if this try fails. */
    private void finish(ApplicationId application, ApplicationLogs logs, Duration pause) {
        try {
            logs.upload();
        } catch (IOException | RuntimeException e) {
            String failure = FileTrees.explain(e);
            if (stateStore
                    .uploadFailed(application)
                    .plus(settings.retryPeriod())
                    .isAfter(Instant.now())) {
                reportFailure(application, failure);
                Duration next = Collections.min(List.of(pause.multipliedBy(2), LONGEST_PAUSE));
                CompletableFuture.delayedExecutor(pause.toMillis(), TimeUnit.MILLISECONDS, this::submit)
                        .execute(() -> finish(application, logs, next));
            } else {
                LOG.error(
                        "Giving up on uploading the logs of {}; they stay in {} for {} s: {}",
                        application,
                        local.directories(application),
                        settings.retention().toSeconds(),
                        failure);
                conclude(application, failure);
            }
            return;
        }
        conclude(application, null);
    }

    private void conclude(ApplicationId application, @Nullable String failure) {
        if (failure == null && settings.deleteUploaded()) {
            deletions.discard(local.directories(application));
        } else {
            retainedSince.put(application, Instant.now());
        }
        stateStore.forget(application);
        uploads.add(new StatusReport.Upload(application, true, failure));
    }

    /** The uploads that have ended since the last call. For one thread. */
    public List<StatusReport.Upload> takeUploads() {
        return Stream.generate(uploads::poll).takeWhile(Objects::nonNull).toList();
    }

    private void expire() {
        Instant now = Instant.now();
        retainedSince.forEach((application, since) -> {
            if (Duration.between(since, now).compareTo(settings.retention()) >= 0
                    && retainedSince.remove(application, since)) {
                deletions.discard(local.directories(application));
            }
        });
    }

    /** Waits a while for the uploads that are under way. */
    @Override
    public void close() {
        Threads.drain(uploaders, TIMEOUT);
    }
}
