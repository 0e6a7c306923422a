package dev.bobbin.daemon.store;

import dev.bobbin.api.settings.Settings;
import java.io.IOException;
import java.nio.file.Path;

/** The service that opens what another program keeps in ZooKeeper. */
@FunctionalInterface
public interface ZnodeTrees {
    /**
     * The znodes beneath one, by their paths from there. Only a commit changes anything. It makes missing parents, and needs a
     * znode's children removed before the znode.
     *
     * @param confDirectory in which the files that settings name are looked for
     * @throws ConfigurationException for settings that are missing or wrong
     */
    Store open(Settings settings, Path confDirectory, String root) throws IOException;
}
