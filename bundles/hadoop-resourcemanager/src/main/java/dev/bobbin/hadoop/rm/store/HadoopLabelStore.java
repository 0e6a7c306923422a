package dev.bobbin.hadoop.rm.store;

import dev.bobbin.api.cluster.NodeId;
import dev.bobbin.api.view.PartitionView;
import dev.bobbin.cluster.protocol.Labelling;
import dev.bobbin.daemon.store.Store;
import dev.bobbin.hadoop.wire.Ids;
import java.io.IOException;
import java.io.InputStream;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.apache.hadoop.yarn.proto.YarnProtos.NodeIdToLabelsProto;
import org.apache.hadoop.yarn.proto.YarnProtos.NodeLabelProto;
import org.apache.hadoop.yarn.proto.YarnServerResourceManagerServiceProtos.AddToClusterNodeLabelsRequestProto;
import org.apache.hadoop.yarn.proto.YarnServerResourceManagerServiceProtos.RemoveFromClusterNodeLabelsRequestProto;
import org.apache.hadoop.yarn.proto.YarnServerResourceManagerServiceProtos.ReplaceLabelsOnNodeRequestProto;

/**
 * Hadoop's {@code FileSystemNodeLabelsStore}.
 *
 * @param isCentral whether administrators label the nodes. Otherwise Hadoop passes over what the store says of nodes
 */
record HadoopLabelStore(Store files, boolean isCentral) {
    private static final int ASSIGN = 1;

    private EditLogStore log() {
        return new EditLogStore(files, "nodelabel");
    }

    Optional<Labelling> read() throws IOException {
        return log().read(
                        Labelling.NONE,
                        this::mirror,
                        List.of(HadoopLabelStore::add, this::assign, HadoopLabelStore::remove));
    }

    private Labelling mirror(Labelling before, InputStream in) throws IOException {
        Labelling declared = add(before, in);
        return in.available() == 0 ? declared : assign(declared, in);
    }

    private static Labelling add(Labelling before, InputStream in) throws IOException {
        AddToClusterNodeLabelsRequestProto request = EditLogStore.next(AddToClusterNodeLabelsRequestProto.parser(), in);
        Map<String, Boolean> labels = new HashMap<>(before.exclusivity());
        request.getNodeLabelsList().forEach(label -> labels.putIfAbsent(label.getName(), label.getIsExclusive()));
        request.getDeprecatedNodeLabelsList().forEach(label -> labels.putIfAbsent(label, true));
        return new Labelling(labels, before.partitions(), before.attributes());
    }

    private Labelling assign(Labelling before, InputStream in) throws IOException {
        Map<NodeId, String> nodes = new HashMap<>();
        for (NodeIdToLabelsProto node :
                EditLogStore.next(ReplaceLabelsOnNodeRequestProto.parser(), in).getNodeToLabelsList()) {
            nodes.put(
                    Ids.of(node.getNodeId()),
                    node.getNodeLabelsList().stream().findFirst().orElse(PartitionView.DEFAULT));
        }
        return isCentral ? before.assigning(nodes) : before;
    }

    private static Labelling remove(Labelling before, InputStream in) throws IOException {
        Labelling after = before;
        for (String label : EditLogStore.next(RemoveFromClusterNodeLabelsRequestProto.parser(), in)
                .getNodeLabelsList()) {
            after = after.exclusivity().containsKey(label) ? after.removing(label) : after;
        }
        return after;
    }

    /** Hadoop applies one message in any order, and a host's label overwrites those of its nodes. So the nodes come later, as an edit. */
    void write(Labelling labelling) throws IOException {
        AddToClusterNodeLabelsRequestProto.Builder labels = AddToClusterNodeLabelsRequestProto.newBuilder();
        labelling
                .exclusivity()
                .forEach((name, isExclusive) -> labels.addNodeLabels(
                        NodeLabelProto.newBuilder().setName(name).setIsExclusive(isExclusive)));
        ReplaceLabelsOnNodeRequestProto.Builder hosts = ReplaceLabelsOnNodeRequestProto.newBuilder();
        ReplaceLabelsOnNodeRequestProto.Builder nodes = ReplaceLabelsOnNodeRequestProto.newBuilder();
        labelling
                .partitions()
                .forEach((node, label) -> (node.port() == Labelling.ANY_PORT ? hosts : nodes)
                        .addNodeToLabels(NodeIdToLabelsProto.newBuilder()
                                .setNodeId(Ids.proto(node))
                                .addAllNodeLabels(label.isEmpty() ? List.of() : List.of(label))));
        log().write(List.of(labels.build(), hosts.build()), Map.of(ASSIGN, nodes.build()));
    }
}
