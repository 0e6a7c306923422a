package dev.bobbin.node.port;

import java.util.Map;
import java.util.Optional;

/**
 * How a node describes itself, for work to be placed by.
 *
 * @param partition absent if the node has nothing to say of it; blank for the default partition
 * @param attributes by their names, without the prefix {@code nm.yarn.io}
 */
public record ReportedLabels(Optional<String> partition, Map<String, String> attributes) {
    public ReportedLabels {
        attributes = Map.copyOf(attributes);
    }
}
