package dev.bobbin.node.device;

import dev.bobbin.api.device.DeviceShare;
import dev.bobbin.node.port.ExtendedResources;
import java.io.IOException;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Optional;
import java.util.OptionalLong;
import java.util.Set;
import java.util.TreeMap;
import java.util.stream.Stream;

/**
 * The devices of one type that a container must get.
 *
 * @param slot present for a fraction of one device
 * @param pool present if they must be GPUs of one pool
 */
record DeviceRequest(String type, int count, int thousandths, OptionalLong slot, Optional<String> pool) {
    static final String GPU = "yarn.io/gpu";
    static final String GPU_MILLI = "bobbin/gpu-milli";

    /** Types that are no devices here are plain counts, and need nothing. */
    static List<DeviceRequest> of(ExtendedResources granted, Set<String> deviceTypes) throws IOException {
        List<DeviceRequest> requests = new ArrayList<>();
        new TreeMap<>(granted.amounts()).forEach((type, count) -> {
            if (count > 0 && deviceTypes.contains(type)) {
                requests.add(new DeviceRequest(
                        type, Math.toIntExact(count), DeviceShare.WHOLE, OptionalLong.empty(), Optional.empty()));
            }
        });
        long fraction = granted.amounts().getOrDefault(GPU_MILLI, 0L);
        if (fraction > 0) {
            if (fraction >= DeviceShare.WHOLE
                    || granted.gpuSlot().isEmpty()
                    || granted.amounts().getOrDefault(GPU, 0L) > 0) {
                throw new IOException("Its " + fraction + " of " + GPU_MILLI
                        + " were not granted as a part of one GPU, which takes Bobbin's ResourceManager.");
            }
            requests.add(new DeviceRequest(GPU, 1, (int) fraction, granted.gpuSlot(), Optional.empty()));
        }
        return requests;
    }

    /** The same as one request for each pool, given the pool of each GPU. */
    Stream<DeviceRequest> within(List<String> pools) {
        if (!type.equals(GPU) || pools.size() != count) {
            return Stream.of(this);
        }
        return pools.stream()
                .distinct()
                .map(id ->
                        new DeviceRequest(type, Collections.frequency(pools, id), thousandths, slot, Optional.of(id)));
    }

    boolean accepts(NodeDevice device) {
        return pool.isEmpty() || pool.get().equals(GpuPools.idOf(device));
    }

    @Override
    public String toString() {
        return (slot.isPresent() ? thousandths + " thousandths of one " : count + " of ")
                + type
                + (pool.isPresent() ? " of one kind" : "");
    }
}
