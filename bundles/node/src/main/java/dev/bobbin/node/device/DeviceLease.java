package dev.bobbin.node.device;

import dev.bobbin.api.device.ContainerEdits;
import dev.bobbin.api.device.DeviceAccess;
import dev.bobbin.api.device.DeviceShare;
import dev.bobbin.api.device.DeviceUser;
import dev.bobbin.node.port.ExtendedResources;
import dev.bobbin.node.port.Launch;
import java.io.IOException;
import java.io.InterruptedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Collection;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.TreeSet;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionException;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.TimeoutException;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * One container's hold on its devices, from before its launch until its last process has ended. It waits for them, has them
 * chosen and readied, and gives them back.
 */
public final class DeviceLease implements AutoCloseable {
    private static final Logger LOG = LoggerFactory.getLogger(DeviceLease.class);

    private final Launch launch;

    private final DeviceDiscovery discovery;
    private final DeviceAllocations allocations;
    private final DeviceSettings settings;
    private final CompletableFuture<DeviceGrant> outcome = new CompletableFuture<>();
    private final CompletableFuture<Void> closed = new CompletableFuture<>();
    private final Set<Path> denied = new HashSet<>();
    private @Nullable Consumer<List<Path>> listener;

    DeviceLease(Launch launch, DeviceDiscovery discovery, DeviceAllocations allocations, DeviceSettings settings) {
        this.launch = launch;

        this.discovery = discovery;
        this.allocations = allocations;
        this.settings = settings;
    }

    /** Blocks until the lease has settled. */
    void acquire(DeviceUser user) {
        try {
            takeFromPools(
                    DeviceRequest.of(
                            launch.extras(), discovery.inventory().counts().keySet()),
                    user);
            outcome.complete(prepare(user));
        } catch (IOException e) {
            outcome.completeExceptionally(e);
        } finally {
            if (!outcome.isDone()) {
                outcome.completeExceptionally(
                        new IOException("The NodeManager failed to assign its devices; its log has the cause."));
            }
        }
    }

    /** Settles at once, and calls no plugin: the devices are ready, and in use. */
    synchronized void resume(DeviceGrant grant, List<HeldDevice> held) {
        held.forEach(each -> allocations.add(launch, each));
        denied.addAll(grant.denied());
        outcome.complete(grant);
    }

    /** The devices of the {@link #grant}. */
    public List<HeldDevice> held() {
        return allocations.heldBy(launch.id());
    }

    /** The ResourceManager can be wrong about a pool, as when a GPU has just failed. A container that has no needs then takes any. */
    private void takeFromPools(List<DeviceRequest> requests, DeviceUser user) throws IOException {
        Duration limit = settings.waitLimit();
        ExtendedResources.Pools pools = launch.extras().gpuPools().orElse(new ExtendedResources.Pools(List.of(), true));
        List<DeviceRequest> exact = requests.stream()
                .flatMap(request -> request.within(pools.ids()))
                .toList();
        try {
            take(exact, user, pools.isRequired() ? limit : limit.dividedBy(2));
        } catch (IOException e) {
            if (pools.isRequired() || e instanceof InterruptedIOException || e instanceof DriverFault) {
                throw e;
            }
            take(requests, user, limit.dividedBy(2));
        }
    }

    /** Plugins choose outside the record's lock, so another container may be quicker, and the choice is made again. */
    private void take(List<DeviceRequest> requests, DeviceUser user, Duration limit) throws IOException {
        long deadline = System.nanoTime() + limit.toNanos();
        while (!requests.isEmpty()) {
            CompletableFuture<Void> change = allocations.nextChange();
            Map<DeviceRequest, List<NodeDevice>> choices = new LinkedHashMap<>();
            for (DeviceRequest request : requests) {
                choices.put(request, allocations.candidates(request));
            }
            Optional<DeviceRequest> unmet = choices.entrySet().stream()
                    .filter(choice -> choice.getValue().size() < choice.getKey().count())
                    .map(Map.Entry::getKey)
                    .findFirst();
            if (unmet.isPresent()) {
                await(change, deadline, unmet.get());
            } else if (chooseAndTake(choices, user)) {
                return;
            }
        }
    }

    private void await(CompletableFuture<Void> change, long deadline, DeviceRequest request) throws IOException {
        try {
            CompletableFuture.anyOf(change, closed).get(deadline - System.nanoTime(), TimeUnit.NANOSECONDS);
        } catch (TimeoutException e) {
            throw new IOException("It was granted " + request + ", but other containers still held the devices after "
                    + settings.waitLimit().toMillis() + " ms.");
        } catch (InterruptedException | ExecutionException e) {
            throw new InterruptedIOException("The NodeManager is stopping.");
        }
        if (closed.isDone()) {
            throw new InterruptedIOException("It was stopped while it waited for its devices.");
        }
    }

    private boolean chooseAndTake(Map<DeviceRequest, List<NodeDevice>> choices, DeviceUser user) throws IOException {
        for (Map.Entry<DeviceRequest, List<NodeDevice>> choice : choices.entrySet()) {
            List<NodeDevice> free = choice.getValue();
            choice.setValue(discovery.call(
                    free.get(0).plugin(),
                    driver -> driver.choose(free, choice.getKey().count(), user)));
        }
        if (!allocations.take(launch, choices)) {
            return false;
        }
        choices.forEach((request, chosen) -> LOG.info(
                "{} has {}: {}",
                launch.id(),
                request,
                chosen.stream().map(NodeDevice::key).toList()));
        return true;
    }

    private Map<String, List<DeviceShare>> sharesByPlugin() {
        Map<String, List<DeviceShare>> shares = new TreeMap<>();
        for (HeldDevice each : held()) {
            shares.computeIfAbsent(each.plugin(), plugin -> new ArrayList<>())
                    .add(new DeviceShare(each.device(), each.thousandths()));
        }
        return shares;
    }

    private DeviceGrant prepare(DeviceUser user) throws IOException {
        Map<String, List<DeviceShare>> shares = sharesByPlugin();
        ContainerEdits all = ContainerEdits.of(DeviceAccess.of(discovery.environmentOfAllBut(shares.keySet())));
        Set<Path> allowed = new LinkedHashSet<>();
        Set<String> runtimes = new TreeSet<>();
        for (Map.Entry<String, List<DeviceShare>> own : shares.entrySet()) {
            ContainerEdits edits =
                    discovery.call(own.getKey(), driver -> driver.prepare(List.copyOf(own.getValue()), user));
            all = all.and(edits);
            own.getValue().forEach(share -> allowed.addAll(share.device().nodes()));
            allowed.addAll(edits.access().sharedNodes());
            edits.files().forEach(file -> allowed.add(file.source()));
            edits.access().dockerRuntime().ifPresent(runtimes::add);
        }
        if (user.isDocker() && runtimes.size() > 1) {
            throw new IOException("Its devices need different runtimes of Docker: " + String.join(" and ", runtimes));
        }
        return new DeviceGrant(
                all.access().environment(),
                List.copyOf(allowed),
                newlyDenied(allowed),
                all.access().mounts(),
                all.access().dockerRuntime(),
                DeviceExtras.of(all));
    }

    private synchronized List<Path> newlyDenied(Collection<Path> allowed) {
        List<Path> files = new ArrayList<>();
        for (Path file :
                settings.isWaived() ? Set.<Path>of() : allocations.filesOfOthers(launch.id(), discovery.knownFiles())) {
            // A file that does not exist yet has no number to deny, and has its turn when it does.
            if (!allowed.contains(file) && !denied.contains(file) && Files.exists(file)) {
                files.add(file);
            }
        }
        denied.addAll(files);
        return files;
    }

    /**
     * Completes, never exceptionally, when {@link #grant} has its answer. That may take a while: a device's last holder may still
     * be exiting, or a board may have to be programmed.
     */
    public CompletableFuture<?> settled() {
        return outcome.handle((grant, failure) -> true);
    }

    /**
     * What to apply to the container. Only for a lease that has settled.
     *
     * @throws IOException with a message for the application's owner, if it cannot have its devices
     */
    public DeviceGrant grant() throws IOException {
        try {
            return outcome.join();
        } catch (CompletionException e) {
            throw new IOException(Objects.requireNonNull(e.getCause()).getMessage(), e);
        }
    }

    /**
     * Names the listener for device files that the node finds after the grant, and that the container must not open either. It
     * hears at once of those found so far, and from another thread of later ones, until the lease is closed.
     */
    public synchronized void onDenied(Consumer<List<Path>> next) {
        listener = next;
        denyNewFiles();
    }

    synchronized void denyNewFiles() {
        if (listener != null && outcome.isDone() && !outcome.isCompletedExceptionally()) {
            List<Path> files = newlyDenied(outcome.join().allowed());
            if (!files.isEmpty()) {
                listener.accept(files);
            }
        }
    }

    /** Gives the devices back, or gives up waiting for them. Returns at once. */
    @Override
    public synchronized void close() {
        listener = null;
        allocations.leave(launch.id());
        closed.complete(null);
    }

    /** Completes when the lease is closed, and no plugin is readying its devices any more. */
    CompletableFuture<Void> ended() {
        return CompletableFuture.allOf(settled(), closed);
    }

    /** Blocks until the devices are free. Only for a lease that has ended. */
    void release() {
        try {
            sharesByPlugin()
                    .forEach((plugin, own) ->
                            discovery.versionsOf(plugin).releasing().ifPresent(driver -> release(driver, own)));
        } finally {
            allocations.release(launch.id());
        }
    }

    private void release(Driver driver, List<DeviceShare> own) {
        try {
            driver.release(List.copyOf(own));
        } catch (DriverFault fault) {
            LOG.warn("After {}: {}", launch.id(), fault.getMessage());
        }
    }
}
