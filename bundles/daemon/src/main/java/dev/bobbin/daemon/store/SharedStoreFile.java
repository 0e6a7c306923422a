package dev.bobbin.daemon.store;

import dev.bobbin.api.settings.Setting;
import dev.bobbin.api.settings.Settings;
import dev.bobbin.daemon.state.StateFile;
import java.io.IOException;
import java.nio.file.Path;
import java.util.Optional;
import java.util.Properties;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/** What a ResourceManager knows of the shared store, kept where those who can write that store cannot change it. Thread-safe. */
public final class SharedStoreFile {
    private static final String LAST_WRITE = "last-write";
    private static final String IS_MEMBER = "member";
    private static final String CHOICE = "keep-store";
    private static final String REMEDY = "trust whichever store ZooKeeper has";
    private static final Pattern SETTING = Pattern.compile(
            "hadoop\\.zk\\..*|yarn\\.resourcemanager\\.(zk-.*|cluster-id|ha\\.automatic-failover\\.zk-base-path)");
    private static final Pattern ADDRESS = Pattern.compile(".*zk[.-]address");

    private final Path stateDirectory;
    private final StateFile file;
    private final Properties values;
    private Properties saved = new Properties();

    public SharedStoreFile(Path stateDirectory) throws IOException {
        this.stateDirectory = stateDirectory;
        file = new StateFile(
                stateDirectory.resolve("zookeeper.properties"),
                "Where the shared store is, and how far it had come.",
                REMEDY);
        values = file.read();
        saved.putAll(values);
        try {
            lastWrite();
            choice();
        } catch (IllegalArgumentException e) {
            throw StateFile.unreadable(file.path(), REMEDY);
        }
    }

    public Path stateDirectory() {
        return stateDirectory;
    }

    /** The time of the latest write that was seen in a sealed store, in epoch milliseconds; zero if no such store was seen. */
    public synchronized long lastWrite() {
        return Long.parseLong(values.getProperty(LAST_WRITE, "0"));
    }

    public synchronized void noteWrite(long time) {
        values.setProperty(LAST_WRITE, Long.toString(Math.max(time, lastWrite())));
    }

    /** The store that the operator has vouched for, until that has been acted on. */
    public synchronized Optional<StoreKind> choice() {
        return Optional.ofNullable(values.getProperty(CHOICE)).map(StoreKind::valueOf);
    }

    /** Forgets all that would speak against it. */
    public synchronized void choose(StoreKind kind) {
        values.remove(LAST_WRITE);
        values.remove(IS_MEMBER);
        values.setProperty(CHOICE, kind.name());
    }

    /** Whether the shared store was the one in force when this ResourceManager last ran. */
    public synchronized boolean isMember() {
        return values.containsKey(IS_MEMBER);
    }

    /** Notes that the shared store is in force, and the settings that lead to it. */
    public synchronized void join(Settings settings) {
        values.keySet().removeIf(key -> SETTING.matcher(key.toString()).matches());
        settings.all().stream()
                .filter(setting -> SETTING.matcher(setting.key()).matches())
                .forEach(setting -> values.setProperty(setting.key(), setting.value()));
        values.setProperty(IS_MEMBER, "true");
        values.remove(CHOICE);
    }

    /** Notes that the local store is in force. */
    public synchronized void leave() {
        values.remove(IS_MEMBER);
        values.remove(CHOICE);
    }

    /** The given settings over those of the last {@link #join}, which may have left the configuration with high availability. */
    public synchronized Settings beneath(Settings settings) {
        boolean hasAddress = settings.all().stream()
                .anyMatch(setting -> ADDRESS.matcher(setting.key()).matches());
        Stream<Setting> earlier = values.stringPropertyNames().stream()
                .filter(key -> SETTING.matcher(key).matches()
                        && !(hasAddress && ADDRESS.matcher(key).matches()))
                .map(key -> new Setting(
                        key, values.getProperty(key, ""), file.path().toString()));
        return new Settings(Stream.concat(earlier, settings.all().stream()).toList());
    }

    /** Makes the changes so far durable. Those who make more meanwhile do not wait for the disk. */
    public void save() throws IOException {
        synchronized (file) {
            Properties now = new Properties();
            synchronized (this) {
                now.putAll(values);
            }
            if (!now.equals(saved)) {
                file.write(now);
                saved = now;
            }
        }
    }
}
