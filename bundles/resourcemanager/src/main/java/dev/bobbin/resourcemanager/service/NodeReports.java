package dev.bobbin.resourcemanager.service;

import dev.bobbin.api.cluster.NodeId;
import dev.bobbin.cluster.protocol.Labelling;
import dev.bobbin.cluster.report.NodeReport;
import dev.bobbin.kernel.protocol.NodeSpec;
import java.util.Map;
import java.util.Optional;
import java.util.SortedMap;
import java.util.stream.Stream;
import org.osgi.annotation.versioning.ProviderType;

/** Reports on nodes, their labels and their attributes. Streams are fetched a slice at a time as they are read. Thread-safe. */
@ProviderType
public interface NodeReports {
    /** A node, and how many of its containers carry each allocation tag. */
    record Tagged(NodeReport node, Map<String, Integer> tags) {}

    /** By host and port, with a bounded number of those that have gone. */
    Stream<NodeReport> nodes();

    /** Those that are registered, in the same order. */
    default Stream<NodeSpec> liveNodes() {
        return nodes().filter(node -> node.state().isLive()).map(NodeReport::spec);
    }

    Optional<NodeReport> node(NodeId id);

    Stream<Tagged> tagged(Stream<NodeReport> nodes);

    /** What administrators have said of labels and attributes. */
    Labelling labelling();

    /** The label of each node that has one: what administrators have set, and what live nodes add to it. */
    Map<NodeId, String> labelsOfNodes();

    /** Likewise the attributes of each host that has any. */
    SortedMap<String, Map<String, String>> attributesOfHosts();
}
