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
import dev.bobbin.host.PluginCatalog;
import dev.bobbin.node.DeviceStatus;
import dev.bobbin.node.NodeManager;
import dev.bobbin.node.container.Containers;
import dev.bobbin.node.container.MemoryMonitor;
import dev.bobbin.node.container.Runner;
import dev.bobbin.node.container.UtilisationMeter;
import dev.bobbin.node.device.Devices;
import dev.bobbin.node.disk.Disks;
import dev.bobbin.node.disk.Janitor;
import dev.bobbin.node.isolation.Isolation;
import dev.bobbin.node.label.NodeLabels;
import dev.bobbin.node.launch.NodeEnvironment;
import dev.bobbin.node.launch.Workspaces;
import dev.bobbin.node.localise.ResourceCache;
import dev.bobbin.node.logs.LocalLogs;
import dev.bobbin.node.logs.LogKeeper;
import dev.bobbin.node.port.AuxiliaryServices;
import dev.bobbin.node.port.ClusterLink;
import dev.bobbin.node.port.Exit;
import dev.bobbin.node.port.LogStore;
import dev.bobbin.node.port.NodePorts;
import dev.bobbin.node.port.NodeResources;
import dev.bobbin.node.port.StatusReport;
import dev.bobbin.node.process.Account;
import dev.bobbin.node.process.Reaper;
import dev.bobbin.node.recovery.Legacy;
import dev.bobbin.node.recovery.Logbook;
import dev.bobbin.node.recovery.RecoveryFolder;
import dev.bobbin.node.user.LaunchProbe;
import dev.bobbin.node.user.Tenants;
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
final class Node implements NodeManager {
    private static final Logger LOG = LoggerFactory.getLogger(Node.class);
    // One for each periodic task, so that a hung disk does not stop the memory monitor.
    private static final int TIMER_THREADS = 13 + HealthScripts.MOST;
    // Every heartbeat carries it.
    private static final int LONGEST_REPORT = 8192;

    private final Semaphore news = new Semaphore(0);
    private final Components parts;
    private final NodeId id;
    private final Offering offering;
    private final Disks disks;
    private final LocalLogs localLogs;
    private final Devices devices;
    private final NodeLabels labels;
    private final HealthScripts scripts;
    private final Logbook logbook;
    private final LaunchCheck launches;
    private final Containers containers;
    private final Heartbeat heartbeat;

    /** Whatever it opens goes into {@code parts}, for the caller to close if it throws. */
    Node(
            Configuration configuration,
            int httpPort,
            NodePorts ports,
            LocalStores stores,
            PluginCatalog plugins,
            Components parts)
            throws IOException {
        this.parts = parts;
        Settings settings = configuration.settings();
        UnsupportedSettings.check(settings);
        offering = new Offering(configuration);
        labels = new NodeLabels(offering::configuration);

        scripts = new HealthScripts(configuration);
        Tenants tenants = new Tenants(configuration, Account.current());
        disks = parts.add(new Disks(settings, tenants.switchesUsers()));
        disks.claim();
        Janitor janitor = parts.add(new Janitor(settings));
        Reaper reaper = new Reaper(settings);
        RecoveryFolder recovery =
                parts.add(RecoveryFolder.claim(configuration, disks.local().all()));
        boolean isSupervised = settings.flag(RecoveryFolder.SETTINGS + "supervised", true) && recovery.isEnabled();
        logbook = parts.add(
                new Logbook(parts.add(recovery.openStore(stores, disks.local().all()))));
        Legacy legacy = logbook.read();
        new Leftovers(disks.local(), legacy).remove(recovery.records(), disks.local(), reaper, janitor);
        tenants.adopt(disks.local().all());
        Isolation isolation = parts.add(
                new Isolation(configuration, disks.local(), reaper, tenants, offering::vcores, logbook::running));

        ClusterLink link = parts.add(ports.link(configuration, httpPort, logbook.journal()));
        id = link.id();
        AuxiliaryServices services =
                parts.add(ports.auxiliaryServices(configuration, disks.local(), recovery.services()));
        localLogs = new LocalLogs(disks.logs());
        LogStore store = settings.flag("yarn.log-aggregation-enable", false)
                ? ports.logStore(configuration, id, tenants.switchesUsers())
                : null;
        LogKeeper logs = parts.add(new LogKeeper(settings, localLogs, store, janitor, logbook));

        ResourceCache cache = new ResourceCache(settings, ports.files(configuration), disks.local(), tenants, janitor);
        NodeEnvironment environment = NodeEnvironment.of(settings, configuration.directory(), System.getenv());
        Workspaces workspaces = new Workspaces(
                settings, disks, recovery.records(), janitor, environment, id, httpPort, services.metadata());
        devices = parts.add(new Devices(plugins, offering::configuration, isolation, news::release));
        launches = new LaunchCheck(new LaunchProbe(tenants)::fault, disks);
        containers = new Containers(
                new Runner(settings, cache, workspaces, devices, isolation, tenants, localLogs, logbook),
                services,
                logs,
                logbook,
                this::obstacle,
                this::containerEnded);
        UtilisationMeter meter = new UtilisationMeter(() -> supply().capacity().vcores());
        heartbeat = new Heartbeat(link, this::supply, containers, () -> report(logs, meter), news);
        parts.add(() -> stop(isSupervised, logs));

        ScheduledExecutorService timer = Executors.newScheduledThreadPool(TIMER_THREADS, Threads.named("node-timer"));
        parts.add(timer::shutdown);
        watchSurroundings(timer);
        containers.resume(legacy);
        new MemoryMonitor(settings, containers, meter).schedule(timer);
        logs.schedule(timer);
        Threads.repeat(timer, cache.trimInterval(), cache::trim);
        link.serve(containers);
        heartbeat.start();
    }

    private void watchSurroundings(ScheduledExecutorService timer) {
        Threads.repeat(timer, disks.checkInterval(), disks::check);
        Threads.repeat(timer, disks.checkInterval(), logbook::probe);
        launches.schedule(timer);
        Threads.repeat(timer, Offering.CHECK_INTERVAL, () -> {
            if (offering.check()) {
                devices.check().join();
            }
        });
        scripts.schedule(timer, news::release);
        labels.schedule(timer);
        devices.schedule(timer);
    }

    private void containerEnded(Exit exit) {
        if (exit.status() != 0) {
            launches.request();
        }
        news.release();
    }

    private StatusReport report(LogKeeper logs, UtilisationMeter meter) {
        return new StatusReport(
                // The ResourceManager ends an unhealthy node's containers, and an obstacle harms none that runs.
                health(containers.isIdle()),
                obstacle().isEmpty(),
                containers.reports(),
                containers.applications(),
                logs.takeUploads(),
                meter.latest(),
                labels.with(devices.inventory().attributes()));
    }

    /** Falls silent first, so that no new work is placed here. To unregister is to give up the node's containers. */
    private void stop(boolean isSupervised, LogKeeper logs) throws InterruptedException {
        try {
            heartbeat.stop();
        } finally {
            if (!isSupervised || heartbeat.isDismissed()) {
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
    private Optional<String> obstacle() {
        return logbook.fault().or(launches::fault);
    }

    private NodeResources supply() {
        return offering.with(devices.inventory());
    }

    /** Faults of devices and labels leave a node healthy, since it can still run other work. */
    private StatusReport.Health health(boolean countsObstacle) {
        Optional<String> obstacle = obstacle();
        StatusReport.Health health = disks.health();
        List<String> failing = scripts.faults();
        String report = Stream.of(
                        obstacle.stream().toList(),
                        List.of(health.report()),
                        failing,
                        devices.inventory().faults(),
                        labels.faults())
                .flatMap(List::stream)
                .filter(fault -> !fault.isEmpty())
                .collect(Collectors.joining("; "));
        return new StatusReport.Health(
                health.healthy() && failing.isEmpty() && !(countsObstacle && obstacle.isPresent()),
                report.substring(0, Math.min(report.length(), LONGEST_REPORT)),
                health.checked());
    }

    @Override
    public NodeId id() {
        return id;
    }

    @Override
    public Status status() {
        StatusReport.Health health = health(true);
        return new Status(supply().capacity(), health.healthy(), health.report(), health.checked());
    }

    @Override
    public DeviceStatus devices() {
        return devices.status();
    }

    @Override
    public CompletableFuture<Void> checkDevices() {
        offering.check();
        return devices.check();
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
    public boolean isDismissed() {
        return heartbeat.isDismissed();
    }

    @Override
    public List<Resident> containers() {
        return containers.residents();
    }

    @Override
    public Map<ApplicationId, String> applications() {
        return containers.owners();
    }

    @Override
    public boolean mayView(User user, ApplicationId application) {
        return localLogs.mayView(user, application);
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
