package dev.bobbin.web.rm.api;

import dev.bobbin.api.cluster.NodeId;
import dev.bobbin.api.resource.ResourceTypes;
import dev.bobbin.client.model.PartitionInfo;
import dev.bobbin.cluster.ClusterLoop;
import dev.bobbin.cluster.protocol.Labelling;
import dev.bobbin.cluster.report.PartitionReport;
import dev.bobbin.resourcemanager.label.LabelStore;
import dev.bobbin.web.http.HttpCall;
import dev.bobbin.web.http.Reply;
import dev.bobbin.web.rm.NodeNames;
import java.io.IOException;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.function.Consumer;
import java.util.function.UnaryOperator;

/** Shows partitions, and changes labels and attributes. */
record LabelApi(ClusterLoop loop, LabelStore store) {

    Reply partitions() {
        List<PartitionReport> partitions = loop.call(kernel -> kernel.reports().partitions());
        ResourceTypes types = ClusterApi.types(loop);
        return new Reply.Value(
                partitions.stream().map(partition -> describe(partition, types)).toList());
    }

    private static PartitionInfo describe(PartitionReport partition, ResourceTypes types) {
        return new PartitionInfo(
                partition.name(),
                partition.isExclusive(),
                partition.nodes(),
                types.named(partition.usage().used()),
                types.named(partition.borrowed()),
                types.named(partition.total()),
                partition.devices().stream()
                        .map(each ->
                                new PartitionInfo.Devices(each.type(), each.allocated(), each.free(), each.stranded()))
                        .toList());
    }

    Reply add(HttpCall call) {
        boolean isExclusive = call.flag("exclusive", true);
        return change(labelling -> labelling.declaring(call.path("name"), isExclusive));
    }

    Reply remove(HttpCall call) {
        return change(labelling -> labelling.removing(call.path("name")));
    }

    Reply assign(HttpCall call) throws IOException {
        return assign(call, call.field("name").strip());
    }

    Reply assign(HttpCall call, String label) {
        NodeId node = call.path("node", NodeNames::of);
        return change(labelling -> labelling.assigning(Map.of(node, label)));
    }

    private Reply change(UnaryOperator<Labelling> edit) {
        store.update(edit);
        return partitions();
    }

    Reply setAttribute(HttpCall call) throws IOException {
        String value = call.field("value").strip();
        return describe(call, own -> own.put(Labelling.CENTRAL + call.path("name"), value));
    }

    Reply removeAttribute(HttpCall call) {
        return describe(call, own -> own.remove(Labelling.CENTRAL + call.path("name")));
    }

    private Reply describe(HttpCall call, Consumer<Map<String, String>> edit) {
        String host = call.path("host");
        store.update(labelling -> labelling.describing(Map.of(host, edit)));
        return new Reply.Value(new TreeMap<>(
                loop.call(kernel -> kernel.labels().current()).attributes().getOrDefault(host, Map.of())));
    }
}
