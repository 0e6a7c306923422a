package dev.bobbin.node.container;

import dev.bobbin.api.cluster.ApplicationId;
import dev.bobbin.api.cluster.ContainerId;
import dev.bobbin.api.cluster.ExitStatus;
import dev.bobbin.daemon.Threads;
import dev.bobbin.daemon.store.Journal;
import dev.bobbin.node.NodeManager;
import dev.bobbin.node.logs.LogHandler;
import dev.bobbin.node.port.AuxiliaryServices;
import dev.bobbin.node.port.Bytes;
import dev.bobbin.node.port.ContainerManager;
import dev.bobbin.node.port.ContainerStatus;
import dev.bobbin.node.port.Exit;
import dev.bobbin.node.port.Launch;
import dev.bobbin.node.port.RefusedException;
import dev.bobbin.node.port.Signal;
import dev.bobbin.node.process.Execution;
import dev.bobbin.node.recovery.NodeStateStore;
import dev.bobbin.node.recovery.RecoveredContainers;
import dev.bobbin.node.recovery.StoreFailedException;
import java.io.IOException;
import java.time.Duration;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.function.Consumer;
import java.util.function.Supplier;
import java.util.stream.Collectors;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** The containers and applications on a node. Each container has a thread while it lives. Thread-safe. */
public final class Containers implements ContainerManager, AutoCloseable {
    private static final Logger LOG = LoggerFactory.getLogger(Containers.class);
    private static final int REMEMBERED = 10_000;
    private static final Duration CLEAN_UP = Duration.ofSeconds(5);
    private static final Exit APPLICATION_OVER =
            new Exit(ExitStatus.STOPPED_AFTER_APPLICATION, "Container killed because its application has finished.");
    private static final Exit NODE_STOPPING =
            new Exit(ExitStatus.ABORTED, "Container killed because its NodeManager is shutting down.");

    private record Application(ApplicationId id, String user, Set<NodeContainer> live) {}

    private final ContainerRunner runner;
    private final AuxiliaryServices services;
    private final LogHandler logs;
    private final NodeStateStore stateStore;
    private final Supplier<Optional<String>> launchFault;
    private final Consumer<Exit> onExit;
    private final ExitTally tally = new ExitTally();
    private final ExecutorService threads = Executors.newCachedThreadPool(Threads.named("node-container"));
    // The live, and the finished until the ResourceManager has no more need of them.
    private final Map<ContainerId, NodeContainer> containers = new LinkedHashMap<>();
    // Those that have not finished.
    private final Map<ApplicationId, Application> applications = new HashMap<>();
    private final Set<ContainerId> forgotten = new LinkedHashSet<>();
    private final Set<ApplicationId> finished = new LinkedHashSet<>();

    /**
     * Starts without any container.
     *
     * @param launchFault why the node can start no container at the moment
     * @param onExit runs as soon as a container's end shows in {@link #reports}
     */
    public Containers(
            ContainerRunner runner,
            AuxiliaryServices services,
            LogHandler logs,
            NodeStateStore stateStore,
            Supplier<Optional<String>> launchFault,
            Consumer<Exit> onExit) {
        this.launchFault = launchFault;
        this.stateStore = stateStore;
        this.runner = runner;
        this.services = services;
        this.logs = logs;
        this.onExit = onExit;
    }

    /** Goes on with what an earlier NodeManager left. Running containers have their devices back before any other may ask. */
    public synchronized void resume(RecoveredContainers recovered) {
        for (Launch representative : recovered.applications()) {
            applicationOf(representative);
            logs.containerStarting(representative);
            services.containerStarting(representative);
            logs.containerFinished(representative, ExitStatus.NONE);
            services.containerFinished(representative);
        }
        Map<NodeContainer, Supplier<Exit>> runs = new LinkedHashMap<>();
        for (RecoveredContainers.Entry entry : recovered.containers()) {
            NodeContainer container = new NodeContainer(entry.launch());
            containers.put(entry.launch().id(), container);
            entry.stop().ifPresent(container::stop);
            if (entry.exit().isPresent()) {
                container.finish(entry.exit().get());
            } else if (entry.started().isPresent()) {
                runs.put(container, runner.resume(container, entry.started().get()));
            } else {
                runs.put(container, () -> runner.run(container, () -> {}));
            }
        }
        runs.forEach(this::begin);
        if (!runs.isEmpty()) {
            LOG.info("Took over {} containers from the last NodeManager", runs.size());
        }
    }

    @Override
    public Map<String, Bytes> start(Launch launch) throws RefusedException {
        String user = launch.user();
        if (user.isEmpty() || user.equals(".") || user.equals("..") || user.contains("/") || user.contains("\0")) {
            throw new RefusedException("The user name '" + user + "' cannot be the name of a directory");
        }
        Map<String, Bytes> metadata = services.metadata();
        for (String service : launch.serviceData().keySet()) {
            if (!metadata.containsKey(service)) {
                throw new RefusedException(
                        RefusedException.Kind.UNKNOWN_SERVICE,
                        "The auxiliary service " + service
                                + " does not exist on this node; add it to yarn.nodemanager.aux-services");
            }
        }
        Optional<String> fault = launchFault.get();
        if (fault.isPresent()) {
            throw new RefusedException(fault.get());
        }
        try {
            NodeStateStore.await(admit(launch));
        } catch (StoreFailedException e) {
            throw new RefusedException(String.valueOf(e.getMessage()));
        }
        return metadata;
    }

    private synchronized Journal.Receipt admit(Launch launch) throws RefusedException {
        ContainerId id = launch.id();
        if (threads.isShutdown()) {
            throw new RefusedException("The NodeManager is shutting down");
        }
        if (containers.containsKey(id) || forgotten.contains(id)) {
            throw new RefusedException("Container " + id + " has been started on this node already");
        }
        if (finished.contains(id.application())) {
            throw new RefusedException("Container " + id + " belongs to an application that has finished");
        }
        NodeContainer container = new NodeContainer(launch);
        containers.put(id, container);
        Journal.Receipt receipt = stateStore.accepted(launch);
        begin(container, () -> runner.run(container, receipt));
        return receipt;
    }

    private Application applicationOf(Launch launch) {
        return applications.computeIfAbsent(
                launch.id().application(), key -> new Application(key, launch.user(), new HashSet<>()));
    }

    private void begin(NodeContainer container, Supplier<Exit> run) {
        Application application = applicationOf(container.launch());
        application.live().add(container);
        tally.launched();
        threads.execute(() -> live(container, application, run));
    }

    private void live(NodeContainer container, Application application, Supplier<Exit> run) {
        Launch launch = container.launch();
        LOG.info("Starting {} for {}", launch.id(), launch.user());
        Exit exit = new Exit(ExitStatus.NONE, "The NodeManager failed to run the container; its log has the cause.");
        try {
            logs.containerStarting(launch);
            services.containerStarting(launch);
            exit = run.get();
        } finally {
            if (stateStore.ended(launch.id(), exit)) {
                runner.discard(launch);
            }
            tally.ended(exit);
            container.finish(exit);
            onExit.accept(exit);
            LOG.info(
                    "{} ended with status {}. {}",
                    launch.id(),
                    exit.status(),
                    exit.diagnostics().lines().findFirst().orElse(""));
            logs.containerFinished(launch, exit.status());
            services.containerFinished(launch);
            if (wasLast(container, application)) {
                cleanUp(application);
            }
        }
    }

    private synchronized boolean wasLast(NodeContainer container, Application application) {
        application.live().remove(container);
        return application.live().isEmpty() && !applications.containsKey(application.id());
    }

    @Override
    public void stop(ContainerId id, Exit reason) throws RefusedException {
        requestStop(id, reason).ifPresent(Journal.Receipt::awaitOrDefer);
    }

    /** Like {@link #stop}, without waiting for the disk. */
    public synchronized Optional<Journal.Receipt> requestStop(ContainerId id, Exit reason) throws RefusedException {
        return !forgotten.contains(id) && find(id).stop(reason)
                ? Optional.of(stateStore.stopping(id, reason))
                : Optional.empty();
    }

    @Override
    public ContainerStatus status(ContainerId id) throws RefusedException {
        return find(id).report();
    }

    @Override
    public void signal(ContainerId id, Signal signal) throws RefusedException {
        Optional<Execution> execution = find(id).execution();
        try {
            if (execution.isPresent()) {
                execution.get().signal(signal);
            }
        } catch (IOException e) {
            throw new RefusedException("Cannot signal " + id + ": " + e.getMessage());
        }
    }

    private synchronized NodeContainer find(ContainerId id) throws RefusedException {
        NodeContainer container = containers.get(id);
        if (container == null) {
            // Hadoop's client library looks for "is not handled by this NodeManager".
            throw new RefusedException("Container " + id
                    + (forgotten.contains(id)
                            ? " was recently stopped on this node"
                            : " is not handled by this NodeManager"));
        }
        return container;
    }

    synchronized List<NodeContainer> all() {
        return List.copyOf(containers.values());
    }

    public List<ContainerStatus> reports() {
        return all().stream().map(NodeContainer::report).toList();
    }

    public List<NodeManager.ContainerSummary> summaries() {
        return all().stream().map(NodeContainer::summary).toList();
    }

    public NodeManager.ContainerCounts counts() {
        return tally.counts();
    }

    public synchronized Map<ApplicationId, String> owners() {
        return applications.values().stream().collect(Collectors.toMap(Application::id, Application::user));
    }

    public synchronized List<ApplicationId> applications() {
        return List.copyOf(applications.keySet());
    }

    /**
     * Drops finished containers that the ResourceManager has heard of, if it says so or their application is over.
     *
     * @param delivered the reports that it has answered
     */
    public synchronized void forget(List<ContainerStatus> delivered, Set<ContainerId> acknowledged) {
        for (ContainerStatus report : delivered) {
            ContainerId id = report.id();
            NodeContainer container = Objects.requireNonNull(containers.get(id));
            container.answered(report, acknowledged.contains(id));
            if (container.isEndReported()
                    && (container.acknowledged() || !applications.containsKey(id.application()))) {
                containers.remove(id);
                remember(forgotten, id);
                stateStore.forget(id);
                runner.forget(id);
            }
        }
    }

    /** Stops an application's containers, and cleans up after the last of them. */
    public synchronized void finish(ApplicationId id) {
        finish(id, APPLICATION_OVER);
    }

    private void finish(ApplicationId id, Exit reason) {
        remember(finished, id);
        Application application = applications.remove(id);
        if (application == null) {
            threads.execute(() -> logs.applicationFinishedElsewhere(id));
        } else {
            application.live().forEach(container -> container.stop(reason));
            if (application.live().isEmpty()) {
                threads.execute(() -> cleanUp(application));
            }
        }
    }

    private void cleanUp(Application application) {
        services.applicationFinished(application.id());
        runner.cleanUp(application.user(), application.id());
        logs.applicationFinished(application.id());
    }

    private static <T> void remember(Set<T> recent, T item) {
        if (recent.add(item) && recent.size() > REMEMBERED) {
            recent.remove(recent.iterator().next());
        }
    }

    /** Whether the ResourceManager knows that every container here has ended. */
    public synchronized boolean isIdle() {
        return containers.values().stream().allMatch(NodeContainer::isEndReported);
    }

    /** In the place of {@link #close}: starts nothing more, and leaves the containers and the applications' files as they are. */
    public void handOver() {
        synchronized (this) {
            threads.shutdown();
        }
        stateStore.handOver();
        if (isIdle()) {
            Threads.drain(threads, CLEAN_UP);
        }
    }

    /** Ends every application on this node, and waits for its containers. */
    @Override
    public void close() {
        synchronized (this) {
            applications().forEach(id -> finish(id, NODE_STOPPING));
            threads.shutdown();
        }
        Threads.drain(threads, runner.longestStop().plus(CLEAN_UP));
    }
}
