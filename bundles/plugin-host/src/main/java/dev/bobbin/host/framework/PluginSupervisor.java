package dev.bobbin.host.framework;

import dev.bobbin.host.LeakedThreads;
import dev.bobbin.host.LeftOutPlugin;
import dev.bobbin.host.PluginException;
import dev.bobbin.host.PluginException.Fault;
import dev.bobbin.host.PluginUse;
import dev.bobbin.host.framework.CrashRecord.Activity;
import java.time.Duration;
import java.util.Collection;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.function.LongSupplier;
import java.util.function.Predicate;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Follows what the installed plugins are doing, for the {@link CrashRecord} and for {@link ThreadLeaks}. Thread-safe. */
final class PluginSupervisor {
    private static final Logger LOG = LoggerFactory.getLogger(PluginSupervisor.class);

    /** A plugin that has been in force for so long counts as proven, even if nothing has put it to the test. */
    private static final Duration PROVEN_AFTER = Duration.ofMinutes(10);

    private final CrashRecord record;
    private final LongSupplier clock;
    private final ThreadLeaks threads = new ThreadLeaks();
    private final List<PluginUse> users = new CopyOnWriteArrayList<>();
    private final Set<String> loaded = new HashSet<>();
    private final Set<String> unrecorded = new HashSet<>();
    private final Map<Object, Collection<String>> trials = new HashMap<>();
    private final Map<String, Long> inForceSince = new HashMap<>();
    private Map<String, Activity> activities = Map.of();
    private volatile List<LeftOutPlugin> leftOut;
    private volatile List<LeakedThreads> leaks = List.of();
    private boolean isHeapFull;
    private boolean isStopped;

    PluginSupervisor(CrashRecord record, LongSupplier clock) {
        this.record = record;
        this.clock = clock;
        leftOut = record.leftOut();
    }

    List<LeftOutPlugin> leftOut() {
        return leftOut;
    }

    /** A tool that repeats an installation must not bring the crash back. The fault is the jar's, so a roll-out goes to no further node. */
    void refuseIfLeftOut(String origin) {
        for (LeftOutPlugin plugin : leftOut) {
            if (plugin.origin().equals(origin)) {
                throw new PluginException(
                        Fault.INVALID, plugin.notice() + "\nA changed jar needs a higher Bundle-Version.");
            }
        }
    }

    /** The one origin that a bundle's name stands for, with or without its version. */
    String originLeftOutAs(String name) {
        List<String> all = leftOut.stream().map(LeftOutPlugin::origin).toList();
        List<String> named = all.stream()
                .filter(origin -> origin.equals(name) || origin.startsWith(name + "@"))
                .toList();
        if (named.size() != 1) {
            throw new PluginException(
                    named.isEmpty() ? Fault.UNKNOWN : Fault.CONFLICT,
                    all.isEmpty()
                            ? "No plugin is left out."
                            : "Name one of those that are left out: " + String.join(", ", all));
        }
        return named.get(0);
    }

    List<LeakedThreads> leaks() {
        return leaks;
    }

    /** With the jars that earlier runs have stored. If those kept no record, what the daemon starts with in force counts as proven. */
    synchronized void restoring(Collection<String> origins) {
        if (record.isFirst()) {
            unrecorded.addAll(origins);
        }
    }

    synchronized void add(PluginUse user) {
        users.add(user);
        Set<String> proven = new HashSet<>(user.inForce().keySet());
        proven.retainAll(unrecorded);
        record.prove(proven);
        update();
    }

    /** Before a bundle's code first runs. */
    synchronized void loading(String origin) {
        loaded.add(origin);
        update();
    }

    synchronized void activated(String origin) {
        threads.activated(origin);
    }

    synchronized void unloaded(String origin) {
        loaded.remove(origin);
        update();
    }

    synchronized void forget(String origin) {
        inForceSince.remove(origin);
        record.forget(origin);
        leftOut = record.leftOut();
    }

    synchronized Runnable beginTrial(Collection<String> origins) {
        Object trial = new Object();
        trials.put(trial, origins);
        update();
        return () -> endTrial(trial);
    }

    private synchronized void endTrial(Object trial) {
        trials.remove(trial);
        update();
    }

    synchronized void setHeapFull(boolean isFull) {
        isHeapFull = isFull;
        update();
    }

    private synchronized void update() {
        if (isStopped) {
            return;
        }
        Map<String, Boolean> inForce = new HashMap<>();
        users.forEach(user ->
                user.inForce().forEach((origin, isProven) -> inForce.merge(origin, isProven, Boolean::logicalAnd)));
        inForce.keySet().retainAll(loaded);
        long now = clock.getAsLong();
        inForceSince.keySet().retainAll(inForce.keySet());
        inForce.keySet().forEach(origin -> inForceSince.putIfAbsent(origin, now));

        activities = new HashMap<>();
        loaded.forEach(
                origin -> activities.put(origin, inForce.containsKey(origin) ? Activity.IN_FORCE : Activity.IDLE));
        trials.values()
                .forEach(tried -> tried.forEach(origin -> activities.replace(origin, Activity.IDLE, Activity.TRIED)));
        List<String> proven = inForceSince.entrySet().stream()
                .filter(since -> inForce.getOrDefault(since.getKey(), false)
                        || now - since.getValue() >= PROVEN_AFTER.toMillis())
                .map(Map.Entry::getKey)
                .toList();
        record.note(activities, proven, isHeapFull);
    }

    /** Call it about once a second. Threads of a plugin that {@code isRetained} are no leak yet. */
    void check(Predicate<String> isRetained) {
        List<LeakedThreads> before = leaks;
        synchronized (this) {
            update();
            leaks = threads.look(origin ->
                    isRetained.test(origin) || activities.getOrDefault(origin, Activity.IDLE) != Activity.IDLE);
        }
        for (LeakedThreads leak : leaks) {
            if (before.stream()
                    .noneMatch(
                            known -> known.origin().equals(leak.origin()) && known.isRemoved() == leak.isRemoved())) {
                LOG.warn("{}", leak.notice());
                users.forEach(user -> user.leaked(leak));
            }
        }
    }

    /** For a JVM that is shutting down. Returns whether a plugin has asked for that. */
    synchronized boolean blameExit() {
        Optional<String> culprit = ThreadOwners.exiting(loaded);
        culprit.ifPresent(origin -> {
            LOG.error("The plugin {} has called System.exit. The next start leaves it out", origin);
            isStopped = true;
            record.exited(origin, clock.getAsLong());
        });
        return culprit.isPresent();
    }

    synchronized void stop() {
        isStopped = true;
        record.stop();
    }
}
