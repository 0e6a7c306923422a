package dev.bobbin.resourcemanager.policy;

import dev.bobbin.config.Configuration;
import dev.bobbin.daemon.state.StateFile;
import java.io.IOException;
import java.nio.file.Path;
import java.util.Collections;
import java.util.Map;
import java.util.Optional;
import java.util.Properties;
import java.util.TreeMap;
import java.util.stream.Collectors;

/**
 * The properties that stand in for all of {@code capacity-scheduler.xml}, where the site keeps its queues in a store.
 *
 * @param version rises with each change
 * @param properties by their full names, with variables not expanded
 */
public record StoredQueues(long version, Map<String, String> properties) {
    private static final String VERSION = "version";
    private static final String PROPERTY = "property,";
    private static final String REMEDY = "start with the queues of capacity-scheduler.xml";

    public StoredQueues {
        properties = Collections.unmodifiableMap(new TreeMap<>(properties));
    }

    /** Empty until they have been changed or imported. The queue file is in force so long. */
    public static Optional<StoredQueues> read(Path stateDirectory) throws IOException {
        StateFile file = file(stateDirectory);
        Properties stored = file.read();
        if (stored.isEmpty()) {
            return Optional.empty();
        }
        Map<String, String> properties = stored.stringPropertyNames().stream()
                .filter(key -> key.startsWith(PROPERTY))
                .collect(Collectors.toMap(key -> key.substring(PROPERTY.length()), key -> stored.getProperty(key, "")));
        try {
            return Optional.of(new StoredQueues(Long.parseLong(stored.getProperty(VERSION, "")), properties));
        } catch (NumberFormatException e) {
            throw StateFile.unreadable(file.path(), REMEDY);
        }
    }

    /** Those that a start would put in force. */
    static Optional<StoredQueues> inForce(Configuration configuration) throws IOException {
        return QueueSource.orFile(configuration.settings()) == QueueSource.STORE
                ? read(configuration.stateDirectory())
                : Optional.empty();
    }

    /** A configuration as a start would see it. */
    public static Configuration appliedTo(Configuration configuration) throws IOException {
        return inForce(configuration).map(queues -> queues.in(configuration)).orElse(configuration);
    }

    /** A configuration with these in the place of its queue file. */
    public Configuration in(Configuration configuration) {
        return configuration.replacing(QueueSource.FILE_NAME, properties, "The stored queues");
    }

    /** Durably, and in one step. */
    public void write(Path stateDirectory) throws IOException {
        Properties stored = new Properties();
        stored.setProperty(VERSION, Long.toString(version));
        properties.forEach((key, value) -> stored.setProperty(PROPERTY + key, value));
        file(stateDirectory).write(stored);
    }

    private static StateFile file(Path stateDirectory) {
        return new StateFile(
                stateDirectory.resolve("scheduler-conf.properties"),
                "The queues in force. Change them with: yarn schedulerconf",
                REMEDY);
    }
}
