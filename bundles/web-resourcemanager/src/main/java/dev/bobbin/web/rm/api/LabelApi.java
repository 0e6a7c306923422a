package dev.bobbin.web.rm.api;

import dev.bobbin.api.resource.ResourceTypes;
import dev.bobbin.api.view.PartitionView;
import dev.bobbin.client.model.PartitionInfo;
import dev.bobbin.cluster.protocol.Labelling;
import dev.bobbin.cluster.report.PartitionReport;
import dev.bobbin.resourcemanager.client.ClusterReports;
import dev.bobbin.resourcemanager.label.LabelEditor;
import dev.bobbin.resourcemanager.label.LabelEditor.AttributeChange;
import dev.bobbin.resourcemanager.label.LabelEditor.Operation;
import dev.bobbin.web.http.HttpCall;
import dev.bobbin.web.http.Reply;
import dev.bobbin.web.http.Route;
import dev.bobbin.web.rm.NodeNames;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;

/** Shows partitions, and changes labels and attributes. */
record LabelApi(LabelEditor labels, ClusterReports cluster) {

    List<Route> routes() {
        String partition = "/api/v1/nodes/{node}/partition";
        String attribute = "/api/v1/hosts/{host}/attributes/{name}";
        return List.of(
                Route.get("/api/v1/partitions", call -> partitions()),
                Route.forAdministrators("PUT", "/api/v1/partitions/{name}", this::add),
                Route.forAdministrators("DELETE", "/api/v1/partitions/{name}", this::remove),
                Route.forAdministrators("PUT", partition, call -> assign(call, call.field("name"))),
                Route.forAdministrators("DELETE", partition, call -> assign(call, PartitionView.DEFAULT)),
                Route.forAdministrators("PUT", attribute, call -> change(call, Operation.ADD, call.field("value"))),
                Route.forAdministrators("DELETE", attribute, call -> change(call, Operation.REMOVE, "")));
    }

    private Reply partitions() {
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

    private Reply add(HttpCall call) {
        labels.add(List.of(new LabelEditor.Label(call.path("name"), call.flag("exclusive", true))));
        return partitions();
    }

    private Reply remove(HttpCall call) {
        labels.remove(List.of(call.path("name")));
        return partitions();
    }

    private Reply assign(HttpCall call, String label) {
        labels.assign(Map.of(call.path("node", NodeNames::of), label.strip()), false);
        return partitions();
    }

    private Reply change(HttpCall call, Operation operation, String value) {
        String host = call.path("host");
        Map<String, String> attribute = Map.of(Labelling.CENTRAL + call.path("name"), value.strip());
        labels.changeAttributes(List.of(new AttributeChange(host, operation, attribute)), false);
        return new Reply.Value(new TreeMap<>(cluster.labelling().attributes().getOrDefault(host, Map.of())));
    }
}
