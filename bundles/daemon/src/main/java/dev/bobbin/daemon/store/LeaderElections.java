package dev.bobbin.daemon.store;

import dev.bobbin.api.settings.ConfigurationException;
import dev.bobbin.api.settings.Settings;
import dev.bobbin.daemon.StartCheck;
import java.io.IOException;
import java.nio.file.Path;

/** The service that lets a ResourceManager take part in an election. */
public interface LeaderElections {
    /** Reads the settings that the other methods do, and opens nothing. */
    void check(StartCheck check);

    /**
     * Connects in the background.
     *
     * @param confDirectory in which the files that settings name are looked for
     * @param id that of this ResourceManager
     * @param onChange runs when an election or a claim may have been won or lost; it must not block
     * @throws ConfigurationException for settings that are missing or wrong
     */
    LeaderElection join(Settings settings, Path confDirectory, SharedStoreFile file, String id, Runnable onChange);

    /**
     * Reads the shared store, which is empty if there is none, and changes neither it nor the file. Without a claim, the entries are not
     * known to be the latest, or all of one moment.
     */
    StoreCopy copy(Settings settings, Path confDirectory, SharedStoreFile file) throws IOException;
}
