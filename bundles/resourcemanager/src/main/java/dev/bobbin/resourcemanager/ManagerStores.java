package dev.bobbin.resourcemanager;

import dev.bobbin.config.Configuration;
import dev.bobbin.config.Endpoint;
import dev.bobbin.config.Links;
import dev.bobbin.config.Managers;
import dev.bobbin.daemon.Components;
import dev.bobbin.daemon.state.DirectoryLock;
import dev.bobbin.daemon.store.LeaderElection;
import dev.bobbin.daemon.store.ReservedStore;
import dev.bobbin.daemon.store.SharedStoreFile;
import dev.bobbin.daemon.store.Store;
import dev.bobbin.daemon.store.StoreKind;
import dev.bobbin.resourcemanager.recovery.StoreTransfer;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** A ResourceManager's state directory, and the stores that it opens. They are closed with the components. */
final class ManagerStores {
    private final Ports ports;
    private final Configuration configuration;
    private final Components parts;
    private @Nullable SharedStoreFile file;

    /** Locks the state directory. */
    ManagerStores(Ports ports, Configuration configuration, Components parts) throws IOException {
        this.ports = ports;
        this.configuration = configuration;
        this.parts = parts;
        parts.add(DirectoryLock.take(
                configuration.stateDirectory(),
                "ResourceManager",
                "Stop it, or give this one its own bobbin.state-dir."));
    }

    /** Read at first use, which a ResourceManager without recovery never makes. */
    SharedStoreFile file() throws IOException {
        if (file == null) {
            file = new SharedStoreFile(configuration.stateDirectory());
        }
        return file;
    }

    /** Notes that the next start is to go on with one store. */
    void keep(StoreKind kind) throws IOException {
        transfer(kind == StoreKind.SQLITE ? openLocal() : Store.NONE).keep(kind);
    }

    /** Whether one without high availability has a store. */
    static boolean recovers(Configuration configuration) {
        return configuration.settings().flag("yarn.resourcemanager.recovery.enabled", true);
    }

    /** The local store, with whatever high availability had left in ZooKeeper. */
    Store alone() throws IOException {
        SharedStoreFile shared = file();
        Store local = openLocal();
        transfer(local)
                .toLocal(settings -> ports.elections()
                        .join(settings, configuration.directory(), shared, name(configuration), () -> {}));
        return local;
    }

    /** For high availability, which makes no local store. */
    StoreTransfer shared() throws IOException {
        return transfer(Files.exists(folder(configuration)) ? openLocal() : Store.NONE);
    }

    /** The shared store, taken without an election, as by a ResourceManager that knows all others to be stopped. */
    Store claimed(String id) throws IOException {
        SharedStoreFile shared = file();
        parts.add(shared::save);
        StoreTransfer transfer = shared();
        LeaderElection election = parts.add(
                ports.elections().join(configuration.settings(), configuration.directory(), shared, id, () -> {}));
        election.awaitConnection();
        List<String> ids = Managers.ids(configuration.settings());
        transfer.follow(election, ids);
        LeaderElection.Claim claim = parts.add(election.claim());
        transfer.toShared(election, claim, ids);
        return claim;
    }

    private StoreTransfer transfer(Store local) throws IOException {
        return new StoreTransfer(local, file(), configuration.settings(), name(configuration));
    }

    static String name(Configuration configuration) {
        return Links.authority(configuration.address(Endpoint.CLIENT));
    }

    private Store openLocal() throws IOException {
        return parts.add(ReservedStore.open(ports.stores(), folder(configuration)));
    }

    static Path folder(Configuration configuration) {
        return configuration.stateDirectory().resolve("store");
    }
}
