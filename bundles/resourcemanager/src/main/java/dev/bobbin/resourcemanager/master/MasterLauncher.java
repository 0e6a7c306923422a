package dev.bobbin.resourcemanager.master;

import dev.bobbin.api.cluster.AttemptId;
import dev.bobbin.api.settings.Settings;
import dev.bobbin.cluster.ClusterLoop;
import dev.bobbin.cluster.protocol.ClusterListener;
import dev.bobbin.cluster.protocol.Submission;
import dev.bobbin.cluster.report.ApplicationReport;
import dev.bobbin.daemon.Threads;
import dev.bobbin.kernel.protocol.Grant;
import dev.bobbin.kernel.protocol.KernelException;
import dev.bobbin.resourcemanager.recovery.ApplicationStore;
import java.io.IOException;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.ScheduledExecutorService;
import java.util.concurrent.TimeUnit;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Starts each master's container when it is granted, and stops it when its attempt ends, on a bounded pool. */
public final class MasterLauncher implements ClusterListener, AutoCloseable {
    private static final Logger LOG = LoggerFactory.getLogger(MasterLauncher.class);
    private static final long PAUSE_STEP_MILLIS = 200;
    private static final long LONGEST_PAUSE_MILLIS = 2000;

    private final ClusterLoop loop;
    private final ApplicationStore store;
    private final MasterContainers containers;
    private final long retries;
    private final ScheduledExecutorService pool;

    /** The attempts that have been granted a master, and have not ended. */
    private final Set<AttemptId> live = ConcurrentHashMap.newKeySet();

    public MasterLauncher(ClusterLoop loop, ApplicationStore store, MasterContainers containers, Settings settings) {
        this.loop = loop;
        this.store = store;
        this.containers = containers;
        retries = retries(settings);
        pool = Threads.scheduledPool("master-launcher", threads(settings));
    }

    /** Reads what the constructor does. */
    public static void check(Settings settings) {
        retries(settings);
        threads(settings);
    }

    private static long retries(Settings settings) {
        return settings.integer("yarn.resourcemanager.nodemanager-connect-retries", 10, 0, Integer.MAX_VALUE);
    }

    private static int threads(Settings settings) {
        return (int) settings.integer("yarn.resourcemanager.amlauncher.thread-count", 50, 1, 10_000);
    }

    @Override
    public void masterGranted(Grant master, Submission submission) {
        live.add(master.id().attempt());
        schedule(() -> launch(master, submission, 0), 0);
    }

    @Override
    public void attemptEnded(AttemptId attempt, Optional<Grant> master) {
        live.remove(attempt);
        master.ifPresent(grant -> schedule(() -> stop(grant), 0));
    }

    /** Runs a step after a pause, and again for as long as the cluster or its store is unavailable and this is not closed. */
    @SuppressWarnings("FutureReturnValueIgnored") // A step reports its own outcome.
    private void schedule(Runnable step, long pauseMillis) {
        pool.schedule(
                () -> {
                    try {
                        step.run();
                    } catch (KernelException e) {
                        LOG.debug("A master's launch or stop was held up: {}", e.getMessage());
                        if (e.fault() == KernelException.Fault.UNAVAILABLE) {
                            schedule(step, longer(pauseMillis));
                        }
                    }
                },
                pauseMillis,
                TimeUnit.MILLISECONDS);
    }

    private static long longer(long pauseMillis) {
        return Math.min(pauseMillis + PAUSE_STEP_MILLIS, LONGEST_PAUSE_MILLIS);
    }

    private void launch(Grant master, Submission submission, int failures) {
        AttemptId attempt = master.id().attempt();
        if (!live.contains(attempt)) {
            return;
        }
        // The next ResourceManager must know which container is the master.
        store.syncAfterEvent();
        long submittedAt = outline(master).map(ApplicationReport::submittedAt).orElse(0L);
        try {
            Optional<String> refusal = containers.start(master, submission, submittedAt);
            if (refusal.isPresent()) {
                fail(master, refusal.get());
            } else if (live.contains(attempt)) {
                LOG.info("Launched the master {} on {}", master.id(), master.node());
                schedule(() -> loop.run(cluster -> cluster.masters().launched(attempt)), 0);
            } else {
                // The stop may have reached the node before the start did.
                schedule(() -> stop(master), 0);
            }
        } catch (IOException e) {
            // Even a rejected token may pass: a node that has just registered may not have read its keys yet.
            if (failures < retries) {
                schedule(() -> launch(master, submission, failures + 1), longer(PAUSE_STEP_MILLIS * failures));
            } else {
                fail(master, String.valueOf(e.getMessage()));
            }
        } catch (RuntimeException | LinkageError e) {
            LOG.error("Could not launch {}", master.id(), e);
            fail(master, e.toString());
        }
    }

    private void fail(Grant master, String cause) {
        String diagnostics =
                "Could not start the master's container " + master.id() + " on " + master.node() + ": " + cause.strip();
        LOG.warn("{}", diagnostics);
        schedule(
                () -> loop.run(
                        cluster -> cluster.masters().launchFailed(master.id().attempt(), diagnostics)),
                0);
    }

    /** The node is tried once: this only saves waiting for its next heartbeat. */
    private void stop(Grant master) {
        try {
            containers.stop(master, outline(master).map(ApplicationReport::user).orElse(""));
        } catch (IOException e) {
            LOG.debug("Could not stop {} at once: {}", master.id(), e.getMessage());
        }
    }

    private Optional<ApplicationReport> outline(Grant master) {
        return loop.call(cluster -> cluster.reports().outline(master.id().application()));
    }

    @Override
    public void close() {
        pool.shutdownNow();
    }
}
