package dev.bobbin.web.rm.api;

import dev.bobbin.api.resource.ResourceTypes;
import dev.bobbin.client.model.PartitionInfo;
import dev.bobbin.cluster.protocol.Labelling;
import dev.bobbin.cluster.report.PartitionReport;
import dev.bobbin.resourcemanager.service.ClusterReports;
import dev.bobbin.resourcemanager.service.LabelService;
import dev.bobbin.resourcemanager.service.LabelService.AttributeChange;
import dev.bobbin.resourcemanager.service.LabelService.Operation;
import dev.bobbin.resourcemanager.service.NodeReports;
import dev.bobbin.web.http.HttpCall;
import dev.bobbin.web.http.Reply;
import dev.bobbin.web.rm.NodeNames;
import java.io.IOException;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;

/** Shows partitions, and changes labels and attributes. */
record LabelApi(LabelService labels, ClusterReports cluster, NodeReports nodes) {

    Reply partitions() {
        List<PartitionReport> partitions = cluster.partitions();
        ResourceTypes types = cluster.resourceTypes();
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
        labels.add(List.of(new LabelService.Label(call.path("name"), call.flag("exclusive", true))));
        return partitions();
    }

    Reply remove(HttpCall call) {
        labels.remove(List.of(call.path("name")));
        return partitions();
    }

    Reply assign(HttpCall call) throws IOException {
        return assign(call, call.field("name").strip());
    }

    Reply assign(HttpCall call, String label) {
        labels.assign(Map.of(call.path("node", NodeNames::of), label), false);
        return partitions();
    }

    Reply setAttribute(HttpCall call) throws IOException {
        return changeAttribute(call, Operation.ADD, call.field("value").strip());
    }

    Reply removeAttribute(HttpCall call) {
        return changeAttribute(call, Operation.REMOVE, "");
    }

    private Reply changeAttribute(HttpCall call, Operation operation, String value) {
        String host = call.path("host");
        Map<String, String> attribute = Map.of(Labelling.CENTRAL + call.path("name"), value);
        labels.changeAttributes(List.of(new AttributeChange(host, operation, attribute)), false);
        return new Reply.Value(new TreeMap<>(nodes.labelling().attributes().getOrDefault(host, Map.of())));
    }
}
