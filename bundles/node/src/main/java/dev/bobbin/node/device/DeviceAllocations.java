package dev.bobbin.node.device;

import dev.bobbin.api.cluster.ContainerId;
import dev.bobbin.api.device.DeviceShare;
import dev.bobbin.node.DeviceStatus;
import dev.bobbin.node.port.Launch;
import java.io.IOException;
import java.nio.file.Path;
import java.time.Instant;
import java.time.InstantSource;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeSet;
import java.util.concurrent.CompletableFuture;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** The record of who holds which device. It outlasts every plugin, and calls none. Thread-safe. */
final class DeviceAllocations {
    private final InstantSource clock;
    private final Map<NodeDevice.Key, List<DeviceAllocation>> held = new LinkedHashMap<>();
    private Map<NodeDevice.Key, NodeDevice> listed = Map.of();
    private CompletableFuture<Void> change = new CompletableFuture<>();

    DeviceAllocations(InstantSource clock) {
        this.clock = clock;
    }

    /** Completes when a device may have come free, or the list of devices has changed. */
    synchronized CompletableFuture<Void> nextChange() {
        return change;
    }

    private void announce() {
        change.complete(null);
        change = new CompletableFuture<>();
    }

    synchronized void update(List<NodeDevice> devices) {
        Map<NodeDevice.Key, NodeDevice> next = new LinkedHashMap<>();
        devices.forEach(each -> next.putIfAbsent(each.key(), each));
        listed = next;
        announce();
    }

    /** Credits the holders of a plugin's devices with their latest utilisation. */
    synchronized void sample(String plugin) {
        Instant now = clock.instant();
        for (NodeDevice each : listed.values()) {
            if (each.plugin().equals(plugin)) {
                each.readings()
                        .utilisation()
                        .ifPresent(busy -> holdersOf(each).forEach(allocation -> allocation.sample(busy, now)));
            }
        }
    }

    /**
     * The devices from which a need can be met now, which may be too few.
     *
     * @throws IOException if they would be too few even with every holder gone
     */
    synchronized List<NodeDevice> candidates(DeviceRequest request) throws IOException {
        List<NodeDevice> ofType = listed.values().stream()
                .filter(each -> each.type().equals(request.type()))
                .toList();
        List<NodeDevice> usable = ofType.stream().filter(NodeDevice::isUsable).toList();
        long suitable = usable.stream().filter(request::accepts).count();
        if (suitable < request.count()) {
            throw new IOException("It was granted " + request + ", but the node now has " + suitable + "."
                    + ofType.stream()
                            .flatMap(each -> each.device().withheld().stream())
                            .findFirst()
                            .map(cause -> " A device is withheld: " + cause)
                            .orElse(""));
        }
        // A slot whose device has failed moves to a free one: the ResourceManager still counts it against the rest.
        for (NodeDevice each : usable) {
            List<DeviceAllocation> holders = holdersOf(each);
            if (request.slot().isPresent()
                    && holders.stream()
                            .anyMatch(allocation -> allocation.hold.slot().equals(request.slot()))) {
                if (!request.accepts(each)) {
                    throw new IOException(
                            "It was granted " + request + ", but the GPU that it was to share is of another kind now.");
                }
                int taken = holders.stream()
                        .mapToInt(allocation -> allocation.hold.thousandths())
                        .sum();
                return taken + request.thousandths() <= DeviceShare.WHOLE ? List.of(each) : List.of();
            }
        }
        // A plugin may give a device another id, or its id to another device, while its holder still has its files.
        // And the files may have passed to another plugin.
        List<NodeDevice> taken = asTaken().toList();
        return usable.stream()
                .filter(each -> holdersOf(each).isEmpty() && request.accepts(each))
                .filter(each -> taken.stream()
                        .filter(each::overlaps)
                        .allMatch(
                                other -> isStillListed(other) && other.plugin().equals(each.plugin())))
                .toList();
    }

    /** Takes all the chosen devices, or none if one is no longer to be had. */
    synchronized boolean take(Launch launch, Map<DeviceRequest, List<NodeDevice>> chosen) throws IOException {
        for (Map.Entry<DeviceRequest, List<NodeDevice>> choice : chosen.entrySet()) {
            if (!keys(candidates(choice.getKey())).containsAll(keys(choice.getValue()))) {
                return false;
            }
        }
        chosen.forEach((request, devices) -> devices.forEach(each ->
                add(launch, new HeldDevice(each.plugin(), each.device(), request.thousandths(), request.slot()))));
        return true;
    }

    synchronized void add(Launch launch, HeldDevice hold) {
        held.computeIfAbsent(NodeDevice.Key.of(hold.device()), key -> new ArrayList<>())
                .add(new DeviceAllocation(launch, hold, clock.instant()));
    }

    synchronized List<HeldDevice> heldBy(ContainerId container) {
        return held.values().stream()
                .flatMap(List::stream)
                .filter(allocation -> allocation.container.equals(container))
                .map(allocation -> allocation.hold)
                .toList();
    }

    synchronized boolean hasHolders(String plugin) {
        return held.values().stream()
                .flatMap(List::stream)
                .anyMatch(allocation -> allocation.hold.plugin().equals(plugin));
    }

    synchronized void release(ContainerId container) {
        held.values().forEach(holders -> holders.removeIf(allocation -> allocation.container.equals(container)));
        held.values().removeIf(List::isEmpty);
        announce();
    }

    /** Notes that a container has ended, before the ResourceManager hears of it. */
    synchronized void leave(ContainerId container) {
        held.values().stream()
                .flatMap(List::stream)
                .filter(allocation -> allocation.container.equals(container))
                .forEach(allocation -> allocation.hasLeft = true);
    }

    synchronized DeviceCensus census() {
        return new DeviceCensus(listed, held);
    }

    /** The files of all devices, listed, held or known from before, but for those that belong to a device of this container. */
    synchronized Set<Path> filesOfOthers(ContainerId container, Set<Path> known) {
        Set<Path> others = new TreeSet<>(known);
        Set<Path> own = new HashSet<>();
        Stream.concat(listed.values().stream(), asTaken()).forEach(each -> {
            boolean isOwn = holdersOf(each).stream().anyMatch(allocation -> allocation.container.equals(container));
            (isOwn ? own : others).addAll(each.device().nodes());
        });
        others.removeAll(own);
        return others;
    }

    /** Every device, and after them those that are held but that no plugin lists any more. */
    synchronized List<DeviceStatus.Unit> describe() {
        Stream<NodeDevice> lost = unlisted()
                .map(each -> new NodeDevice(
                        each.plugin(), each.device().withheldBecause("no plugin lists it now"), DeviceReadings.NONE));
        return Stream.concat(listed.values().stream(), lost)
                .map(each -> new DeviceStatus.Unit(
                        each.device(),
                        each.plugin(),
                        each.readings().utilisation(),
                        each.readings().metrics(),
                        holdersOf(each).stream().map(DeviceAllocation::describe).toList()))
                .toList();
    }

    private Stream<NodeDevice> asTaken() {
        return held.values().stream().flatMap(List::stream).map(DeviceAllocation::device);
    }

    private boolean isStillListed(NodeDevice taken) {
        NodeDevice now = listed.get(taken.key());
        return now != null && now.overlaps(taken);
    }

    private Stream<NodeDevice> unlisted() {
        return held.values().stream()
                .map(holders -> holders.get(0).device())
                .filter(each -> !listed.containsKey(each.key()));
    }

    private List<DeviceAllocation> holdersOf(NodeDevice device) {
        return held.getOrDefault(device.key(), List.of());
    }

    private static Set<NodeDevice.Key> keys(List<NodeDevice> devices) {
        return devices.stream().map(NodeDevice::key).collect(Collectors.toSet());
    }
}
