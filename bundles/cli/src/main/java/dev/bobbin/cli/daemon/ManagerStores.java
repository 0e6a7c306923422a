package dev.bobbin.cli.daemon;

import dev.bobbin.api.settings.Settings;
import dev.bobbin.cli.kit.Services;
import dev.bobbin.config.Configuration;
import dev.bobbin.config.Endpoint;
import dev.bobbin.config.Links;
import dev.bobbin.daemon.Components;
import dev.bobbin.daemon.store.LeaderElection;
import dev.bobbin.daemon.store.LeaderElections;
import dev.bobbin.daemon.store.LocalStores;
import dev.bobbin.daemon.store.ReservedStore;
import dev.bobbin.daemon.store.SharedStoreFile;
import dev.bobbin.daemon.store.Store;
import dev.bobbin.daemon.store.StoreKind;
import dev.bobbin.resourcemanager.recovery.StoreTransfer;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;

/** Opens a ResourceManager's stores. The caller has locked the state directory. */
record ManagerStores(Services services, Configuration configuration, SharedStoreFile file) {
    static ManagerStores of(Services services, Configuration configuration) throws IOException {
        return new ManagerStores(services, configuration, new SharedStoreFile(configuration.stateDirectory()));
    }

    /** Notes, for a ResourceManager that is stopped, that its next start is to go on with one store. */
    static void keep(Services services, Configuration configuration, StoreKind kind) throws IOException {
        try (Components parts = new Components()) {
            parts.add(ResourceManagerDaemon.lock(configuration));
            ManagerStores stores = of(services, configuration);
            stores.transfer(kind == StoreKind.SQLITE ? parts.add(stores.openLocal()) : Store.NONE)
                    .keep(kind);
        }
    }

    /** The local store, with whatever high availability had left in ZooKeeper. */
    Store alone(Components parts) throws IOException {
        Store local = parts.add(openLocal());
        transfer(local).toLocal(settings -> join(settings, name(), () -> {}));
        return local;
    }

    /** For high availability, which makes no local store. */
    StoreTransfer shared(Components parts) throws IOException {
        return transfer(Files.exists(folder()) ? parts.add(openLocal()) : Store.NONE);
    }

    LeaderElection join(Settings settings, String id, Runnable onChange) {
        return services.get(LeaderElections.class).join(settings, configuration.directory(), file, id, onChange);
    }

    private StoreTransfer transfer(Store local) throws IOException {
        return new StoreTransfer(local, file, configuration.settings(), name());
    }

    private String name() {
        return Links.authority(configuration.address(Endpoint.CLIENT));
    }

    private Store openLocal() throws IOException {
        return ReservedStore.open(services.get(LocalStores.class), folder());
    }

    private Path folder() {
        return configuration.stateDirectory().resolve("store");
    }
}
