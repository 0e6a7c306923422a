package dev.bobbin.cli.daemon;

import dev.bobbin.cli.kit.Services;
import dev.bobbin.config.Configuration;
import dev.bobbin.config.Endpoint;
import dev.bobbin.config.Links;
import dev.bobbin.config.Managers;
import dev.bobbin.daemon.Components;
import dev.bobbin.daemon.security.Identities;
import dev.bobbin.daemon.security.LoginService;
import dev.bobbin.daemon.store.LeaderElection;
import dev.bobbin.daemon.store.SharedStoreFile;
import dev.bobbin.daemon.store.StateFolderMirror;
import dev.bobbin.resourcemanager.recovery.StoreTransfer;
import dev.bobbin.resourcemanager.service.ResourceManagerProtocols;
import dev.bobbin.resourcemanager.service.ResourceManagerProtocols.Failover;
import dev.bobbin.resourcemanager.service.ResourceManagerProtocols.Station;
import dev.bobbin.web.ActiveManager;
import dev.bobbin.web.Standing;
import dev.bobbin.web.WebServer;
import dev.bobbin.web.api.AdminToken;
import java.io.IOException;
import java.time.Duration;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.Semaphore;
import java.util.concurrent.TimeUnit;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** A running ResourceManager that is one of several. It is active while it holds a claim on their store. Thread-safe. */
final class Candidate implements Failover, Standing, AutoCloseable {
    private static final Logger LOG = LoggerFactory.getLogger(Candidate.class);
    private static final Duration REVIEW = Duration.ofSeconds(1);
    /** After a failure to take over, so that one who cannot lead leaves room for one who can. */
    private static final Duration REST = Duration.ofSeconds(5);

    private final Services services;
    private final Configuration configuration;
    private final String id;
    private final boolean isAutomatic;
    private final Semaphore changes = new Semaphore(0);
    private final Components parts;
    private final List<String> ids;
    private final SharedStoreFile file;
    private final StoreTransfer transfer;
    private final LeaderElection ensemble;
    private final WebServer web;
    private final Station station;

    private volatile @Nullable Tenure tenure;
    private volatile Optional<String> lastFailure = Optional.empty();

    /** What its last look as a standby found in the way of a takeover. */
    private volatile Optional<String> unreadiness;

    private boolean isInLine;
    private long restsUntil = System.nanoTime();
    private boolean isClosed;

    private record Tenure(
            Components parts, LeaderElection.Claim claim, StateFolderMirror mirror, ActiveManager manager) {}

    private Candidate(Services services, Configuration configuration, String id, Components parts) throws IOException {
        this.services = services;
        this.configuration = configuration;
        this.id = id;
        this.parts = parts;
        configuration.requireSupported();
        isAutomatic = Managers.failOverAutomatically(configuration.settings());
        parts.add(ResourceManagerDaemon.lock(configuration));
        Identities identities = services.get(LoginService.class).logIn(configuration, Endpoint.WEB);
        ids = Managers.ids(configuration.settings());
        ManagerStores stores = ManagerStores.of(services, configuration);
        file = stores.file();
        parts.add(file::save);
        transfer = stores.shared(parts);
        ensemble = parts.add(stores.join(configuration.settings(), id, changes::release));
        unreadiness = Optional.of("The ResourceManager " + id + " has not reached ZooKeeper yet.");
        web = parts.add(WebServer.bind(configuration, Endpoint.WEB, identities));
        web.standBy(this);
        station = parts.add(services.get(ResourceManagerProtocols.class).open(configuration, Optional.of(this)));
    }

    /** Returns as a standby. */
    static Candidate start(Services services, Configuration configuration, String id) throws IOException {
        return Components.assemble(parts -> new Candidate(services, configuration, id, parts));
    }

    /** Follows the election until it is interrupted. */
    void run() throws InterruptedException {
        try {
            ensemble.awaitConnection();
        } catch (IOException e) {
            LOG.debug("The first look will report this: {}", e.getMessage());
        }
        while (true) {
            review();
            if (changes.tryAcquire(REVIEW.toMillis(), TimeUnit.MILLISECONDS)) {
                changes.drainPermits();
            }
        }
    }

    /** Only one that could take over stands for election. It joins the line at the back. */
    private void stand(boolean isReady) throws IOException {
        if (isAutomatic && isReady != isInLine) {
            isInLine = isReady;
            if (isReady) {
                ensemble.stand();
            } else {
                ensemble.withdraw();
            }
        }
    }

    /** Keeps up with the store, and finds out whether a takeover would work. */
    private void prepare() throws IOException {
        Optional<String> found = Optional.empty();
        try {
            configuration.reloaded().requireSupported();
            transfer.follow(ensemble, ids);
        } catch (IOException | RuntimeException e) {
            found = Optional.of("The ResourceManager " + id + " could not take over: " + e.getMessage());
        }
        if (!found.equals(unreadiness)) {
            found.ifPresentOrElse(LOG::warn, () -> LOG.info("The ResourceManager {} is ready to take over", id));
        }
        unreadiness = found;
        stand(found.isEmpty());
    }

    private synchronized void review() {
        Tenure current = tenure;
        try {
            if (current != null
                    && (current.claim().isLost()
                            || current.manager().kernel().failed().isDone())) {
                become(false);
            } else if (current != null) {
                // The guard and the plugin folders change files without an administrator's call.
                current.mirror().push(current.claim());
                file.save();
            } else {
                prepare();
                if (ensemble.isElected() && System.nanoTime() - restsUntil >= 0) {
                    become(true);
                }
            }
        } catch (IOException e) {
            LOG.debug("Will try again: {}", e.getMessage());
        }
    }

    @Override
    public synchronized void become(boolean active) throws IOException {
        if (isClosed || active == (tenure != null)) {
            return;
        }
        if (!active) {
            stepDown();
            LOG.info("The ResourceManager {} is a standby", id);
            stand(false);
            changes.release();
            return;
        }
        prepare();
        if (unreadiness.isPresent()) {
            throw new IOException(unreadiness.get());
        }
        try {
            tenure = Components.assemble(this::takeOver);
            lastFailure = Optional.empty();
            LOG.info("The ResourceManager {} is active", id);
        } catch (IOException | RuntimeException e) {
            String cause = "The ResourceManager " + id + " has failed to take over: " + e.getMessage();
            LOG.error("{}", cause);
            // A broken connection says nothing of the next attempt.
            lastFailure = Optional.of(cause).filter(same -> ensemble.isConnected());
            restsUntil = System.nanoTime() + REST.toNanos();
            stand(false);
            throw new IOException(cause, e);
        }
    }

    private Tenure takeOver(Components held) throws IOException {
        Configuration onDisk = configuration.reloaded();
        LeaderElection.Claim claim = held.add(ensemble.claim());
        transfer.toShared(ensemble, claim, ids);
        StateFolderMirror mirror = new StateFolderMirror(onDisk.stateDirectory());
        mirror.pull(claim);
        AdminToken.readOrCreate(onDisk.stateDirectory());
        ActiveManager manager = held.add(Term.begin(services, onDisk, station, claim, LOG::warn))
                .manager();
        mirror.push(claim);
        manager.archive().include(() -> mirror.push(claim));
        held.add(() -> web.standBy(this));
        web.serve(manager, this);
        return new Tenure(held, claim, mirror, manager);
    }

    private void stepDown() {
        Tenure last = tenure;
        tenure = null;
        if (last != null) {
            last.parts().close();
        }
    }

    @Override
    public boolean isActive() {
        Tenure current = tenure;
        return current != null && current.claim().isHeld();
    }

    @Override
    public Optional<String> hindrance() {
        Tenure current = tenure;
        if (current == null) {
            return unreadiness.or(() -> lastFailure);
        }
        return ensemble.isConnected() && current.claim().isHeld()
                ? current.manager().archive().journal().fault()
                : Optional.of("The ResourceManager " + id + " has no connection to ZooKeeper.");
    }

    @Override
    public String store() {
        return "ZooKeeper";
    }

    @Override
    public String connection() {
        return ensemble.isConnected() ? "CONNECTED" : "CONNECTING";
    }

    @Override
    public Optional<String> leader() {
        return ensemble.lastClaimant()
                .filter(other -> !other.equals(id)
                        && Managers.ids(configuration.settings()).contains(other))
                .map(other -> Links.authority(configuration.ofManager(other).address(Endpoint.WEB)));
    }

    @Override
    public synchronized void close() {
        isClosed = true;
        stepDown();
        parts.close();
    }
}
