package dev.bobbin.host.framework;

import dev.bobbin.daemon.Components;
import dev.bobbin.daemon.Poller;
import dev.bobbin.host.AvailablePlugin;
import dev.bobbin.host.LeakedThreads;
import dev.bobbin.host.LeftOutPlugin;
import dev.bobbin.host.PluginException;
import dev.bobbin.host.PluginException.Fault;
import dev.bobbin.host.PluginExecutor;
import dev.bobbin.host.PluginHost;
import dev.bobbin.host.PluginJar;
import dev.bobbin.host.PluginListener;
import dev.bobbin.host.PluginUse;
import dev.bobbin.host.Provenance;
import dev.bobbin.host.TrustedSigners;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.Arrays;
import java.util.Collection;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.SortedMap;
import java.util.TreeSet;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.function.Consumer;
import java.util.function.Function;
import java.util.function.Predicate;
import org.osgi.framework.Bundle;
import org.osgi.framework.BundleContext;
import org.osgi.framework.BundleException;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Keeps the framework's bundles and the stored jars in step. Changes are made one at a time, and a bundle is hidden until it has been accepted. */
final class FrameworkPluginHost implements PluginHost {
    private static final Logger LOG = LoggerFactory.getLogger(FrameworkPluginHost.class);

    /** At a start nobody waits for an answer, and the JVM is cold. */
    private static final Duration RESTORE_LIMIT = Duration.ofSeconds(30);

    private final BundleContext context;
    private final JarStore store;
    private final TrustedSigners signers;
    private final PluginSupervisor supervisor;
    private final Components watches = new Components();
    private final Function<Bundle, List<String>> componentFaults;
    private final PluginTracker tracker;
    private final Duration timeout;
    private final Map<String, Provenance> jarsByLocation = new ConcurrentHashMap<>();
    private final Set<String> accepted = ConcurrentHashMap.newKeySet();
    /** The origin that each caller of {@link #retain} needs. */
    private final Map<Object, String> retained = new ConcurrentHashMap<>();
    /** Removed, but still retained. */
    private final Set<String> lingering = ConcurrentHashMap.newKeySet();

    private final PluginExecutor executor = new PluginExecutor();
    private final List<PluginListener> listeners = new CopyOnWriteArrayList<>();

    /** A bundle has {@code timeout} to start, and to stop. */
    FrameworkPluginHost(
            BundleContext context,
            JarStore store,
            TrustedSigners signers,
            PluginSupervisor supervisor,
            Function<Bundle, List<String>> componentFaults,
            Duration timeout) {
        this.timeout = timeout;
        this.context = context;
        this.store = store;
        this.signers = signers;
        this.supervisor = supervisor;
        this.componentFaults = componentFaults;
        tracker = new PluginTracker(context, jarsByLocation);
        tracker.open();
    }

    /** For a daemon's host, before any bundle starts. */
    void watchProcess() {
        watches.add(new ProcessWatch(supervisor));
        watches.add(new Poller("plugin-supervisor", () -> supervisor.check(retained::containsValue)));
    }

    synchronized void restore(Consumer<String> warnings) throws IOException {
        leftOut().forEach(plugin -> warnings.accept(plugin.notice()));
        SortedMap<String, Path> jars = store.jars();
        leftOut().forEach(plugin -> jars.remove(plugin.origin()));
        supervisor.restoring(jars.keySet());
        for (Map.Entry<String, Path> jar : jars.entrySet()) {
            try {
                startStored(jar.getValue(), RESTORE_LIMIT);
            } catch (PluginException e) {
                warnings.accept("Skipped the installed plugin " + jar.getValue() + ". " + e.getMessage()
                        + " To drop it: bobbin plugin remove " + jar.getKey());
            }
        }
    }

    private List<AvailablePlugin> startStored(Path file, Duration limit) throws IOException {
        PluginJar jar = PluginJar.inspect(file, signers);
        return onTrial(jar, () -> {
            List<AvailablePlugin> offers = start(jar, file, limit);
            accepted.add(jar.origin());
            return offers;
        });
    }

    private interface Work<T> {
        T perform() throws IOException;
    }

    /** If the process dies meanwhile, the jar is blamed. */
    private <T> T onTrial(PluginJar jar, Work<T> work) throws IOException {
        Runnable endTrial = beginTrial(List.of(jar.origin()));
        try {
            return work.perform();
        } finally {
            endTrial.run();
        }
    }

    @Override
    public List<AvailablePlugin> reinstate(String name) throws IOException {
        List<AvailablePlugin> offers;
        synchronized (this) {
            String origin = supervisor.originLeftOutAs(name);
            supervisor.forget(origin);
            Path file = store.jars().get(origin);
            offers = file == null ? List.of() : startStored(file, timeout);
            LOG.info("Reinstated the bundle {}", origin);
        }
        listeners.forEach(PluginListener::offersChanged);
        return offers;
    }

    @Override
    public Runnable beginTrial(Collection<String> origins) {
        return supervisor.beginTrial(origins);
    }

    @Override
    public List<LeftOutPlugin> leftOut() {
        return supervisor.leftOut();
    }

    @Override
    public List<LeakedThreads> leakedThreads() {
        return supervisor.leaks();
    }

    @Override
    public void addUse(PluginUse use) {
        supervisor.add(use);
    }

    @Override
    public List<AvailablePlugin> offers() {
        return tracker.offers().stream()
                .filter(offer -> offer.isBuiltIn() || accepted.contains(offer.origin()))
                .toList();
    }

    @Override
    public List<AvailablePlugin> install(InputStream content) throws IOException {
        Path incoming = store.incoming();
        try {
            JarStore.receive(content, incoming);
            List<AvailablePlugin> offers = install(PluginJar.inspect(incoming, signers), incoming);
            listeners.forEach(PluginListener::offersChanged);
            return offers;
        } finally {
            Files.deleteIfExists(incoming);
        }
    }

    private synchronized List<AvailablePlugin> install(PluginJar jar, Path file) throws IOException {
        if (holds(jar, file)) {
            return offersOf(jar.origin());
        }
        return onTrial(jar, () -> {
            List<AvailablePlugin> offers = startAnew(jar, file);
            keep(jar, file);
            return offers;
        });
    }

    private void keep(PluginJar jar, Path file) throws IOException {
        try {
            store.keep(file, jar.origin());
        } catch (IOException e) {
            uninstall(jar.origin());
            throw e;
        }
        accepted.add(jar.origin());
        LOG.info("Installed the bundle {}", jar.origin());
    }

    @Override
    public <T> T tryOut(InputStream content, Function<List<AvailablePlugin>, T> trial) throws IOException {
        Path incoming = store.incoming();
        try {
            JarStore.receive(content, incoming);
            PluginJar jar = PluginJar.inspect(incoming, signers);
            if (holds(jar, incoming)) {
                return trial.apply(offersOf(jar.origin()));
            }
            return onTrial(jar, () -> {
                List<AvailablePlugin> offers = startAnew(jar, incoming);
                try {
                    return trial.apply(offers);
                } finally {
                    uninstall(jar.origin());
                }
            });
        } finally {
            Files.deleteIfExists(incoming);
        }
    }

    private boolean holds(PluginJar jar, Path file) throws IOException {
        return accepted.contains(jar.origin()) && store.holds(file, jar.origin());
    }

    private synchronized List<AvailablePlugin> startAnew(PluginJar jar, Path file) throws IOException {
        supervisor.refuseIfLeftOut(jar.origin());
        if (lingering.contains(jar.origin())) {
            uninstall(jar.origin());
        }
        return start(jar, file, timeout);
    }

    private List<AvailablePlugin> start(PluginJar jar, Path file, Duration limit) throws IOException {
        if (Arrays.stream(context.getBundles())
                .anyMatch(other -> jar.bundle().equals(other.getSymbolicName())
                        && jar.version().equals(other.getVersion().toString()))) {
            throw new PluginException(
                    Fault.CONFLICT,
                    "The bundle " + jar.origin()
                            + (!offersOf(jar.origin()).isEmpty()
                                    ? " is already installed."
                                    : " is being previewed, or is still stuck in an earlier start or stop.")
                            + " A changed jar needs a higher Bundle-Version.");
        }
        String location = PluginHost.INSTALLED + jar.origin();
        jarsByLocation.put(location, jar.provenance());
        supervisor.loading(jar.origin());
        try (InputStream content = Files.newInputStream(file)) {
            Bundle bundle = context.installBundle(location, content);
            return new BundleLifecycle(bundle, jar.origin(), executor, limit)
                    .start(() -> new BundleCheck(tracker, componentFaults, this).verify(jar, bundle));
        } catch (BundleException e) {
            throw new PluginException(Fault.INVALID, "The bundle " + jar.origin() + " " + BundleFaults.describe(e));
        } finally {
            supervisor.activated(jar.origin());
            if (context.getBundle(location) == null) {
                jarsByLocation.remove(location);
                supervisor.unloaded(jar.origin());
            }
        }
    }

    private List<AvailablePlugin> offersOf(String origin) {
        return offers().stream().filter(offer -> offer.origin().equals(origin)).toList();
    }

    @Override
    public List<AvailablePlugin> remove(String name, Function<AvailablePlugin, Optional<String>> veto)
            throws IOException {
        List<AvailablePlugin> gone = removeUnless(
                name,
                offer -> veto.apply(offer)
                        .or(() -> listeners.stream()
                                .flatMap(listener -> listener.veto(offer).stream())
                                .findFirst()));
        listeners.forEach(PluginListener::offersChanged);
        return gone;
    }

    private synchronized List<AvailablePlugin> removeUnless(
            String name, Function<AvailablePlugin, Optional<String>> veto) throws IOException {
        List<AvailablePlugin> all = offers();
        SortedMap<String, Path> jars = store.jars();
        Set<String> known = new TreeSet<>(jars.keySet());
        leftOut().forEach(plugin -> known.add(plugin.origin()));
        List<String> origins = select(name, all, known);
        List<AvailablePlugin> leaving =
                all.stream().filter(offer -> origins.contains(offer.origin())).toList();
        for (AvailablePlugin offer : leaving) {
            veto.apply(offer).ifPresent(cause -> {
                String others = origins.size() > 1 ? " To remove another version alone, add @VERSION to the name." : "";
                throw new PluginException(Fault.CONFLICT, "Cannot remove " + offer.origin() + ": " + cause + others);
            });
        }
        for (String origin : origins) {
            if (jars.containsKey(origin)) {
                JarStore.remove(jars.get(origin));
            }
            supervisor.forget(origin);
            accepted.remove(origin);
            lingering.add(origin);
            uninstallIfUnused(origin);
            LOG.info("Removed the bundle {}", origin);
        }
        return leaving;
    }

    /** The origins of the installed jars that a name stands for. A jar that did not start is known by its bundle. */
    private static List<String> select(String request, List<AvailablePlugin> offers, Set<String> installed) {
        String[] parts = request.split("@", 2);
        String name = parts[0];
        Predicate<String> isWanted = origin -> parts.length == 1 || origin.endsWith("@" + parts[1]);
        List<AvailablePlugin> named = offers.stream()
                .filter(offer -> offer.name().equals(name) || offer.bundle().equals(name))
                .filter(offer -> isWanted.test(offer.origin()))
                .toList();
        List<String> origins = installed.stream()
                .filter(isWanted)
                .filter(origin -> origin.startsWith(name + "@")
                        || named.stream().anyMatch(offer -> offer.origin().equals(origin)))
                .toList();
        if (origins.isEmpty()) {
            throw named.isEmpty()
                    ? new PluginException(
                            Fault.UNKNOWN, "No plugin or bundle is called " + request + ". See: bobbin plugin list")
                    : new PluginException(
                            Fault.CONFLICT,
                            request + " came with the distribution. Only installed plugins can be removed.");
        }
        if (origins.stream().map(origin -> origin.split("@", 2)[0]).distinct().count() > 1) {
            throw new PluginException(
                    Fault.CONFLICT,
                    "Several bundles offer a plugin called " + name + ". Name one of: " + String.join(", ", origins));
        }
        return origins;
    }

    @Override
    public Runnable retain(AvailablePlugin offer) {
        Object user = new Object();
        retained.put(user, offer.origin());
        return () -> {
            retained.remove(user);
            uninstallIfUnused(offer.origin());
        };
    }

    private synchronized void uninstallIfUnused(String origin) {
        if (lingering.contains(origin) && !retained.containsValue(origin)) {
            uninstall(origin);
        }
    }

    private synchronized void uninstall(String origin) {
        lingering.remove(origin);
        accepted.remove(origin);
        String location = PluginHost.INSTALLED + origin;
        jarsByLocation.remove(location);
        Bundle bundle = context.getBundle(location);
        if (bundle != null) {
            new BundleLifecycle(bundle, origin, executor, timeout).uninstall();
        }
        supervisor.unloaded(origin);
    }

    @Override
    public void addListener(PluginListener listener) {
        listeners.add(listener);
    }

    @Override
    public PluginExecutor executor() {
        return executor;
    }

    @Override
    public void close() {
        supervisor.stop();
        watches.close();
        // A ResourceManager that becomes active again opens a new host, with the jars of that time.
        List.copyOf(accepted).forEach(this::uninstall);
        List.copyOf(lingering).forEach(this::uninstall);
        tracker.close();
    }
}
