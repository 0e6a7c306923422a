package dev.bobbin.store.zookeeper;

import dev.bobbin.api.settings.Settings;
import dev.bobbin.daemon.Components;
import dev.bobbin.daemon.store.Store;
import dev.bobbin.daemon.store.ZnodeTrees;
import java.io.IOException;
import java.nio.file.Path;
import org.osgi.service.component.annotations.Component;

/** Offers plain trees of znodes, each on a connection of its own. */
@Component
public final class ZooKeeperTrees implements ZnodeTrees {
    @Override
    public Store open(Settings settings, Path confDirectory, String root) throws IOException {
        return Components.assemble(parts -> {
            ZooKeeperConnection connection =
                    parts.add(new ZooKeeperConnection(ZooKeeperSettings.from(settings, confDirectory, "")));
            connection.await();
            return new ZnodeTree(connection, root);
        });
    }
}
