package dev.bobbin.cluster.protocol;

import dev.bobbin.api.cluster.NodeId;
import dev.bobbin.api.view.PartitionView;
import dev.bobbin.kernel.protocol.KernelException;
import dev.bobbin.kernel.protocol.NodeSpec;
import java.util.HashMap;
import java.util.Map;
import java.util.function.Consumer;
import java.util.regex.Pattern;
import java.util.stream.Collectors;

/**
 * All that administrators have said of labels and attributes. It takes precedence over what a node says of itself.
 *
 * @param exclusivity the cluster's labels, and for each whether its nodes refuse unlabelled work
 * @param partitions the label of a node or, with the port {@link #ANY_PORT}, of the other nodes of a host. An empty one
 *     names the default partition
 * @param attributes by host, and then by full name
 */
public record Labelling(
        Map<String, Boolean> exclusivity, Map<NodeId, String> partitions, Map<String, Map<String, String>> attributes) {
    public static final int ANY_PORT = 0;
    public static final int MAX_LABELS = 1000;
    private static final Pattern NAME = Pattern.compile("\\p{Alnum}[\\w-]{0,254}");
    private static final Pattern VALUE = Pattern.compile("[\\w.-]{0,255}");
    private static final int MAX_ATTRIBUTES = 2000;

    /** The prefix of the attributes that administrators set, which a bare name stands for. */
    public static final String CENTRAL = "rm.yarn.io/";

    /** The prefix of those that nodes report. */
    public static final String REPORTED = "nm.yarn.io/";

    public static final Labelling NONE = new Labelling(Map.of(), Map.of(), Map.of());

    /** Throws a {@link KernelException} for a malformed label, and for a node's label that the cluster lacks. */
    public Labelling {
        exclusivity = Map.copyOf(exclusivity);
        partitions = Map.copyOf(partitions);
        attributes = attributes.entrySet().stream()
                .collect(Collectors.toUnmodifiableMap(Map.Entry::getKey, host -> Map.copyOf(host.getValue())));
        if (exclusivity.size() > MAX_LABELS) {
            throw invalid("A cluster can have up to " + MAX_LABELS + " node labels.");
        }
        for (String label : exclusivity.keySet()) {
            if (!NAME.matcher(label).matches()) {
                throw invalid(
                        "'" + label
                                + "' is not a valid node label: it takes up to 255 letters, digits, '-' and '_', and starts with a letter or a digit.");
            }
        }
        for (String label : partitions.values()) {
            if (!label.isEmpty() && !exclusivity.containsKey(label)) {
                throw invalid("The cluster has no node label '" + label + "'; add it first.");
            }
        }
    }

    private static KernelException invalid(String message) {
        return new KernelException(KernelException.Fault.INVALID_REQUEST, message);
    }

    /** The same, with a label. One that is there keeps its exclusivity, since containers were placed by that. */
    public Labelling declaring(String label, boolean isExclusive) {
        if (exclusivity.getOrDefault(label, isExclusive) != isExclusive) {
            throw invalid("The node label '" + label + "' exists, and is " + (isExclusive ? "not " : "")
                    + "exclusive. To change that, remove it first.");
        }
        Map<String, Boolean> labels = new HashMap<>(exclusivity);
        labels.put(label, isExclusive);
        return new Labelling(labels, partitions, attributes);
    }

    /** The same without a label, whose nodes return to the default partition. */
    public Labelling removing(String label) {
        Map<String, Boolean> labels = new HashMap<>(exclusivity);
        if (labels.remove(label) == null) {
            throw invalid("The cluster has no node label '" + label + "'.");
        }
        Map<NodeId, String> nodes = new HashMap<>(partitions);
        nodes.replaceAll((node, partition) -> partition.equals(label) ? PartitionView.DEFAULT : partition);
        return new Labelling(labels, nodes, attributes);
    }

    /** The same, with nodes in other partitions. To name a host overrules what was said of its nodes before. */
    public Labelling assigning(Map<NodeId, String> changes) {
        Map<NodeId, String> nodes = new HashMap<>(partitions);
        nodes.keySet().removeIf(node -> changes.containsKey(new NodeId(node.host(), ANY_PORT)));
        nodes.putAll(changes);
        return new Labelling(exclusivity, nodes, attributes);
    }

    /** The same, with the attributes of some hosts edited. An edit gets a mutable copy of what its host has. */
    public Labelling describing(Map<String, Consumer<Map<String, String>>> edits) {
        Map<String, Map<String, String>> hosts = new HashMap<>(attributes);
        edits.forEach((host, edit) -> {
            if (host.matches("[^:]+:\\d+")) {
                throw invalid("Attributes belong to a host, so write '" + host + "' without its port.");
            }
            Map<String, String> own = new HashMap<>(hosts.getOrDefault(host, Map.of()));
            edit.accept(own);
            checkAttributes(own, CENTRAL);
            hosts.put(host, own);
        });
        hosts.values().removeIf(Map::isEmpty);
        return new Labelling(exclusivity, partitions, hosts);
    }

    /** Throws a {@link KernelException} for attributes that Hadoop's syntax does not allow, or that have another prefix. */
    public static void checkAttributes(Map<String, String> attributes, String prefix) {
        if (attributes.size() > MAX_ATTRIBUTES) {
            throw invalid("A host can have up to " + MAX_ATTRIBUTES + " attributes.");
        }
        attributes.forEach((name, value) -> {
            if (!name.startsWith(prefix)
                    || !NAME.matcher(name.substring(prefix.length())).matches()
                    || !VALUE.matcher(value).matches()) {
                throw invalid(
                        "'" + name + "=" + value + "' is not a valid attribute here: it takes the prefix " + prefix
                                + ", then a name and a value of up to 255 letters, digits, '-' and '_'. The value may have dots too.");
            }
        });
    }

    /** A node as the cluster takes it. One that reports a label that the cluster lacks is in the default partition. */
    public NodeSpec applyTo(NodeSpec reported) {
        NodeId id = reported.id();
        String own = exclusivity.containsKey(reported.partition()) ? reported.partition() : PartitionView.DEFAULT;
        Map<String, String> all = new HashMap<>(reported.attributes());
        all.putAll(attributes.getOrDefault(id.host(), Map.of()));
        return reported.labelled(
                partitions.getOrDefault(id, partitions.getOrDefault(new NodeId(id.host(), ANY_PORT), own)), all);
    }
}
