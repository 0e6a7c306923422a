package dev.bobbin.node.device;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.bobbin.api.device.Device;
import dev.bobbin.api.resource.GpuPool;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.UUID;
import java.util.stream.Stream;

/** Sorts GPUs into pools by their attributes. */
final class GpuPools {
    private static final int LONGEST_TEXT = 255;
    private static final int ID_LENGTH = 8;

    private GpuPools() {}

    static List<GpuPool> of(Stream<NodeDevice> gpus) {
        Map<String, GpuPool> pools = new LinkedHashMap<>();
        gpus.map(gpu -> alone(gpu.device()))
                .forEach(pool -> pools.merge(pool.id(), pool, (all, one) -> all.withCount(all.count() + 1)));
        return List.copyOf(pools.values());
    }

    static String idOf(NodeDevice gpu) {
        return alone(gpu.device()).id();
    }

    /** The id follows from the attributes, so that a token means the same to the next NodeManager. */
    private static GpuPool alone(Device gpu) {
        String model = attribute(gpu, "model");
        String memory = attribute(gpu, "memory-mb");
        long memoryMb = memory.matches("\\d{1,9}") ? Long.parseLong(memory) : 0;
        String linkGroup = attribute(gpu, "link-group");
        String numaNodes = attribute(gpu, "numa-nodes");
        String all = String.join("\n", model, Long.toString(memoryMb), linkGroup, numaNodes);
        String id = UUID.nameUUIDFromBytes(all.getBytes(UTF_8)).toString().substring(0, ID_LENGTH);
        return new GpuPool(id, model, memoryMb, linkGroup, numaNodes, 1);
    }

    private static String attribute(Device device, String name) {
        String value = device.attributes().getOrDefault(name, "");
        return value.substring(0, Math.min(value.length(), LONGEST_TEXT));
    }
}
