package dev.bobbin.node.daemon;

import dev.bobbin.api.cluster.ApplicationId;
import dev.bobbin.api.cluster.ContainerId;
import dev.bobbin.api.cluster.NodeId;
import dev.bobbin.api.queue.User;
import dev.bobbin.api.settings.Settings;
import dev.bobbin.config.Configuration;
import dev.bobbin.daemon.Components;
import dev.bobbin.daemon.Threads;
import dev.bobbin.daemon.store.LocalStores;
import dev.bobbin.host.AvailablePlugin;
import dev.bobbin.host.PluginCatalog;
import dev.bobbin.node.DeviceStatus;
import dev.bobbin.node.NodeManager;
import dev.bobbin.node.container.ContainerRunner;
import dev.bobbin.node.container.Containers;
import dev.bobbin.node.container.LogMonitor;
import dev.bobbin.node.container.MemoryMonitor;
import dev.bobbin.node.container.UtilisationMeter;
import dev.bobbin.node.device.Devices;
import dev.bobbin.node.disk.DeletionService;
import dev.bobbin.node.disk.Disks;
import dev.bobbin.node.disk.LogViewers;
import dev.bobbin.node.isolation.Isolation;
import dev.bobbin.node.label.NodeLabels;
import dev.bobbin.node.launch.NodeEnvironment;
import dev.bobbin.node.launch.Workspaces;
import dev.bobbin.node.localise.ResourceCache;
import dev.bobbin.node.logs.LocalLogs;
import dev.bobbin.node.logs.LogHandler;
import dev.bobbin.node.logs.LogSettings;
import dev.bobbin.node.port.AuxiliaryServices;
import dev.bobbin.node.port.ClusterLink;
import dev.bobbin.node.port.Exit;
import dev.bobbin.node.port.LogStore;
import dev.bobbin.node.port.NodePorts;
import dev.bobbin.node.port.NodeResources;
import dev.bobbin.node.port.StatusReport;
import dev.bobbin.node.process.Reaper;
import dev.bobbin.node.process.UnixAccount;
import dev.bobbin.node.recovery.NodeStateStore;
import dev.bobbin.node.recovery.RecoveredContainers;
import dev.bobbin.node.recovery.RecoveryFolder;
import dev.bobbin.node.user.LaunchProbe;
import dev.bobbin.node.user.RunAsUsers;
import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.SortedMap;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Executors;
import java.util.concurrent.ScheduledExecutorService;
import java.util.concurrent.Semaphore;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** One NodeManager: its parts, wired together. */
public final class RunningNodeManager implements NodeManager {
    private static final Logger LOG = LoggerFactory.getLogger(RunningNodeManager.class);
    // One for each periodic task, so that a hung disk does not stop the memory monitor.
    private static final int TIMER_THREADS = 14 + HealthScripts.MOST;
    // Every heartbeat carries it.
    private static final int LONGEST_REPORT = 8192;

    private final Semaphore reportNow = new Semaphore(0);
    private final Components parts;
    private final NodeId id;
    private final OfferedResources offered;
    private final Disks disks;
    private final LocalLogs localLogs;
    private final Devices devices;
    private final NodeLabels labels;
    private final HealthScripts scripts;
    private final NodeStateStore stateStore;
    private final LaunchCheck launches;
    private final Containers containers;
    private final UtilisationMeter meter;
    private final Heartbeat heartbeat;

    /**
     * Binds the node's ports, and goes on to register in the background.
     *
     * @param httpPort where the caller serves this node's web routes
     * @param plugins of which the node runs those for devices; see {@link #checkDevices}
     * @throws IOException with a message for the operator, such as for a port in use
     */
    public static NodeManager start(
            Configuration configuration, int httpPort, NodePorts ports, LocalStores stores, PluginCatalog plugins)
            throws IOException {
        return Components.assemble(
                parts -> new RunningNodeManager(configuration, httpPort, ports, stores, plugins, parts));
    }

    private RunningNodeManager(
            Configuration configuration,
            int httpPort,
            NodePorts ports,
            LocalStores stores,
            PluginCatalog plugins,
            Components parts)
            throws IOException {
        this.parts = parts;
        Settings settings = configuration.settings();
        offered = new OfferedResources(configuration);
        labels = new NodeLabels(offered::configuration);

        scripts = new HealthScripts(configuration);
        RunAsUsers users = new RunAsUsers(configuration, UnixAccount.current());
        disks = parts.add(new Disks(configuration, users.switchesUsers()));
        disks.claim();
        DeletionService deletions = parts.add(new DeletionService(settings));
        Reaper reaper = new Reaper(settings);
        RecoveryFolder recovery =
                parts.add(RecoveryFolder.claim(configuration, disks.local().all()));
        boolean isSupervised = settings.flag(RecoveryFolder.SETTINGS + "supervised", true) && recovery.isEnabled();
        stateStore = parts.add(new NodeStateStore(
                parts.add(recovery.openStore(stores, disks.local().all()))));
        RecoveredContainers recovered = stateStore.read();
        new StartupCleanup(disks.local(), recovered).remove(recovery.records(), disks.local(), reaper, deletions);
        users.adopt(disks.local().all());
        Isolation isolation = parts.add(
                new Isolation(configuration, disks.local(), reaper, users, offered::vcores, stateStore::running));

        ClusterLink link = parts.add(ports.link(configuration, httpPort, stateStore.journal()));
        id = link.id();
        AuxiliaryServices services =
                parts.add(ports.auxiliaryServices(configuration, disks.local(), recovery.services()));
        localLogs = new LocalLogs(disks.logs());
        LogSettings logSettings = LogSettings.of(configuration);
        LogStore store = logSettings.aggregates()
                ? ports.logStore(configuration, id, users.switchesUsers()).with(link)
                : null;
        LogHandler logs = parts.add(new LogHandler(logSettings, localLogs, store, deletions, stateStore));

        ResourceCache cache =
                new ResourceCache(settings, ports.files(configuration), link, disks.local(), users, deletions);
        NodeEnvironment environment = NodeEnvironment.of(settings, configuration.directory(), System.getenv());
        Workspaces workspaces = new Workspaces(
                settings, disks, recovery.records(), deletions, environment, id, httpPort, services.metadata());
        devices = parts.add(
                new Devices(plugins, offered::configuration, isolation, recovery.devices(), reportNow::release));
        launches = new LaunchCheck(new LaunchProbe(users)::fault, disks);
        containers = new Containers(
                new ContainerRunner(settings, cache, workspaces, devices, isolation, users, localLogs, stateStore),
                services,
                logs,
                stateStore,
                this::launchFault,
                this::containerEnded);
        meter = new UtilisationMeter(() -> resources().capacity().vcores());
        heartbeat = new Heartbeat(link, this::resources, containers, () -> report(logs), reportNow);
        parts.add(() -> stop(isSupervised, logs));

        ScheduledExecutorService timer = Executors.newScheduledThreadPool(TIMER_THREADS, Threads.named("node-timer"));
        parts.add(timer::shutdown);
        scheduleChecks(timer);
        containers.resume(recovered);
        new MemoryMonitor(settings, containers, meter).schedule(timer);
        LogMonitor.of(settings).ifPresent(monitor -> monitor.schedule(timer, containers, disks.logs()));
        logs.schedule(timer);
        Threads.repeat(timer, cache.trimInterval(), cache::trim);
        link.serve(containers);
        heartbeat.start();
    }

    private void scheduleChecks(ScheduledExecutorService timer) {
        Threads.repeat(timer, disks.checkInterval(), disks::check);
        Threads.repeat(timer, disks.checkInterval(), stateStore::probe);
        launches.schedule(timer);
        Threads.repeat(timer, OfferedResources.CHECK_INTERVAL, () -> {
            if (offered.check()) {
                devices.check().join();
            }
        });
        scripts.schedule(timer, reportNow::release);
        labels.schedule(timer);
        devices.schedule(timer);
    }

    private void containerEnded(Exit exit) {
        if (exit.status() != 0) {
            launches.request();
        }
        reportNow.release();
    }

    private StatusReport report(LogHandler logs) {
        return new StatusReport(
                // The ResourceManager ends an unhealthy node's containers, and a launch fault harms none that runs.
                health(containers.isIdle()),
                launchFault().isEmpty(),
                containers.reports(),
                containers.applications(),
                logs.takeUploads(),
                meter.latest(),
                labels.with(devices.inventory().attributes()));
    }

    /** Falls silent first, so that no new work is placed here. To unregister is to give up the node's containers. */
    private void stop(boolean isSupervised, LogHandler logs) throws InterruptedException {
        try {
            heartbeat.stop();
        } finally {
            if (!isSupervised || heartbeat.isRejected()) {
                containers.close();
                heartbeat.unregister();
            } else {
                containers.handOver();
                if (containers.isIdle()) {
                    logs.uploadRunning();
                    heartbeat.unregister();
                } else {
                    LOG.info("The containers of {} go on running, for the next NodeManager to adopt", id);
                }
            }
        }
    }

    /** Why the node can start no container, though its disks may be good. */
    private Optional<String> launchFault() {
        return stateStore.fault().or(launches::fault);
    }

    private NodeResources resources() {
        return offered.with(devices.inventory());
    }

    /** Faults of devices and labels leave a node healthy, since it can still run other work. */
    private StatusReport.Health health(boolean countsLaunchFault) {
        Optional<String> launchFault = launchFault();
        StatusReport.Health health = disks.health();
        List<String> failing = scripts.faults();
        String report = Stream.of(
                        launchFault.stream().toList(),
                        List.of(health.report()),
                        failing,
                        devices.inventory().faults(),
                        labels.faults())
                .flatMap(List::stream)
                .filter(fault -> !fault.isEmpty())
                .collect(Collectors.joining("; "));
        return new StatusReport.Health(
                health.healthy() && failing.isEmpty() && !(countsLaunchFault && launchFault.isPresent()),
                report.substring(0, Math.min(report.length(), LONGEST_REPORT)),
                health.checked());
    }

    @Override
    public NodeId id() {
        return id;
    }

    @Override
    public Activity activity() {
        return new Activity(
                containers.counts(),
                meter.latest(),
                disks.local().use(),
                disks.logs().use());
    }

    @Override
    public Status status() {
        StatusReport.Health health = health(true);
        return new Status(resources().capacity(), health.healthy(), health.report(), health.checked());
    }

    @Override
    public DeviceStatus devices() {
        return devices.status();
    }

    @Override
    public CompletableFuture<Void> checkDevices() {
        offered.check();
        return devices.check();
    }

    @Override
    public void allowFewerDevices(AvailablePlugin version) {
        devices.allowFewerDevices(version);
    }

    @Override
    public CompletableFuture<Void> registered() {
        return heartbeat.registered();
    }

    @Override
    public CompletableFuture<String> failed() {
        return heartbeat.failed();
    }

    @Override
    public boolean isRejected() {
        return heartbeat.isRejected();
    }

    @Override
    public List<ContainerSummary> containers() {
        return containers.summaries();
    }

    @Override
    public Map<ApplicationId, String> applications() {
        return containers.owners();
    }

    @Override
    public boolean mayView(User user, ApplicationId application) {
        return LogViewers.include(disks.logs(), user, application);
    }

    @Override
    public List<ContainerId> containersWithLogs(ApplicationId application) {
        return localLogs.containers(application);
    }

    @Override
    public SortedMap<String, Path> logs(ContainerId container) {
        return localLogs.files(container);
    }

    @Override
    public void close() {
        parts.close();
    }
}
