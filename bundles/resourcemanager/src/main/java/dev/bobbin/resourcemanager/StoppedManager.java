package dev.bobbin.resourcemanager;

import dev.bobbin.config.Configuration;
import dev.bobbin.config.Endpoint;
import dev.bobbin.daemon.Components;
import dev.bobbin.daemon.store.StateFolderMirror;
import dev.bobbin.daemon.store.Store;
import dev.bobbin.resourcemanager.recovery.ApplicationStore;
import dev.bobbin.resourcemanager.recovery.StateBackup;
import dev.bobbin.resourcemanager.takeover.RunningManagers;
import dev.bobbin.resourcemanager.takeover.TakeOver;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Optional;

/** The state of a cluster whose ResourceManagers are all stopped. None can start on this state directory until it is closed. */
public final class StoppedManager implements AutoCloseable {
    private final Components parts;
    private final Path stateDirectory;
    private final Store store;
    private final ApplicationStore.Saver share;
    private final TakeOver takeOver;

    /** @param id its own under high availability */
    StoppedManager(Ports ports, Configuration configuration, Optional<String> id, Components parts) throws IOException {
        this.parts = parts;
        stateDirectory = configuration.stateDirectory();
        requireOwner(stateDirectory);
        RunningManagers.requireNone(configuration);
        ManagerStores stores = new ManagerStores(ports, configuration, parts);
        ports.login().logIn(configuration, Endpoint.WEB);
        if (id.isPresent()) {
            Store claim = stores.claimed(id.get());
            StateFolderMirror mirror = new StateFolderMirror(stateDirectory);
            mirror.pull(claim);
            store = claim;
            share = () -> mirror.push(claim);
        } else {
            store = ManagerStores.recovers(configuration) ? stores.alone() : Store.NONE;
            share = () -> {};
        }
        takeOver = new TakeOver(ports.hadoop(), configuration, store);
    }

    /** Files that root wrote would be of no use to either daemon. */
    private static void requireOwner(Path directory) throws IOException {
        if (Files.exists(directory) && !Files.getOwner(directory).equals(Files.getOwner(Path.of("/proc/self")))) {
            throw new IOException(
                    "Run this as " + Files.getOwner(directory).getName() + ", who owns " + directory + ".");
        }
    }

    public TakeOver takeOver() {
        return takeOver;
    }

    /** Replaces the state by that of a backup. */
    public void restore(Path backup) throws IOException {
        new StateBackup(store, stateDirectory).restore(backup, share);
    }

    @Override
    public void close() {
        parts.close();
    }
}
