package dev.bobbin.resourcemanager;

import dev.bobbin.config.Configuration;
import dev.bobbin.config.Managers;
import dev.bobbin.daemon.store.LeaderElections;
import dev.bobbin.daemon.store.LocalStores;
import dev.bobbin.daemon.store.SharedStoreFile;
import dev.bobbin.daemon.store.Store;
import dev.bobbin.resourcemanager.recovery.StoreTransfer;
import dev.bobbin.resourcemanager.takeover.ImportCheck;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import org.osgi.service.component.annotations.Activate;
import org.osgi.service.component.annotations.Component;
import org.osgi.service.component.annotations.Reference;

/** Copies the store that {@link ManagerStores} would give a start, without its lock, its claim or its moves. */
@Component
public final class StoreCopies implements ImportCheck.OwnStore {
    private final LocalStores stores;
    private final LeaderElections elections;

    @Activate
    public StoreCopies(@Reference LocalStores stores, @Reference LeaderElections elections) {
        this.stores = stores;
        this.elections = elections;
    }

    @Override
    public Store copy(Configuration configuration) throws IOException {
        boolean isHighlyAvailable = !Managers.ids(configuration.settings()).isEmpty();
        if (!isHighlyAvailable && !ManagerStores.recovers(configuration)) {
            return Store.NONE;
        }
        Path folder = ManagerStores.folder(configuration);
        SharedStoreFile file = new SharedStoreFile(configuration.stateDirectory());
        Store local = Files.notExists(folder) ? Store.NONE : stores.copy(folder);
        return new StoreTransfer(local, file, configuration.settings(), ManagerStores.name(configuration))
                .inForce(isHighlyAvailable, settings -> elections.copy(settings, configuration.directory(), file));
    }
}
