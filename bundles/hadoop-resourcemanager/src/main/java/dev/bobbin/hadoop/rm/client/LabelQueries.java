package dev.bobbin.hadoop.rm.client;

import dev.bobbin.hadoop.rm.calls.CallTable;
import dev.bobbin.hadoop.wire.Attributes;
import dev.bobbin.hadoop.wire.Ids;
import dev.bobbin.resourcemanager.client.ClusterReports;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.SortedMap;
import java.util.TreeMap;
import java.util.function.Predicate;
import org.apache.hadoop.yarn.proto.YarnProtos.AttributeToNodesProto;
import org.apache.hadoop.yarn.proto.YarnProtos.LabelsToNodeIdsProto;
import org.apache.hadoop.yarn.proto.YarnProtos.NodeAttributeInfoProto;
import org.apache.hadoop.yarn.proto.YarnProtos.NodeAttributeTypeProto;
import org.apache.hadoop.yarn.proto.YarnProtos.NodeIdToLabelsProto;
import org.apache.hadoop.yarn.proto.YarnProtos.NodeLabelProto;
import org.apache.hadoop.yarn.proto.YarnProtos.NodeToAttributeValueProto;
import org.apache.hadoop.yarn.proto.YarnProtos.NodeToAttributesProto;
import org.apache.hadoop.yarn.proto.YarnServiceProtos.GetAttributesToNodesRequestProto;
import org.apache.hadoop.yarn.proto.YarnServiceProtos.GetAttributesToNodesResponseProto;
import org.apache.hadoop.yarn.proto.YarnServiceProtos.GetClusterNodeAttributesRequestProto;
import org.apache.hadoop.yarn.proto.YarnServiceProtos.GetClusterNodeAttributesResponseProto;
import org.apache.hadoop.yarn.proto.YarnServiceProtos.GetClusterNodeLabelsRequestProto;
import org.apache.hadoop.yarn.proto.YarnServiceProtos.GetClusterNodeLabelsResponseProto;
import org.apache.hadoop.yarn.proto.YarnServiceProtos.GetLabelsToNodesRequestProto;
import org.apache.hadoop.yarn.proto.YarnServiceProtos.GetLabelsToNodesResponseProto;
import org.apache.hadoop.yarn.proto.YarnServiceProtos.GetNodesToAttributesRequestProto;
import org.apache.hadoop.yarn.proto.YarnServiceProtos.GetNodesToAttributesResponseProto;
import org.apache.hadoop.yarn.proto.YarnServiceProtos.GetNodesToLabelsRequestProto;
import org.apache.hadoop.yarn.proto.YarnServiceProtos.GetNodesToLabelsResponseProto;

/** The calls that report on labels and attributes: what administrators have set, and what live nodes add to it. */
record LabelQueries(ClusterReports cluster) {
    void addTo(CallTable table) {
        table.on(GetClusterNodeLabelsRequestProto.class, request -> labels())
                .onList(GetNodesToLabelsRequestProto.class, request -> labelsOfNodes())
                .onList(GetLabelsToNodesRequestProto.class, this::nodesOfLabels)
                .on(GetClusterNodeAttributesRequestProto.class, request -> attributes())
                .onList(GetNodesToAttributesRequestProto.class, this::attributesOfHosts)
                .onList(GetAttributesToNodesRequestProto.class, this::hostsOfAttributes);
    }

    private GetClusterNodeLabelsResponseProto labels() {
        GetClusterNodeLabelsResponseProto.Builder response = GetClusterNodeLabelsResponseProto.newBuilder();
        new TreeMap<>(cluster.labelling().exclusivity())
                .forEach((name, isExclusive) -> response.addDeprecatedNodeLabels(name)
                        .addNodeLabels(NodeLabelProto.newBuilder().setName(name).setIsExclusive(isExclusive)));
        return response.build();
    }

    private GetNodesToLabelsResponseProto labelsOfNodes() {
        GetNodesToLabelsResponseProto.Builder response = GetNodesToLabelsResponseProto.newBuilder();
        cluster.labelsOfNodes()
                .forEach((node, label) -> response.addNodeToLabels(NodeIdToLabelsProto.newBuilder()
                        .setNodeId(Ids.proto(node))
                        .addNodeLabels(label)));
        return response.build();
    }

    private GetLabelsToNodesResponseProto nodesOfLabels(GetLabelsToNodesRequestProto request) {
        Map<String, LabelsToNodeIdsProto.Builder> labels = new TreeMap<>();
        Predicate<String> isWanted = among(request.getNodeLabelsList());
        cluster.labelsOfNodes().forEach((node, label) -> {
            if (isWanted.test(label)) {
                labels.computeIfAbsent(
                                label, name -> LabelsToNodeIdsProto.newBuilder().setNodeLabels(name))
                        .addNodeId(Ids.proto(node));
            }
        });
        return GetLabelsToNodesResponseProto.newBuilder()
                .addAllLabelsToNodes(labels.values().stream()
                        .map(LabelsToNodeIdsProto.Builder::build)
                        .toList())
                .build();
    }

    private GetClusterNodeAttributesResponseProto attributes() {
        return GetClusterNodeAttributesResponseProto.newBuilder()
                .addAllNodeAttributes(cluster.attributesOfHosts().values().stream()
                        .flatMap(own -> own.keySet().stream())
                        .distinct()
                        .sorted()
                        .map(name -> NodeAttributeInfoProto.newBuilder()
                                .setAttributeKey(Attributes.key(name))
                                .setAttributeType(NodeAttributeTypeProto.STRING)
                                .build())
                        .toList())
                .build();
    }

    private GetNodesToAttributesResponseProto attributesOfHosts(GetNodesToAttributesRequestProto request) {
        SortedMap<String, Map<String, String>> hosts = cluster.attributesOfHosts();
        hosts.keySet().removeIf(among(request.getHostnamesList()).negate());
        GetNodesToAttributesResponseProto.Builder response = GetNodesToAttributesResponseProto.newBuilder();
        hosts.forEach((host, own) -> response.addNodesToAttributes(
                NodeToAttributesProto.newBuilder().setNode(host).addAllNodeAttributes(Attributes.protos(own))));
        return response.build();
    }

    private GetAttributesToNodesResponseProto hostsOfAttributes(GetAttributesToNodesRequestProto request) {
        Map<String, AttributeToNodesProto.Builder> attributes = new TreeMap<>();
        cluster.attributesOfHosts()
                .forEach((host, own) -> own.forEach((name, value) -> attributes
                        .computeIfAbsent(
                                name,
                                unused -> AttributeToNodesProto.newBuilder().setNodeAttribute(Attributes.key(name)))
                        .addNodeValueMap(NodeToAttributeValueProto.newBuilder()
                                .setHostname(host)
                                .setAttributeValue(value))));
        attributes
                .keySet()
                .removeIf(among(request.getNodeAttributesList().stream()
                                .map(Attributes::name)
                                .toList())
                        .negate());
        return GetAttributesToNodesResponseProto.newBuilder()
                .addAllAttributesToNodes(attributes.values().stream()
                        .map(AttributeToNodesProto.Builder::build)
                        .toList())
                .build();
    }

    /** To name none is to ask for all. */
    private static Predicate<String> among(List<String> names) {
        return names.isEmpty() ? name -> true : Set.copyOf(names)::contains;
    }
}
