package dev.bobbin.resourcemanager.policy;

import dev.bobbin.api.settings.Faults;
import dev.bobbin.api.settings.Settings;
import java.util.Locale;

/** Where Capacity's queues are kept, which decides whether they can be edited without their file. */
public enum QueueSource {
    FILE,
    /** Edits last until the ResourceManager stops being the active one. */
    MEMORY,
    /** Whichever of Hadoop's stores is named, edits are {@link StoredQueues}. */
    STORE;

    static final String KEY = "yarn.scheduler.configuration.store.class";
    static final String FILE_NAME = "capacity-scheduler.xml";

    /** Throws {@link ConfigurationException} for a store that Hadoop does not ship. */
    public static QueueSource of(Settings settings) {
        return settings.parse(KEY, text -> switch (text.toLowerCase(Locale.ROOT)) {
                    case "file" -> FILE;
                    case "memory" -> MEMORY;
                    case "leveldb", "zk", "fs" -> STORE;
                    default ->
                        throw new IllegalArgumentException(
                                "'" + text + "' is not supported; use file, memory, leveldb, zk or fs");
                })
                .orElse(FILE);
    }

    /** For before the policies are loaded, which reports a fault in the setting with all others. */
    static QueueSource orFile(Settings settings) {
        return new Faults().read(() -> of(settings), FILE);
    }
}
