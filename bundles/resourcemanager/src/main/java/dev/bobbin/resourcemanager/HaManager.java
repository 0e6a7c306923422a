package dev.bobbin.resourcemanager;

import dev.bobbin.api.settings.Settings;
import dev.bobbin.config.AdminToken;
import dev.bobbin.config.Configuration;
import dev.bobbin.config.Endpoint;
import dev.bobbin.config.Links;
import dev.bobbin.config.Managers;
import dev.bobbin.daemon.Components;
import dev.bobbin.daemon.Daemon;
import dev.bobbin.daemon.security.Identities;
import dev.bobbin.daemon.store.LeaderElection;
import dev.bobbin.daemon.store.SharedStoreFile;
import dev.bobbin.daemon.store.StateFolderMirror;
import dev.bobbin.resourcemanager.port.HaStatus;
import dev.bobbin.resourcemanager.port.ManagerWeb;
import dev.bobbin.resourcemanager.port.ResourceManagerProtocols.Endpoints;
import dev.bobbin.resourcemanager.recovery.StoreTransfer;
import dev.bobbin.resourcemanager.takeover.TakeOver;
import java.io.Closeable;
import java.io.IOException;
import java.net.InetSocketAddress;
import java.time.Duration;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.Semaphore;
import java.util.concurrent.TimeUnit;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** A running ResourceManager that is one of several. It starts as a standby, and its {@link FailoverController} decides the rest. */
final class HaManager implements Daemon.Running, HaStatus, FailoverController.Manager {
    private static final Logger LOG = LoggerFactory.getLogger(HaManager.class);
    private static final Duration CHECK_INTERVAL = Duration.ofSeconds(1);
    private static final String WATCH_PORT = "bobbin.failover.watch-port";

    private final Ports ports;
    private final Configuration configuration;
    private final String id;
    private final List<String> ids;
    private final Components parts;
    private final Semaphore changes = new Semaphore(0);
    private final SharedStoreFile file;
    private final StoreTransfer transfer;
    private final LeaderElection election;
    private final FailoverController controller;
    private final ManagerWeb.Server web;
    private final Identities identities;
    private final Endpoints endpoints;

    HaManager(Ports ports, Configuration configuration, String id, Components parts) throws IOException {
        this.ports = ports;
        this.configuration = configuration;
        this.id = id;
        this.parts = parts;
        configuration.requireSupported();
        Settings settings = configuration.settings();
        boolean isAutomatic = Managers.failOverAutomatically(settings);
        watchPort(settings);
        ManagerStores stores = new ManagerStores(ports, configuration, parts);
        identities = ports.login().logIn(configuration, Endpoint.WEB);
        ids = Managers.ids(settings);
        file = stores.file();
        parts.add(file::save);
        transfer = stores.shared();
        election = parts.add(ports.elections().join(settings, configuration.directory(), file, id, changes::release));
        controller = new FailoverController(id, isAutomatic, election, this, changes::release, System::nanoTime);
        web = parts.add(ports.web().bind(configuration, identities));
        web.standBy(this);
        endpoints = parts.add(ports.rpc()
                .open(
                        configuration,
                        identities,
                        Optional.of(new ManualFailover(controller, configuration, identities))));
        parts.add(controller);
    }

    /** Follows the election. */
    @Override
    public int await() throws InterruptedException {
        LOG.info("{}, as the standby {}", StandaloneManager.announcement(configuration), id);
        try {
            election.awaitConnection();
        } catch (IOException e) {
            LOG.debug("The first check will report this: {}", e.getMessage());
        }
        while (true) {
            controller.check();
            if (changes.tryAcquire(CHECK_INTERVAL.toMillis(), TimeUnit.MILLISECONDS)) {
                changes.drainPermits();
            }
        }
    }

    @Override
    public void prepare() throws IOException {
        Configuration onDisk = configuration.reloaded();
        onDisk.requireSupported();
        watchPort(onDisk.settings());
        transfer.follow(election, ids);
    }

    @Override
    public Closeable expectTakeOver() {
        return endpoints.holdPorts(configuration);
    }

    @Override
    public FailoverController.Leadership takeOver() throws IOException {
        Configuration onDisk = configuration.reloaded();
        return Components.assemble(held -> {
            LeaderElection.Claim claim = held.add(election.claim());
            transfer.toShared(election, claim, ids);
            StateFolderMirror mirror = new StateFolderMirror(onDisk.stateDirectory());
            mirror.pull(claim);
            boolean hasImported = new TakeOver(ports.hadoop(), onDisk, claim).importIfDue(identities);
            // Before the first push, so that all ResourceManagers take the same token.
            AdminToken.readOrCreate(onDisk.stateDirectory());
            if (hasImported) {
                // Once the term has begun, nobody imports the labels and queues again.
                mirror.push(claim);
            }
            Term term = held.add(
                    Term.begin(ports, onDisk, identities, endpoints, claim, () -> mirror.push(claim), LOG::warn));
            mirror.push(claim);
            term.store().addSaver(() -> mirror.push(claim));
            held.add(() -> web.standBy(this));
            web.serve(term.manager(), this);
            admitWatchers(claim, onDisk, held);
            return new ClaimedTerm(held, claim, term, mirror, file);
        });
    }

    /** Zero stands for any port, and -1 for none. */
    static int watchPort(Settings settings) {
        return (int) settings.integer(WATCH_PORT, 0, -1, 65_535);
    }

    private static void admitWatchers(LeaderElection.Claim claim, Configuration onDisk, Components held) {
        int port = watchPort(onDisk.settings());
        try {
            if (port >= 0) {
                held.add(claim.admitWatchers(
                        InetSocketAddress.createUnresolved(
                                onDisk.bindAddress(Endpoint.ADMIN).getHostString(), port),
                        onDisk.address(Endpoint.ADMIN).getHostString()));
            }
        } catch (IOException e) {
            LOG.warn(
                    "No standby can watch this ResourceManager ({}), so its death would go unnoticed until its session ends: {}",
                    WATCH_PORT,
                    e.getMessage());
        }
    }

    private record ClaimedTerm(
            Components parts, LeaderElection.Claim claim, Term term, StateFolderMirror mirror, SharedStoreFile file)
            implements FailoverController.Leadership {
        @Override
        public boolean isHeld() {
            return claim.isHeld();
        }

        @Override
        public boolean isLost() {
            return claim.isLost();
        }

        @Override
        public boolean hasFailed() {
            return term.failure().isDone();
        }

        @Override
        public Optional<String> storeFault() {
            return term.store().journal().fault();
        }

        @Override
        public void share() throws IOException {
            mirror.push(claim);
            file.save();
        }

        @Override
        public void close() {
            parts.close();
        }
    }

    @Override
    public String store() {
        return "ZooKeeper";
    }

    @Override
    public Optional<String> problem() {
        return controller.problem();
    }

    @Override
    public String connection() {
        return election.isConnected() ? "CONNECTED" : "CONNECTING";
    }

    @Override
    public Optional<String> leader() {
        return election.lastClaimant()
                .filter(other -> !other.equals(id) && ids.contains(other))
                .map(other -> Links.authority(configuration.ofManager(other).address(Endpoint.WEB)));
    }

    @Override
    public void close() {
        parts.close();
    }
}
