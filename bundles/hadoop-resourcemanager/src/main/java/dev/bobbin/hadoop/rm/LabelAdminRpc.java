package dev.bobbin.hadoop.rm;

import dev.bobbin.api.cluster.NodeId;
import dev.bobbin.cluster.protocol.Labelling;
import dev.bobbin.hadoop.wire.Attributes;
import dev.bobbin.hadoop.wire.Ids;
import dev.bobbin.resourcemanager.label.LabelEditor;
import dev.bobbin.resourcemanager.label.LabelEditor.AttributeChange;
import dev.bobbin.resourcemanager.label.LabelEditor.Label;
import dev.bobbin.resourcemanager.label.LabelEditor.Operation;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.apache.hadoop.yarn.exceptions.YarnException;
import org.apache.hadoop.yarn.proto.YarnProtos.NodeIdToLabelsProto;
import org.apache.hadoop.yarn.proto.YarnProtos.NodeToAttributesProto;
import org.apache.hadoop.yarn.proto.YarnServerResourceManagerServiceProtos.AddToClusterNodeLabelsRequestProto;
import org.apache.hadoop.yarn.proto.YarnServerResourceManagerServiceProtos.NodesToAttributesMappingRequestProto;
import org.apache.hadoop.yarn.proto.YarnServerResourceManagerServiceProtos.RemoveFromClusterNodeLabelsRequestProto;
import org.apache.hadoop.yarn.proto.YarnServerResourceManagerServiceProtos.ReplaceLabelsOnNodeRequestProto;

/** The administrators' calls that change labels and attributes. */
record LabelAdminRpc(LabelEditor labels) {
    void add(AddToClusterNodeLabelsRequestProto request) {
        labels.add(request.getNodeLabelsList().stream()
                .map(label -> new Label(label.getName().strip(), label.getIsExclusive()))
                .toList());
    }

    void remove(RemoveFromClusterNodeLabelsRequestProto request) {
        labels.remove(request.getNodeLabelsList().stream().map(String::strip).toList());
    }

    void replace(ReplaceLabelsOnNodeRequestProto request) throws YarnException {
        Map<NodeId, String> changes = new HashMap<>();
        for (NodeIdToLabelsProto entry : request.getNodeToLabelsList()) {
            NodeId node = Ids.of(entry.getNodeId());
            if (entry.getNodeLabelsCount() > 1) {
                throw new YarnException(
                        "A node has at most one label, and " + node + " is given " + entry.getNodeLabelsList());
            }
            changes.put(node, String.join("", entry.getNodeLabelsList()).strip());
        }
        labels.assign(changes, request.getFailOnUnknownNodes());
    }

    void map(NodesToAttributesMappingRequestProto request) {
        Operation operation = Operation.valueOf(request.getOperation().name());
        List<AttributeChange> changes = new ArrayList<>();
        for (NodeToAttributesProto entry : request.getNodeToAttributesList()) {
            Map<String, String> given = Attributes.of(entry.getNodeAttributesList());
            Labelling.checkAttributes(given, Labelling.CENTRAL);
            changes.add(new AttributeChange(entry.getNode(), operation, given));
        }
        labels.changeAttributes(changes, request.getFailOnUnknownNodes());
    }
}
