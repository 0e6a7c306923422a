package dev.bobbin.hadoop.rm;

import dev.bobbin.api.cluster.NodeId;
import dev.bobbin.cluster.ClusterLoop;
import dev.bobbin.cluster.protocol.Labelling;
import dev.bobbin.hadoop.wire.Attributes;
import dev.bobbin.hadoop.wire.Ids;
import dev.bobbin.resourcemanager.label.LabelStore;
import java.util.Collection;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Consumer;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.apache.hadoop.yarn.exceptions.YarnException;
import org.apache.hadoop.yarn.proto.YarnProtos.NodeIdToLabelsProto;
import org.apache.hadoop.yarn.proto.YarnProtos.NodeLabelProto;
import org.apache.hadoop.yarn.proto.YarnProtos.NodeToAttributesProto;
import org.apache.hadoop.yarn.proto.YarnServerResourceManagerServiceProtos.AddToClusterNodeLabelsRequestProto;
import org.apache.hadoop.yarn.proto.YarnServerResourceManagerServiceProtos.AddToClusterNodeLabelsResponseProto;
import org.apache.hadoop.yarn.proto.YarnServerResourceManagerServiceProtos.AttributeMappingOperationTypeProto;
import org.apache.hadoop.yarn.proto.YarnServerResourceManagerServiceProtos.NodesToAttributesMappingRequestProto;
import org.apache.hadoop.yarn.proto.YarnServerResourceManagerServiceProtos.NodesToAttributesMappingResponseProto;
import org.apache.hadoop.yarn.proto.YarnServerResourceManagerServiceProtos.RemoveFromClusterNodeLabelsRequestProto;
import org.apache.hadoop.yarn.proto.YarnServerResourceManagerServiceProtos.RemoveFromClusterNodeLabelsResponseProto;
import org.apache.hadoop.yarn.proto.YarnServerResourceManagerServiceProtos.ReplaceLabelsOnNodeRequestProto;
import org.apache.hadoop.yarn.proto.YarnServerResourceManagerServiceProtos.ReplaceLabelsOnNodeResponseProto;

/** The administrator's calls that change labels and attributes. Each makes all of its change, or none. */
record LabelChanges(ClusterLoop kernel, LabelStore store) {
    AddToClusterNodeLabelsResponseProto add(AddToClusterNodeLabelsRequestProto request) {
        store.update(before -> {
            Labelling after = before;
            for (NodeLabelProto label : request.getNodeLabelsList()) {
                after = after.declaring(label.getName().strip(), label.getIsExclusive());
            }
            return after;
        });
        return AddToClusterNodeLabelsResponseProto.getDefaultInstance();
    }

    RemoveFromClusterNodeLabelsResponseProto remove(RemoveFromClusterNodeLabelsRequestProto request) {
        store.update(before -> {
            Labelling after = before;
            for (String label : request.getNodeLabelsList()) {
                after = after.removing(label.strip());
            }
            return after;
        });
        return RemoveFromClusterNodeLabelsResponseProto.getDefaultInstance();
    }

    ReplaceLabelsOnNodeResponseProto replace(ReplaceLabelsOnNodeRequestProto request) throws YarnException {
        Map<NodeId, String> changes = new HashMap<>();
        for (NodeIdToLabelsProto entry : request.getNodeToLabelsList()) {
            NodeId node = Ids.of(entry.getNodeId());
            if (entry.getNodeLabelsCount() > 1) {
                throw new YarnException(
                        "A node has at most one label, and " + node + " is given " + entry.getNodeLabelsList());
            }
            changes.put(node, String.join("", entry.getNodeLabelsList()).strip());
        }
        if (request.getFailOnUnknownNodes()) {
            requireKnown(changes.keySet());
        }
        store.update(before -> before.assigning(changes));
        return ReplaceLabelsOnNodeResponseProto.getDefaultInstance();
    }

    NodesToAttributesMappingResponseProto map(NodesToAttributesMappingRequestProto request) throws YarnException {
        Map<String, Consumer<Map<String, String>>> edits = new HashMap<>();
        for (NodeToAttributesProto entry : request.getNodeToAttributesList()) {
            Map<String, String> given = Attributes.of(entry.getNodeAttributesList());
            Labelling.checkAttributes(given, Labelling.CENTRAL);
            edits.merge(entry.getNode(), edit(request.getOperation(), given), Consumer::andThen);
        }
        if (request.getFailOnUnknownNodes()) {
            requireKnown(edits.keySet().stream()
                    .map(host -> new NodeId(host, Labelling.ANY_PORT))
                    .toList());
        }
        store.update(before -> before.describing(edits));
        return NodesToAttributesMappingResponseProto.getDefaultInstance();
    }

    private static Consumer<Map<String, String>> edit(
            AttributeMappingOperationTypeProto operation, Map<String, String> given) {
        return switch (operation) {
            case ADD -> own -> own.putAll(given);
            case REMOVE -> own -> own.keySet().removeAll(given.keySet());
            case REPLACE ->
                own -> {
                    own.clear();
                    own.putAll(given);
                };
        };
    }

    private void requireKnown(Collection<NodeId> nodes) throws YarnException {
        Set<NodeId> known = kernel.call(k -> k.reports().nodes()).stream()
                .map(node -> node.spec().id())
                .flatMap(id -> Stream.of(id, new NodeId(id.host(), Labelling.ANY_PORT)))
                .collect(Collectors.toSet());
        List<String> unknown = nodes.stream()
                .filter(node -> !known.contains(node))
                .map(node -> node.port() == Labelling.ANY_PORT ? node.host() : node.toString())
                .sorted()
                .toList();
        if (!unknown.isEmpty()) {
            throw new YarnException(
                    "Nothing has changed, because these nodes are unknown: " + String.join(", ", unknown));
        }
    }
}
