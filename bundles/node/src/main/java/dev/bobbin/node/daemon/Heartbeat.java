package dev.bobbin.node.daemon;

import dev.bobbin.api.cluster.ContainerId;
import dev.bobbin.api.cluster.ExitStatus;
import dev.bobbin.daemon.Threads;
import dev.bobbin.node.container.Containers;
import dev.bobbin.node.port.ClusterLink;
import dev.bobbin.node.port.Exit;
import dev.bobbin.node.port.HeartbeatResponse;
import dev.bobbin.node.port.NodeResources;
import dev.bobbin.node.port.RefusedException;
import dev.bobbin.node.port.StatusReport;
import java.io.IOException;
import java.time.Duration;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Semaphore;
import java.util.concurrent.TimeUnit;
import java.util.function.Supplier;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Registers a node, reports to the ResourceManager from then on, and acts on its responses. */
final class Heartbeat {
    private static final Logger LOG = LoggerFactory.getLogger(Heartbeat.class);
    private static final Duration PAUSE_AFTER_ERROR = Duration.ofSeconds(1);
    private static final Duration TIMEOUT = Duration.ofSeconds(3);
    private static final Exit KILLED =
            new Exit(ExitStatus.STOPPED_BY_RESOURCE_MANAGER, "Container killed by the ResourceManager.");

    private final ClusterLink link;
    private final Supplier<NodeResources> resources;
    private final Containers containers;
    private final Supplier<StatusReport> reports;
    private final Semaphore reportNow;
    private final Thread thread = Threads.named("node-heartbeat").newThread(this::run);
    private final CompletableFuture<Void> registered = new CompletableFuture<>();
    private final CompletableFuture<String> failed = new CompletableFuture<>();
    private NodeResources offered;
    private volatile boolean known;
    private volatile boolean stopping;
    private volatile boolean rejected;

    /** A permit of {@code reportNow} brings the next heartbeat forward to now. */
    Heartbeat(
            ClusterLink link,
            Supplier<NodeResources> resources,
            Containers containers,
            Supplier<StatusReport> reports,
            Semaphore reportNow) {
        this.link = link;
        this.resources = resources;
        this.containers = containers;
        this.reports = reports;
        this.reportNow = reportNow;
        offered = resources.get();
    }

    CompletableFuture<Void> registered() {
        return registered.copy();
    }

    CompletableFuture<String> failed() {
        return failed.copy();
    }

    boolean isRejected() {
        return rejected;
    }

    void start() {
        thread.start();
    }

    private void run() {
        String cause = "The NodeManager's heartbeat failed; its log has the cause";
        try {
            cause = beatUntilRejected();
        } catch (InterruptedException e) {
            LOG.debug("The heartbeat of {} has stopped", link.id());
        } finally {
            if (!stopping) {
                known = false;
                failed.complete(cause);
            }
        }
    }

    private String beatUntilRejected() throws InterruptedException {
        while (!stopping) {
            reportNow.drainPermits();
            StatusReport report = reports.get();
            HeartbeatResponse response = known && offered.isSameAs(resources.get()) ? beat(report) : register(report);
            if (response instanceof HeartbeatResponse.Shutdown shutdown) {
                rejected = true;
                return shutdown.cause();
            } else if (response instanceof HeartbeatResponse.Unreachable unreachable) {
                return unreachable.cause();
            } else if (response instanceof HeartbeatResponse.Proceed proceed) {
                apply(proceed);
                if (reportNow.tryAcquire(proceed.pause().toMillis(), TimeUnit.MILLISECONDS)) {
                    LOG.debug("Reporting early");
                }
            } else {
                LOG.info("The ResourceManager asks {} to register again", link.id());
                known = false;
            }
        }
        throw new InterruptedException();
    }

    private HeartbeatResponse register(StatusReport report) {
        try {
            offered = resources.get();
            HeartbeatResponse response = link.register(offered, report);
            if (response instanceof HeartbeatResponse.Proceed) {
                LOG.info("Registered {} with {}", link.id(), offered);
                known = true;
                registered.complete(null);
            }
            return response;
        } catch (IOException e) {
            return new HeartbeatResponse.Unreachable("Cannot register with the ResourceManager: " + e.getMessage());
        }
    }

    private HeartbeatResponse beat(StatusReport report) throws InterruptedException {
        while (!stopping) {
            try {
                HeartbeatResponse response = link.heartbeat(report);
                if (response instanceof HeartbeatResponse.Proceed proceed) {
                    containers.forget(report.containers(), Set.copyOf(proceed.forget()));
                }
                return response;
            } catch (IOException e) {
                // The same report goes again: if only the answer was lost, the ResourceManager will not read a new one.
                if (!stopping) {
                    LOG.warn("A heartbeat of {} failed: {}", link.id(), e.getMessage());
                    Thread.sleep(PAUSE_AFTER_ERROR.toMillis());
                }
            }
        }
        throw new InterruptedException();
    }

    private void apply(HeartbeatResponse.Proceed response) {
        for (ContainerId container : response.kill()) {
            try {
                containers.requestStop(container, KILLED);
            } catch (RefusedException e) {
                LOG.debug("Nothing to kill: {}", e.getMessage());
            }
        }
        for (HeartbeatResponse.Signalling order : response.signals()) {
            try {
                containers.signal(order.container(), order.signal());
            } catch (RefusedException e) {
                LOG.warn("Cannot send {}: {}", order.signal(), e.getMessage());
            }
        }
        response.finished().forEach(containers::finish);
    }

    void stop() throws InterruptedException {
        stopping = true;
        // The host may close the node from a callback on this very thread.
        if (!Thread.currentThread().equals(thread)) {
            thread.interrupt();
            thread.join(TIMEOUT.toMillis());
        }
    }

    /** Gives up soon if the ResourceManager is away: it will then let the node expire. */
    void unregister() {
        if (known) {
            ExecutorService caller = Threads.pool("node-unregister", 1);
            caller.execute(() -> {
                try {
                    link.unregister();
                } catch (IOException e) {
                    LOG.warn("Could not tell the ResourceManager that {} has stopped", link.id());
                }
            });
            Threads.drain(caller, TIMEOUT);
        }
    }
}
