package dev.bobbin.host.framework;

import dev.bobbin.daemon.state.StateFile;
import dev.bobbin.host.LeftOutPlugin;
import dev.bobbin.host.PluginJar;
import java.io.Flushable;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Collection;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Properties;
import java.util.Set;
import java.util.TreeMap;
import java.util.function.BiConsumer;
import java.util.function.Predicate;
import java.util.stream.IntStream;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Keeps on disk which installed plugins run, so that the start after a death can leave out those that may have caused it.
 * {@code Runtime.halt}, a full heap and the kernel's killer give no warning and look like {@code kill -9}, so the record is written
 * beforehand. Not thread-safe.
 */
final class CrashRecord {
    static final String FILE = "plugin-crashes.properties";

    private static final Logger LOG = LoggerFactory.getLogger(CrashRecord.class);
    private static final int DEATHS_OF_A_PROVEN_PLUGIN = 3;

    /** Deaths that are further apart are no loop, and are no evidence against a plugin that has proved itself. */
    private static final Duration DEATHS_COUNT_FOR = Duration.ofMinutes(30);

    private static final String RUNNING = "running.";
    private static final String PROVEN = "proven.";
    private static final String LEFT_OUT = "left-out.";
    private static final String DEATH = "death.";

    /** How much of a plugin's code runs. */
    enum Activity {
        /** Only what it began when it was activated. */
        IDLE,
        IN_FORCE,
        /** It is being activated, created or rehearsed. */
        TRIED
    }

    /**
     * Where and when a daemon runs.
     *
     * @param boot changes each time that the machine starts
     * @param process tells this JVM from all others. It may have several terms as the active ResourceManager
     */
    record Machine(String name, String boot, String process) {}

    private final StateFile file;
    private final Flushable share;
    private final Machine machine;
    private final Map<String, Activity> running = new TreeMap<>();
    private final Set<String> proven = new HashSet<>();
    private final Map<String, LeftOutPlugin> leftOut = new TreeMap<>();
    private final List<Long> deaths = new ArrayList<>();
    private final boolean isFirst;
    private boolean isHeapFull;
    private Properties saved;
    private boolean isFailing;

    /**
     * Reads what the last run has left, and draws the conclusions if that did not {@link #stop}.
     *
     * @param share passes the file on to the daemons that may take over
     */
    CrashRecord(Path stateDirectory, Flushable share, Machine machine, long now) throws IOException {
        this.share = share;
        this.machine = machine;
        file = new StateFile(
                stateDirectory.resolve(FILE),
                "The installed plugins that run, and those that are left out after a crash.",
                "start with every installed plugin");
        isFirst = Files.notExists(file.path());
        saved = file.read();
        try {
            read(RUNNING, (origin, value) -> running.put(origin, Activity.valueOf(value)));
            read(PROVEN, (origin, value) -> proven.add(origin));
            read(DEATH, (index, at) -> deaths.add(Long.parseLong(at)));
            read(LEFT_OUT, (origin, value) -> {
                String[] parts = value.split(" ", 2);
                leftOut.put(origin, new LeftOutPlugin(origin, Long.parseLong(parts[0]), parts[parts.length - 1]));
            });
        } catch (IllegalArgumentException e) {
            throw StateFile.unreadable(file.path(), file.remedy());
        }
        boolean hasRebooted = machine.name().equals(saved.getProperty("machine"))
                && !machine.boot().equals(saved.getProperty("boot"));
        boolean wasHeapFull = saved.containsKey("heap-full");
        boolean isAlive = machine.process().equals(saved.getProperty("process"));
        if (!running.isEmpty() && !isAlive && (wasHeapFull || !hasRebooted)) {
            judgeDeath(wasHeapFull, now);
        }
        running.clear();
        save();
    }

    private void read(String prefix, BiConsumer<String, String> entry) {
        saved.stringPropertyNames().stream()
                .filter(key -> key.startsWith(prefix))
                .forEach(key -> entry.accept(key.substring(prefix.length()), saved.getProperty(key)));
    }

    private void judgeDeath(boolean wasHeapFull, long now) {
        deaths.removeIf(at -> now - at > DEATHS_COUNT_FOR.toMillis());
        deaths.add(now);
        String death = wasHeapFull ? "The daemon ran out of memory" : "The daemon died";
        Predicate<String> isUnproven = origin -> !proven.contains(origin);
        if (blame(is(Activity.TRIED).and(isUnproven), death + " while the plugin was being started or rehearsed.", now)
                || blame(is(Activity.IN_FORCE).and(isUnproven), death + " before the plugin had proved itself.", now)) {
            return;
        }
        boolean isRepeated = deaths.size() >= DEATHS_OF_A_PROVEN_PLUGIN;
        String cause = isRepeated ? "The daemon died " + deaths.size() + " times in half an hour" : death;
        boolean isSettled = (wasHeapFull || isRepeated)
                && blame(is(Activity.IDLE).negate(), cause + " with the plugin in force.", now);
        if (isRepeated && !isSettled) {
            blame(is(Activity.IDLE), cause + " with the plugin installed.", now);
        }
    }

    private Predicate<String> is(Activity activity) {
        return origin -> running.get(origin) == activity;
    }

    /** Of several versions of a bundle only the highest is blamed, so that the one before can take over. */
    private boolean blame(Predicate<String> isSuspect, String cause, long now) {
        List<String> suspects = running.keySet().stream().filter(isSuspect).toList();
        suspects.stream()
                .filter(origin -> suspects.stream().noneMatch(other -> isOlder(origin, other)))
                .forEach(origin -> leaveOut(origin, cause, now));
        return !suspects.isEmpty();
    }

    private static boolean isOlder(String origin, String other) {
        String[] one = origin.split("@", 2);
        String[] two = other.split("@", 2);
        return one[0].equals(two[0]) && PluginJar.isOlder(one[1], two[1]);
    }

    private void leaveOut(String origin, String cause, long now) {
        leftOut.put(origin, new LeftOutPlugin(origin, now, cause));
        proven.remove(origin);
        deaths.clear();
    }

    /** Whether no earlier run has kept a record. */
    boolean isFirst() {
        return isFirst;
    }

    List<LeftOutPlugin> leftOut() {
        return List.copyOf(leftOut.values());
    }

    /** The next {@link #note} stores it. */
    void prove(Collection<String> origins) {
        proven.addAll(origins);
    }

    /** Replaces all that runs. A plugin that has once proved itself stays proven. */
    void note(Map<String, Activity> activities, Collection<String> haveProved, boolean heapIsFull) {
        running.clear();
        running.putAll(activities);
        proven.addAll(haveProved);
        isHeapFull = heapIsFull;
        save();
    }

    /** For a death whose cause is known, so that nothing else is blamed. */
    void exited(String origin, long now) {
        leaveOut(origin, "It called System.exit.", now);
        stop();
    }

    /** Gives a bundle a new start, when it is put back or removed. */
    void forget(String origin) {
        leftOut.remove(origin);
        proven.remove(origin);
        save();
    }

    /** An orderly stop. */
    void stop() {
        deaths.clear();
        note(Map.of(), List.of(), false);
    }

    /** A full disk must not stop a swap or a start. The next call tries again. */
    private void save() {
        Properties next = new Properties();
        running.forEach((origin, activity) -> next.setProperty(RUNNING + origin, activity.name()));
        proven.forEach(origin -> next.setProperty(PROVEN + origin, "true"));
        leftOut.forEach((origin, plugin) -> next.setProperty(LEFT_OUT + origin, plugin.since() + " " + plugin.cause()));
        IntStream.range(0, deaths.size())
                .forEach(index ->
                        next.setProperty(DEATH + index, deaths.get(index).toString()));
        if (!running.isEmpty()) {
            next.setProperty("machine", machine.name());
            next.setProperty("boot", machine.boot());
            next.setProperty("process", machine.process());
            if (isHeapFull) {
                next.setProperty("heap-full", "true");
            }
        }
        if (next.equals(saved) && !isFailing) {
            return;
        }
        try {
            file.write(next);
            share.flush();
            saved = next;
            isFailing = false;
        } catch (IOException e) {
            if (!isFailing) {
                LOG.warn(
                        "Cannot store {}, so a crash might be held against the wrong plugin: {}", FILE, e.getMessage());
            }
            isFailing = true;
        }
    }
}
