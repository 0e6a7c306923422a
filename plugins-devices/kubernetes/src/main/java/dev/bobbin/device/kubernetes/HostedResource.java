package dev.bobbin.device.kubernetes;

import dev.bobbin.api.device.ContainerEdits;
import dev.bobbin.api.device.Device;
import dev.bobbin.api.device.DeviceUser;
import dev.bobbin.device.cdi.spec.CdiCatalog;
import dev.bobbin.device.cdi.spec.CdiEdits;
import dev.bobbin.device.cdi.spec.CdiFolders;
import dev.bobbin.device.cdi.spec.ControlFiles;
import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Collection;
import java.util.Collections;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.Executor;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * One resource, such as {@code nvidia.com/gpu}, through all the restarts of its plugin. Thread-safe.
 *
 * <p>The API tells a device's files only in the answer to {@code Allocate}, and they must be closed to other containers before any
 * has the device. So each new device is allocated once, by itself and for no container.
 */
final class HostedResource implements AutoCloseable {
    /** What all resources of a driver share. {@code onChange} must not block. */
    record Surroundings(KubernetesSettings settings, CdiFolders cdi, Executor background, Runnable onChange) {}

    private final String name;
    private final KnownFiles known;
    private final Surroundings around;
    private final Map<String, String> refusals = new ConcurrentHashMap<>();
    private final CompletableFuture<Void> listedOnce = new CompletableFuture<>();
    private volatile @Nullable PluginSession session;
    private volatile Optional<List<PluginApi.Listed>> listed = Optional.empty();
    private volatile Optional<String> fault = Optional.of("it has not registered");
    private boolean hasFailed;

    HostedResource(String name, KnownFiles known, Surroundings around) {
        this.name = name;
        this.known = known;
        this.around = around;
    }

    /** The latest registration wins, as with a kubelet. */
    synchronized void register(PluginClient client) {
        close();
        known.forgetDoubtful();
        hasFailed = false;
        fault = Optional.of("it has registered, and has yet to list its devices");
        session = new PluginSession(client, around.background(), this);
        poll();
    }

    /** Has the plugin asked again, in the background. */
    void poll() {
        PluginSession present = session;
        if (present != null) {
            present.poll();
        }
    }

    /** Completes when a plugin has first listed its devices, or has failed to. */
    CompletableFuture<Void> listedOnce() {
        return listedOnce;
    }

    /** Learns the files of new devices, asks again for those that were refused, and then takes the list. Blocks. */
    void update(PluginSession from, List<PluginApi.Listed> devices) throws IOException {
        Map<String, String> before = Map.copyOf(refusals);
        Map<String, List<Path>> filesBefore = known.all();
        List<String> fresh = devices.stream()
                .map(PluginApi.Listed::id)
                .filter(id -> !known.has(id) || before.containsKey(id))
                .sorted(Comparator.comparing(before::containsKey))
                .toList();
        if (!fresh.isEmpty()) {
            learn(from.client(), fresh);
        }
        synchronized (this) {
            if (from.equals(session)) {
                boolean isNews = fault.isPresent()
                        || !listed.equals(Optional.of(devices))
                        || !filesBefore.equals(known.all())
                        || !refusals.keySet().equals(before.keySet());
                listed = Optional.of(devices);
                fault = Optional.empty();
                hasFailed = false;
                announce(isNews);
            }
        }
    }

    private void learn(PluginClient client, List<String> ids) throws IOException {
        // Some plugins write a CDI file only when they are asked to allocate, so all are asked before the files are
        // read.
        Map<String, PluginApi.Allocation> answers = new HashMap<>();
        for (String id : ids) {
            try {
                answers.put(id, client.allocate(List.of(id)));
            } catch (PluginClient.NoAnswer e) {
                // The others come first at the next check, rather than each waiting its time now.
                refusals.put(id, String.valueOf(e.getMessage()));
                break;
            } catch (IOException e) {
                refusals.put(id, String.valueOf(e.getMessage()));
            }
        }
        CdiCatalog catalog = catalogFor(answers.values());
        for (Map.Entry<String, PluginApi.Allocation> answer : answers.entrySet()) {
            try {
                CdiEdits edits = editsOf(answer.getValue(), catalog);
                known.put(answer.getKey(), edits.files());
                refusals.compute(
                        answer.getKey(),
                        (id, earlier) -> edits.objections().stream().findFirst().orElse(null));
            } catch (IOException e) {
                refusals.put(answer.getKey(), String.valueOf(e.getMessage()));
            }
        }
        known.save();
    }

    private CdiCatalog catalogFor(Collection<PluginApi.Allocation> allocations) throws IOException {
        List<String> names =
                allocations.stream().flatMap(each -> each.cdiNames().stream()).toList();
        return around.cdi().read(kind -> names.stream().anyMatch(each -> each.startsWith(kind + "=")));
    }

    private static CdiEdits editsOf(PluginApi.Allocation allocation, CdiCatalog catalog) throws IOException {
        return allocation.edits().and(catalog.editsOf(allocation.cdiNames()));
    }

    synchronized void fail(PluginSession from, String cause) {
        // The first cause stays, since later ones only follow from it.
        if (from.equals(session) && !hasFailed) {
            hasFailed = true;
            fault = Optional.of(cause);
            announce(true);
        }
    }

    private void announce(boolean isNews) {
        listedOnce.complete(null);
        if (isNews) {
            around.onChange().run();
        }
    }

    /** Why the plugin can give no container a device. */
    Optional<String> fault() {
        return fault.map(cause -> "the plugin for " + name + " is out of service: " + cause);
    }

    /** Before any list has come, those that an earlier driver knew. */
    synchronized List<Device> devices() {
        Map<String, List<Path>> files = known.all();
        List<PluginApi.Listed> devices = listed.orElseGet(() -> files.keySet().stream()
                .map(id -> new PluginApi.Listed(id, "", List.of()))
                .toList());
        Set<Path> shared = ControlFiles.among(files.values());
        return devices.stream()
                .map(each -> new Device(
                        name + "=" + each.id(),
                        around.settings().types().of(name),
                        files.getOrDefault(each.id(), List.of()).stream()
                                .filter(file -> !shared.contains(file))
                                .toList(),
                        each.numaNodes().isEmpty()
                                ? Map.of()
                                : Map.of(
                                        "numa-nodes",
                                        each.numaNodes().stream()
                                                .map(String::valueOf)
                                                .collect(Collectors.joining(","))),
                        fault().or(() -> whyWithheld(each, files.get(each.id())))))
                .toList();
    }

    private Optional<String> whyWithheld(PluginApi.Listed device, @Nullable List<Path> files) {
        if (!device.isHealthy()) {
            return Optional.of("its plugin calls it '" + device.health() + "'");
        }
        if (files == null || refusals.containsKey(device.id())) {
            return Optional.of(refusals.getOrDefault(device.id(), "its files are not known yet"));
        }
        return files.isEmpty() && !around.settings().withoutFiles().contains(name)
                ? Optional.of(
                        "its plugin names no device file, so it cannot be isolated; have the plugin pass device specs or CDI names, or list "
                                + name + " in " + KubernetesSettings.WITHOUT_FILES)
                : Optional.empty();
    }

    PluginClient client() throws IOException {
        PluginSession present = session;
        Optional<String> cause = fault();
        if (present == null || cause.isPresent()) {
            throw new IOException(cause.orElse("the plugin for " + name + " is starting again"));
        }
        return present.client();
    }

    /** Readies these devices for one container. */
    ContainerEdits prepare(List<String> ids, DeviceUser container) throws IOException {
        PluginClient client = client();
        PluginApi.Allocation allocation = client.allocate(ids);
        ContainerEdits applied;
        try {
            applied = editsOf(allocation, catalogFor(List.of(allocation))).applyTo(container);
        } catch (IOException e) {
            // Such as a CDI file that has gone bad, which would fail every later container too.
            ids.forEach(id -> refusals.put(id, String.valueOf(e.getMessage())));
            around.onChange().run();
            throw e;
        }
        requireOwn(
                ids,
                applied.files().stream().map(ContainerEdits.DeviceFile::source).toList());
        client.preStart(ids);
        return applied;
    }

    /** Refuses an answer that would open another device. If the files have changed hands, they are learnt again. */
    private void requireOwn(List<String> ids, List<Path> granted) throws IOException {
        Map<String, List<Path>> files = known.all();
        List<Path> unexpected = new ArrayList<>(granted);
        ids.forEach(id -> unexpected.removeAll(files.getOrDefault(id, List.of())));
        List<String> others = files.keySet().stream()
                .filter(id -> !Collections.disjoint(files.getOrDefault(id, List.of()), unexpected))
                .toList();
        if (!others.isEmpty()) {
            String cause = "for " + ids + ", the plugin for " + name + " named " + unexpected
                    + ", and those were files of " + others;
            // Their last files stay known, and so closed, until the plugin has answered again.
            Stream.concat(ids.stream(), others.stream()).forEach(id -> refusals.put(id, cause));
            around.onChange().run();
            poll();
            throw new IOException(cause);
        }
    }

    @Override
    public synchronized void close() {
        PluginSession last = session;
        session = null;
        if (last != null) {
            last.client().close();
        }
    }
}
