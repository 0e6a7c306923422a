package dev.bobbin.web.rm.hadoop;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.bobbin.api.cluster.NodeId;
import dev.bobbin.cluster.ClusterLoop;
import dev.bobbin.cluster.protocol.Labelling;
import dev.bobbin.cluster.report.PartitionReport;
import dev.bobbin.resourcemanager.label.LabelStore;
import dev.bobbin.resourcemanager.recovery.ApplicationStore;
import dev.bobbin.resourcemanager.service.Listings;
import dev.bobbin.web.http.Form;
import dev.bobbin.web.http.HttpCall;
import dev.bobbin.web.http.HttpError;
import dev.bobbin.web.http.Json;
import dev.bobbin.web.http.Reply;
import dev.bobbin.web.http.Route;
import dev.bobbin.web.rm.NodeNames;
import java.io.IOException;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.function.BiFunction;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** Shows and changes node labels. */
record HadoopLabels(ClusterLoop loop, LabelStore store, ApplicationStore archive) {
    List<Route> routes() {
        return List.of(
                Route.get("/get-node-labels", call -> labels()),
                Route.get("/get-node-to-labels", call -> labelsOfNodes()),
                Route.get("/label-mappings", this::nodesOfLabels),
                Route.get("/nodes/{node}/get-labels", this::labelOfNode),
                Route.forAdministrators("POST", "/add-node-labels", this::add),
                Route.forAdministrators(
                        "POST", "/remove-node-labels", call -> changeEach(call.list("labels"), Labelling::removing)),
                Route.forAdministrators("POST", "/replace-node-to-labels", this::replace),
                Route.forAdministrators(
                        "POST",
                        "/nodes/{node}/replace-labels",
                        call -> assign(Map.of(call.path("node", NodeNames::of), single(call.list("labels"))))));
    }

    private Labelling labelling() {
        return loop.call(kernel -> kernel.labels().current());
    }

    private Map<NodeId, String> partitions() {
        Map<NodeId, String> sorted = new TreeMap<>(Comparator.comparing(NodeId::toString));
        sorted.putAll(new Listings(loop).labelsOfNodes());
        return sorted;
    }

    private static ObjectNode label(String name, Labelling labelling) {
        return Json.object()
                .put("name", name)
                .put("exclusivity", labelling.exclusivity().getOrDefault(name, true));
    }

    private Map<String, ObjectNode> sizes() {
        HadoopResources resources = new HadoopResources(
                loop.call(kernel -> kernel.policies().settings().resourceTypes()));
        return loop.call(kernel -> kernel.reports().partitions()).stream()
                .collect(Collectors.toMap(
                        PartitionReport::name,
                        partition -> Json.object().set("resourceAvailable", resources.describe(partition.total()))));
    }

    private Reply labels() {
        Labelling labelling = labelling();
        Map<String, ObjectNode> sizes = sizes();
        return Reply.Document.bare(
                "nodeLabelsInfo",
                Json.listed(
                        "nodeLabelInfo",
                        labelling.exclusivity().keySet().stream()
                                .sorted()
                                .<JsonNode>map(name -> label(name, labelling).set("partitionInfo", sizes.get(name)))));
    }

    private Reply labelsOfNodes() {
        Labelling labelling = labelling();
        return Reply.Document.bare(
                "nodeToLabelsInfo",
                Json.object()
                        .set(
                                "nodeToLabels",
                                Json.listed(
                                        "entry",
                                        partitions().entrySet().stream()
                                                .<JsonNode>map(node -> Json.object()
                                                        .put(
                                                                "key",
                                                                node.getKey().toString())
                                                        .set(
                                                                "value",
                                                                Json.listed(
                                                                        "nodeLabelInfo",
                                                                        Stream.of(label(
                                                                                node.getValue(), labelling))))))));
    }

    private Reply labelOfNode(HttpCall call) {
        NodeId id = call.path("node", NodeNames::of);
        Map<NodeId, String> partitions = partitions();
        Labelling labelling = labelling();
        return Reply.Document.bare(
                "nodeLabelsInfo",
                Json.listed(
                        "nodeLabelInfo", Stream.ofNullable(partitions.get(id)).map(name -> label(name, labelling))));
    }

    private Reply nodesOfLabels(HttpCall call) {
        Labelling labelling = labelling();
        Map<String, ObjectNode> sizes = sizes();
        List<String> wanted = call.list("labels");
        Map<String, ObjectNode> entries = new TreeMap<>();
        partitions().forEach((node, name) -> {
            if (wanted.isEmpty() || wanted.contains(name)) {
                entries.computeIfAbsent(name, unused -> Json.object().set("key", label(name, labelling)))
                        .withObjectProperty("value")
                        .<ObjectNode>set("partitionInfo", sizes.get(name))
                        .withArrayProperty("nodes")
                        .add(node.toString());
            }
        });
        return Reply.Document.bare(
                "labelsToNodesInfo",
                Json.object().set("labelsToNodes", Json.listed("entry", entries.values().stream())));
    }

    private Reply add(HttpCall call) throws IOException {
        return changeEach(
                inside(call.form(), "nodeLabelsInfo").at("nodeLabelInfo").each().toList(),
                (labelling, label) -> labelling.declaring(
                        label.at("name").text().strip(), label.at("exclusivity").flag(true)));
    }

    private Reply replace(HttpCall call) throws IOException {
        Map<NodeId, String> changes = new HashMap<>();
        inside(call.form(), "nodeToLabelsName")
                .at("nodeToLabels")
                .each()
                .forEach(entry -> changes.put(
                        entry.at("nodeId").parsed(NodeNames::of),
                        single(entry.at("labels").each().map(Form::text).toList())));
        return assign(changes);
    }

    /** Hadoop's versions differ in whether JSON has the root. */
    private static Form inside(Form form, String root) {
        return form.at(root).isPresent() ? form.at(root) : form;
    }

    private static String single(List<String> labels) {
        if (labels.size() > 1) {
            throw HttpError.badRequest("A node has at most one label, not " + labels);
        }
        return String.join("", labels).strip();
    }

    private Reply assign(Map<NodeId, String> changes) {
        return changeEach(changes.isEmpty() ? List.of() : List.of(changes), Labelling::assigning);
    }

    /** Makes all of the changes, or none. */
    private <T> Reply changeEach(List<T> changes, BiFunction<Labelling, T, Labelling> edit) {
        if (changes.isEmpty()) {
            throw HttpError.badRequest("The request names no label or node");
        }
        store.update(before -> {
            Labelling after = before;
            for (T change : changes) {
                after = edit.apply(after, change);
            }
            return after;
        });
        archive.settle();
        return new Reply.Text(out -> {});
    }
}
