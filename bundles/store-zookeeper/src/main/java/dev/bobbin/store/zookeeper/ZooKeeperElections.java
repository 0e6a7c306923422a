package dev.bobbin.store.zookeeper;

import dev.bobbin.api.settings.Settings;
import dev.bobbin.daemon.StartCheck;
import dev.bobbin.daemon.store.LeaderElection;
import dev.bobbin.daemon.store.LeaderElections;
import dev.bobbin.daemon.store.SharedStoreFile;
import dev.bobbin.daemon.store.StoreCopy;
import java.io.IOException;
import java.nio.file.Path;
import org.osgi.service.component.annotations.Component;

/** Offers elections on ZooKeeper. */
@Component
public final class ZooKeeperElections implements LeaderElections {
    @Override
    public LeaderElection join(
            Settings settings, Path confDirectory, SharedStoreFile file, String id, Runnable onChange) {
        return new ZooKeeperElection(ZooKeeperSettings.from(settings, confDirectory), file, id, onChange);
    }

    @Override
    public StoreCopy copy(Settings settings, Path confDirectory, SharedStoreFile file) throws IOException {
        try (ZooKeeperConnection connection =
                new ZooKeeperConnection(ZooKeeperSettings.from(settings, confDirectory))) {
            connection.await();
            return new SharedStore(connection.znodes(), file).copy();
        }
    }

    @Override
    public void check(StartCheck check) {
        check.read(() ->
                ZooKeeperSettings.from(check.settings(), check.configuration().directory()));
    }
}
