package dev.bobbin.hadoop.rm.store;

import dev.bobbin.cluster.protocol.Labelling;
import dev.bobbin.daemon.store.Store;
import dev.bobbin.hadoop.wire.Attributes;
import java.io.IOException;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.BiConsumer;
import org.apache.hadoop.yarn.proto.YarnProtos.NodeToAttributesProto;
import org.apache.hadoop.yarn.proto.YarnServerResourceManagerServiceProtos.AttributeMappingOperationTypeProto;
import org.apache.hadoop.yarn.proto.YarnServerResourceManagerServiceProtos.NodesToAttributesMappingRequestProto;

/** Hadoop's {@code FileSystemNodeAttributeStore}. */
record HadoopAttributeStore(Store files) {
    private EditLogStore log() {
        return new EditLogStore(files, "nodeattribute");
    }

    /** The given labels, with the stored attributes. */
    Optional<Labelling> read(Labelling labels) throws IOException {
        EditLogStore.Step replace = edit((own, named) -> {
            own.clear();
            own.putAll(named);
        });
        return log().read(
                        labels,
                        replace,
                        List.of(
                                edit(Map::putAll),
                                edit((own, named) -> own.keySet().removeAll(named.keySet())),
                                replace));
    }

    /** @param change gets what a host has, and what the edit names for it */
    private static EditLogStore.Step edit(BiConsumer<Map<String, String>, Map<String, String>> change) {
        return (before, in) -> {
            Map<String, Map<String, String>> hosts = new HashMap<>(before.attributes());
            for (NodeToAttributesProto host : EditLogStore.next(NodesToAttributesMappingRequestProto.parser(), in)
                    .getNodeToAttributesList()) {
                Map<String, String> own = new HashMap<>(hosts.getOrDefault(host.getNode(), Map.of()));
                change.accept(own, Attributes.of(host.getNodeAttributesList()));
                hosts.put(host.getNode(), own);
            }
            hosts.values().removeIf(Map::isEmpty);
            return new Labelling(before.exclusivity(), before.partitions(), hosts);
        };
    }

    void write(Labelling labelling) throws IOException {
        NodesToAttributesMappingRequestProto.Builder all = NodesToAttributesMappingRequestProto.newBuilder()
                .setOperation(AttributeMappingOperationTypeProto.REPLACE);
        labelling
                .attributes()
                .forEach((host, own) -> all.addNodeToAttributes(
                        NodeToAttributesProto.newBuilder().setNode(host).addAllNodeAttributes(Attributes.protos(own))));
        log().write(List.of(all.build()), Map.of());
    }
}
