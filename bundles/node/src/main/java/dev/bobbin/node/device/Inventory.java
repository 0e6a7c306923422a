package dev.bobbin.node.device;

import dev.bobbin.api.device.Device;
import dev.bobbin.node.port.DeviceLayout;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Stream;

/**
 * What a node's devices come to, for the ResourceManager.
 *
 * @param counts the devices, usable or failed but still held, of every type that is or was a plugin's. They stand in for configured amounts
 * @param attributes such as {@code gpu-model}, in the characters that Hadoop allows
 * @param faults for the node's health report
 */
public record Inventory(
        Map<String, Long> counts,
        boolean sharesGpus,
        Map<String, String> attributes,
        List<String> faults,
        DeviceLayout layout) {
    private static final List<String> PLACED_BY = List.of("model", "memory-mb");
    private static final int LONGEST_ATTRIBUTE = 255;
    private static final int MOST_CAUSES = 8;

    static Inventory of(Set<String> types, List<NodeDevice> listed, List<String> pluginFaults, boolean mayShare) {
        Map<String, Long> counts = new HashMap<>();
        types.forEach(type -> counts.put(type, 0L));
        Map<String, String> attributes = new HashMap<>();
        Map<String, Integer> withheld = new LinkedHashMap<>();
        for (NodeDevice each : listed) {
            if (each.isUsable()) {
                counts.merge(each.type(), 1L, Long::sum);
                describe(each.device(), attributes);
            }
            each.device()
                    .withheld()
                    .ifPresent(cause -> withheld.merge(each.type() + " withheld: " + cause, 1, Integer::sum));
        }
        Stream<String> causes = withheld.entrySet().stream()
                .limit(MOST_CAUSES)
                .map(cause -> cause.getValue() + " of " + cause.getKey());
        return new Inventory(
                Map.copyOf(counts),
                mayShare && types.contains(DeviceRequest.GPU),
                Map.copyOf(attributes),
                Stream.concat(pluginFaults.stream(), causes).toList(),
                DeviceLayout.NONE);
    }

    /** Where devices differ, no one value would be true of the device that a container gets. */
    private static void describe(Device device, Map<String, String> attributes) {
        String type = device.resourceType().substring(device.resourceType().indexOf('/') + 1);
        for (String name : PLACED_BY) {
            String value = device.attributes().get(name);
            if (value != null) {
                attributes.merge(
                        tidy((type + "-" + name).replace('.', '-')),
                        tidy(value),
                        (one, other) -> one.equals(other) ? one : "mixed");
            }
        }
    }

    private static String tidy(String text) {
        String plain = text.replaceAll("[^\\w.]+", "-").replaceAll("^[-_.]+|-$", "");
        return plain.substring(0, Math.min(plain.length(), LONGEST_ATTRIBUTE));
    }
}
