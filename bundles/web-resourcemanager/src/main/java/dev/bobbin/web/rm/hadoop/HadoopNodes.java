package dev.bobbin.web.rm.hadoop;

import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.bobbin.api.cluster.NodeId;
import dev.bobbin.api.resource.Resources;
import dev.bobbin.cluster.report.NodeReport;
import dev.bobbin.cluster.report.Utilisation;
import dev.bobbin.kernel.protocol.NodeSpec;
import dev.bobbin.resourcemanager.client.ClusterReports;
import dev.bobbin.web.http.HttpCall;
import dev.bobbin.web.http.HttpError;
import dev.bobbin.web.http.Json;
import dev.bobbin.web.http.Reply;
import dev.bobbin.web.http.Route;
import dev.bobbin.web.rm.NodeNames;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.stream.Stream;

/** Reports on nodes. */
record HadoopNodes(ClusterReports reports) {
    private static final List<String> STATES =
            List.of("NEW", "RUNNING", "UNHEALTHY", "DECOMMISSIONED", "LOST", "REBOOTED", "DECOMMISSIONING", "SHUTDOWN");

    List<Route> routes() {
        return List.of(Route.get("/nodes", this::nodes), Route.get("/nodes/{node}", this::node));
    }

    private Reply nodes(HttpCall call) {
        List<String> states = QueryParameters.among(STATES, call.list("states"), "node-state");
        Stream<NodeReport> wanted = reports.nodes()
                .filter(node -> states.isEmpty() || states.contains(node.state().name()));
        return new Reply.Document("nodes", Json.listed("node", describe(wanted)));
    }

    private Reply node(HttpCall call) {
        NodeId id = call.path("node", NodeNames::withPort);
        return new Reply.Document(
                "node",
                describe(reports.node(id).stream())
                        .findFirst()
                        .orElseThrow(() -> HttpError.notFound("nodeId, " + id + ", is not found")));
    }

    private Stream<ObjectNode> describe(Stream<NodeReport> nodes) {
        HadoopResources resources = new HadoopResources(reports.resourceTypes());
        return reports.tagged(nodes).map(each -> describe(each.node(), each.tags(), resources));
    }

    private static ObjectNode describe(NodeReport node, Map<String, Integer> tags, HadoopResources resources) {
        NodeSpec spec = node.spec();
        Utilisation use = node.utilisation();
        Utilisation.Load machine = use.machine();
        Resources hardware = use.hardware();
        Resources free =
                node.state() == NodeReport.State.RUNNING ? spec.capacity().minusOrZero(node.used()) : Resources.NONE;
        ObjectNode info = Json.object()
                .put("rack", spec.rack())
                .put("state", node.state().name())
                .put("id", spec.id().toString())
                .put("nodeHostName", spec.id().host())
                .put("nodeHTTPAddress", node.state().isLive() ? spec.httpAddress() : "")
                .put("lastHealthUpdate", node.lastHeardAt())
                .put("version", spec.version())
                .put("healthReport", node.healthReport())
                .put("numContainers", node.containers())
                .put("usedMemoryMB", node.used().memory())
                .put("availMemoryMB", free.memory())
                .put("usedVirtualCores", node.used().vcores())
                .put("availableVirtualCores", free.vcores())
                .put("memUtilization", HadoopResources.percent(machine.physicalMemory(), hardware.memory()))
                .put("cpuUtilization", HadoopResources.percent(Math.max(0, machine.cpu()), hardware.vcores()));
        // There are no opportunistic containers, and so no queue of them.
        Stream.of("numRunningOpportContainers", "usedMemoryOpportGB", "usedVirtualCoresOpport", "numQueuedContainers")
                .forEach(field -> info.put(field, 0));
        if (!spec.partition().isEmpty()) {
            info.putArray("nodeLabels").add(spec.partition());
        }
        info.set(
                "allocationTags",
                Json.listed(
                        "allocationTagInfo",
                        tags.entrySet().stream()
                                .map(tag -> Json.object()
                                        .put("allocationTag", tag.getKey())
                                        .put("allocationsCount", tag.getValue()))));
        info.putObject("resourceUtilization")
                .put("nodePhysicalMemoryMB", machine.physicalMemory())
                .put("nodeVirtualMemoryMB", machine.virtualMemory())
                .put("nodeCPUUsage", machine.cpu())
                .put("aggregatedContainersPhysicalMemoryMB", use.containers().physicalMemory())
                .put("aggregatedContainersVirtualMemoryMB", use.containers().virtualMemory())
                .put("containersCPUUsage", use.containers().cpu());
        info.set("usedResource", resources.describe(node.used()));
        info.set("availableResource", resources.describe(free));
        info.set(
                "nodeAttributesInfo",
                Json.listed(
                        "nodeAttributeInfo",
                        new TreeMap<>(spec.attributes()).entrySet().stream().map(HadoopNodes::attribute)));
        return info.set("totalResource", resources.describe(spec.capacity()));
    }

    private static ObjectNode attribute(Map.Entry<String, String> attribute) {
        String name = attribute.getKey();
        int slash = name.indexOf('/');
        return Json.object()
                .put("prefix", name.substring(0, Math.max(0, slash)))
                .put("name", name.substring(slash + 1))
                .put("type", "STRING")
                .put("value", attribute.getValue());
    }
}
