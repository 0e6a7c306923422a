package dev.bobbin.node.container;

import dev.bobbin.api.cluster.ApplicationId;
import dev.bobbin.api.cluster.ContainerId;
import dev.bobbin.api.cluster.ExitStatus;
import dev.bobbin.api.settings.Settings;
import dev.bobbin.daemon.store.Journal;
import dev.bobbin.node.cgroup.MemoryLimit;
import dev.bobbin.node.device.DeviceLease;
import dev.bobbin.node.device.Devices;
import dev.bobbin.node.disk.DisksFailedException;
import dev.bobbin.node.disk.FileTrees;
import dev.bobbin.node.isolation.Isolation;
import dev.bobbin.node.launch.ContainerSetup;
import dev.bobbin.node.launch.Workspace;
import dev.bobbin.node.launch.Workspaces;
import dev.bobbin.node.localise.LocalisedFiles;
import dev.bobbin.node.localise.ResourceCache;
import dev.bobbin.node.localise.ResourceLease;
import dev.bobbin.node.logs.LocalLogs;
import dev.bobbin.node.port.Exit;
import dev.bobbin.node.port.Launch;
import dev.bobbin.node.port.RetryContext;
import dev.bobbin.node.process.ContainerProcess;
import dev.bobbin.node.process.Execution;
import dev.bobbin.node.process.Sandbox;
import dev.bobbin.node.recovery.LaunchRecord;
import dev.bobbin.node.recovery.NodeStateStore;
import dev.bobbin.node.recovery.StoreFailedException;
import dev.bobbin.node.user.RunAsUser;
import dev.bobbin.node.user.RunAsUsers;
import java.io.IOException;
import java.nio.file.InvalidPathException;
import java.time.Duration;
import java.time.Instant;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeUnit;
import java.util.function.Supplier;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Takes a container from its launch request to its exit, on the caller's thread. Thread-safe. */
public final class ContainerRunner {
    private static final Logger LOG = LoggerFactory.getLogger(ContainerRunner.class);

    private static final Exit LOST = new Exit(
            ExitStatus.ABORTED,
            "Container lost while its NodeManager was down: it left no exit code, as after a reboot.");

    private final ResourceCache cache;
    private final Workspaces workspaces;
    private final Devices devices;
    private final Isolation isolation;
    private final NodeStateStore stateStore;
    private final RunAsUsers users;
    private final FailureReports failures;
    private final long leastRetryMillis;

    public ContainerRunner(
            Settings settings,
            ResourceCache cache,
            Workspaces workspaces,
            Devices devices,
            Isolation isolation,
            RunAsUsers users,
            LocalLogs logs,
            NodeStateStore stateStore) {
        this.users = users;
        this.stateStore = stateStore;
        this.cache = cache;
        this.workspaces = workspaces;
        this.devices = devices;
        this.isolation = isolation;
        failures = new FailureReports(settings, logs);
        leastRetryMillis = leastRetryMillis(settings);
    }

    /** Reads what the constructor does. */
    public static void check(Settings settings, LocalLogs logs) {
        leastRetryMillis(settings);
        new FailureReports(settings, logs);
    }

    private static long leastRetryMillis(Settings settings) {
        return settings.integer("yarn.nodemanager.container-retry-minimum-interval-ms", 1000);
    }

    /** Starts once its acceptance is on record, and returns when none of the container's processes is left. */
    Exit run(NodeContainer container, Journal.Receipt accepted) {
        Launch launch = container.launch();
        return attempt(launch, () -> {
            NodeStateStore.await(accepted);
            boolean isDocker = isolation.isDocker(launch);
            RunAsUser runAs = users.of(launch);
            Workspace space = workspaces.create(launch, runAs);
            try (ResourceLease lease = cache.acquire(launch)) {
                Optional<Exit> stopped = container.awaitUnlessStopped(lease.settled());
                return stopped.isPresent()
                        ? stopped.get()
                        : runWithDevices(container, runAs, space, lease.files(), isDocker);
            }
        });
    }

    /** Takes back the devices and files of a container that an earlier NodeManager started, and returns the rest of its life. */
    Supplier<Exit> resume(NodeContainer container, LaunchRecord started) {
        Launch launch = container.launch();
        ContainerSetup setup = started.furnishings();
        ResourceLease files = cache.adopt(launch, setup.files());
        DeviceLease lease = devices.resume(launch, started.grant(), started.devices());
        return () -> attempt(launch, () -> {
            try (files;
                    lease;
                    Sandbox sandbox = isolation.resume(launch, setup, lease, started.isDocker())) {
                Optional<Execution> found = sandbox.resume();
                return found.isPresent() ? execute(container, setup.space(), sandbox, found.get()) : LOST;
            }
        });
    }

    private interface Run {
        Exit run() throws IOException;
    }

    private static Exit attempt(Launch launch, Run run) {
        try {
            return run.run();
        } catch (DisksFailedException e) {
            return new Exit(ExitStatus.DISKS_FAILED, "The node has too few good disks. " + e.getMessage());
        } catch (StoreFailedException e) {
            // The fault is the node's, so the status is one that applications do not count against themselves.
            return new Exit(ExitStatus.DISKS_FAILED, String.valueOf(e.getMessage()));
        } catch (IOException | InvalidPathException e) {
            return new Exit(ExitStatus.NONE, "The container could not be started. " + FileTrees.explain(e));
        } catch (RuntimeException e) {
            LOG.error("Failed to run {}", launch.id(), e);
            return new Exit(ExitStatus.NONE, "The NodeManager failed to run the container: " + e);
        }
    }

    private Exit runWithDevices(
            NodeContainer container, RunAsUser runAs, Workspace space, LocalisedFiles files, boolean isDocker)
            throws IOException {
        Launch launch = container.launch();
        try (DeviceLease lease = devices.acquire(launch, files.paths(), isDocker)) {
            Optional<Exit> stopped = container.awaitUnlessStopped(lease.settled());
            if (stopped.isPresent()) {
                return stopped.get();
            }
            ContainerSetup setup =
                    workspaces.setUp(space, launch, runAs, files, lease.grant().environment(), isDocker);
            try (Sandbox sandbox = isolation.sandbox(launch, runAs, setup, lease)) {
                LaunchRecord started = new LaunchRecord(setup, isDocker, lease.grant(), lease.held());
                return execute(container, space, sandbox, stateStore.start(launch.id(), started, sandbox));
            }
        }
    }

    private Exit execute(NodeContainer container, Workspace space, Sandbox sandbox, Execution first)
            throws IOException {
        RetryContext rules = container.launch().program().retries();
        Retries retries = new Retries(rules);
        for (Execution execution = first; ; execution = sandbox.start()) {
            Exit exit = executeOnce(container, space, execution);
            if (!retries.allow(exit.status(), Instant.now())) {
                return exit;
            }
            long pause = Math.max(leastRetryMillis, rules.pause().toMillis());
            Optional<Exit> stopped = container.awaitUnlessStopped(
                    new CompletableFuture<Boolean>().completeOnTimeout(true, pause, TimeUnit.MILLISECONDS));
            if (stopped.isPresent()) {
                return stopped.get();
            }
            LOG.info("Running {} again after exit code {}", container.launch().id(), exit.status());
        }
    }

    private Exit executeOnce(NodeContainer container, Workspace space, Execution execution) {
        CompletableFuture<Integer> exited = execution.exit();
        Optional<Exit> stopped;
        try {
            container.runAs(execution);
            stopped = container.awaitUnlessStopped(exited);
        } finally {
            container.runAs(null);
            execution.end();
        }
        if (stopped.isEmpty() && execution.memoryLimit() == MemoryLimit.HIT) {
            // As a stop, so that it is not retried.
            container.stop(MemoryMonitor.killedByKernel(container.launch()));
            stopped = container.awaitUnlessStopped(exited);
        }
        return stopped.orElseGet(() -> {
            int code = exited.join();
            if (code == ContainerProcess.UNRECORDED) {
                container.stop(LOST);
                return LOST;
            }
            return new Exit(
                    code, code == 0 ? "" : failures.describe(container.launch().id(), space, code));
        });
    }

    /** Removes what was the container's alone, once it has ended. */
    void discard(Launch launch) {
        workspaces.discard(launch);
    }

    /** Removes the last trace of a container, once the ResourceManager knows of its end. */
    void forget(ContainerId container) {
        workspaces.discardRecords(container);
    }

    /** Removes what an application's containers shared. */
    void cleanUp(String user, ApplicationId application) {
        cache.applicationFinished(user, application);
        workspaces.discard(user, application);
    }

    /** The longest that a container takes to stop, roughly. */
    Duration longestStop() {
        return isolation.longestStop();
    }
}
