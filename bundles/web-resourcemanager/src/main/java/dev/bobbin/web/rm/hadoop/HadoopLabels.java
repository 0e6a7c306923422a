package dev.bobbin.web.rm.hadoop;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.bobbin.api.cluster.NodeId;
import dev.bobbin.cluster.protocol.Labelling;
import dev.bobbin.cluster.report.PartitionReport;
import dev.bobbin.resourcemanager.client.ClusterReports;
import dev.bobbin.resourcemanager.label.LabelEditor;
import dev.bobbin.web.http.Form;
import dev.bobbin.web.http.HttpCall;
import dev.bobbin.web.http.HttpError;
import dev.bobbin.web.http.Json;
import dev.bobbin.web.http.Reply;
import dev.bobbin.web.http.Route;
import dev.bobbin.web.rm.NodeNames;
import java.io.IOException;
import java.util.Collection;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Shows and changes node labels. */
record HadoopLabels(LabelEditor service, ClusterReports cluster) {
    private static final Reply DONE = new Reply.Text(out -> {});

    List<Route> routes() {
        return List.of(
                Route.get("/get-node-labels", call -> labels()),
                Route.get("/get-node-to-labels", call -> labelsOfNodes()),
                Route.get("/label-mappings", this::nodesOfLabels),
                Route.get("/nodes/{node}/get-labels", this::labelOfNode),
                Route.forAdministrators("POST", "/add-node-labels", this::add),
                Route.forAdministrators("POST", "/remove-node-labels", this::remove),
                Route.forAdministrators("POST", "/replace-node-to-labels", this::replace),
                Route.forAdministrators(
                        "POST",
                        "/nodes/{node}/replace-labels",
                        call -> assign(Map.of(call.path("node", NodeNames::of), single(call.list("labels"))))));
    }

    private Map<NodeId, String> partitions() {
        Map<NodeId, String> sorted = new TreeMap<>(Comparator.comparing(NodeId::toString));
        sorted.putAll(cluster.labelsOfNodes());
        return sorted;
    }

    private static ObjectNode label(String name, Labelling labelling) {
        return Json.object()
                .put("name", name)
                .put("exclusivity", labelling.exclusivity().getOrDefault(name, true));
    }

    private Map<String, ObjectNode> sizes() {
        HadoopResources resources = new HadoopResources(cluster.resourceTypes());
        return cluster.partitions().stream()
                .collect(Collectors.toMap(
                        PartitionReport::name,
                        partition -> Json.object().set("resourceAvailable", resources.describe(partition.total()))));
    }

    private Reply labels() {
        Labelling labelling = cluster.labelling();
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
        Labelling labelling = cluster.labelling();
        Stream<JsonNode> entries = partitions().entrySet().stream()
                .map(node -> Json.object()
                        .put("key", node.getKey().toString())
                        .set("value", infoOf(node.getValue(), labelling)));
        return Reply.Document.bare(
                "nodeToLabelsInfo", Json.object().set("nodeToLabels", Json.listed("entry", entries)));
    }

    private Reply labelOfNode(HttpCall call) {
        NodeId id = call.path("node", NodeNames::of);
        return Reply.Document.bare(
                "nodeLabelsInfo", infoOf(cluster.labelsOfNodes().get(id), cluster.labelling()));
    }

    private static ObjectNode infoOf(@Nullable String label, Labelling labelling) {
        return Json.listed("nodeLabelInfo", Stream.ofNullable(label).map(name -> label(name, labelling)));
    }

    private Reply nodesOfLabels(HttpCall call) {
        Labelling labelling = cluster.labelling();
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
        List<LabelEditor.Label> labels = inside(call.form(), "nodeLabelsInfo")
                .at("nodeLabelInfo")
                .each()
                .map(label -> new LabelEditor.Label(
                        label.at("name").text().strip(), label.at("exclusivity").flag(true)))
                .toList();
        requireAny(labels);
        service.add(labels);
        return DONE;
    }

    private Reply remove(HttpCall call) {
        List<String> labels = call.list("labels");
        requireAny(labels);
        service.remove(labels);
        return DONE;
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
        requireAny(changes.keySet());
        service.assign(changes, false);
        return DONE;
    }

    private static void requireAny(Collection<?> changes) {
        if (changes.isEmpty()) {
            throw HttpError.badRequest("The request names no label or node");
        }
    }
}
