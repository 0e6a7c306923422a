package dev.bobbin.node.device;

import dev.bobbin.api.cluster.ContainerId;
import dev.bobbin.node.port.DeviceLayout;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Collectors;

/**
 * Counts the devices so that the ResourceManager, which takes away what it has granted, arrives at those that are free. A failed device
 * counts while a container has all of it. One with fractions does not, because its slot moves to a usable device.
 */
final class DeviceCensus {
    private final List<NodeDevice> usableGpus = new ArrayList<>();
    private final Map<Long, NodeDevice> gpuOfSlot = new HashMap<>();
    private final Map<String, Long> corrections = new HashMap<>();
    private final Map<ContainerId, DeviceLayout.Holder> holders = new HashMap<>();
    private final Map<NodeDevice.Key, NodeDevice> listed;

    DeviceCensus(Map<NodeDevice.Key, NodeDevice> listed, Map<NodeDevice.Key, List<DeviceAllocation>> held) {
        this.listed = listed;
        listed.values().stream()
                .filter(each -> each.isUsable() && each.type().equals(DeviceRequest.GPU))
                .forEach(gpu -> countGpu(gpu, held.getOrDefault(gpu.key(), List.of())));
        held.values().stream()
                .flatMap(List::stream)
                .filter(allocation -> !allocation.hasLeft)
                .collect(Collectors.groupingBy(allocation -> allocation.container))
                .forEach((container, own) -> holders.put(container, countHolder(own)));
    }

    /** A slot that has moved may come to have two usable GPUs, of which the ResourceManager counts one. */
    private void countGpu(NodeDevice gpu, List<DeviceAllocation> sharers) {
        boolean isSecond = sharers.stream()
                .limit(1)
                .flatMap(allocation -> allocation.hold.slot().stream().boxed())
                .anyMatch(slot -> gpuOfSlot.putIfAbsent(slot, gpu) != null);
        if (isSecond) {
            corrections.merge(DeviceRequest.GPU, -1L, Long::sum);
        } else {
            usableGpus.add(gpu);
        }
    }

    private DeviceLayout.Holder countHolder(List<DeviceAllocation> own) {
        List<String> pools = new ArrayList<>();
        List<String> failed = new ArrayList<>();
        for (DeviceAllocation allocation : own) {
            Optional<NodeDevice> counted = countedFor(allocation);
            String type = allocation.device().type();
            counted.filter(unused -> type.equals(DeviceRequest.GPU)).ifPresent(gpu -> pools.add(GpuPools.idOf(gpu)));
            if (counted.isEmpty() && allocation.hold.slot().isEmpty()) {
                failed.add(type);
                corrections.merge(type, 1L, Long::sum);
            }
        }
        List<String> granted = own.get(0).grantedPools;
        boolean isInPlace = granted.isEmpty() || sorted(granted).equals(sorted(pools));
        return new DeviceLayout.Holder(sorted(pools), sorted(failed), failed.isEmpty() && isInPlace);
    }

    /** The usable device that a hold takes up. A new version of a plugin may have given it another id. */
    private Optional<NodeDevice> countedFor(DeviceAllocation allocation) {
        if (allocation.hold.slot().isPresent()) {
            return Optional.ofNullable(gpuOfSlot.get(allocation.hold.slot().getAsLong()));
        }
        NodeDevice now = listed.get(allocation.device().key());
        return now != null
                ? Optional.of(now).filter(NodeDevice::isUsable)
                : listed.values().stream()
                        .filter(each -> each.isUsable() && allocation.device().overlaps(each))
                        .findFirst();
    }

    private static List<String> sorted(List<String> texts) {
        return texts.stream().sorted().toList();
    }

    /** Completes an inventory that has counted the usable devices. */
    Inventory complete(Inventory usable) {
        Map<String, Long> counts = new HashMap<>(usable.counts());
        counts.replaceAll((type, count) -> count + corrections.getOrDefault(type, 0L));
        DeviceLayout layout = new DeviceLayout(
                counts.containsKey(DeviceRequest.GPU)
                        ? Optional.of(GpuPools.of(usableGpus.stream()))
                        : Optional.empty(),
                Map.copyOf(holders));
        return new Inventory(Map.copyOf(counts), usable.sharesGpus(), usable.attributes(), usable.faults(), layout);
    }
}
