package dev.bobbin.web.rm.metrics;

import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.bobbin.cluster.report.ClusterReport;
import dev.bobbin.cluster.report.NodeReport;
import dev.bobbin.daemon.CachedAnswer;
import dev.bobbin.kernel.protocol.NodeSpec;
import dev.bobbin.resourcemanager.client.ClusterReports;
import dev.bobbin.web.http.Json;
import dev.bobbin.web.inspect.Figures;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.stream.Collectors;

/** Hadoop's {@code ClusterMetrics} and {@code RMNMInfo}, as far as a ResourceManager measures them. */
record ClusterFigures(ClusterReports reports, String host) {
    private static final Map<NodeReport.State, String> NODES = Map.of(
            NodeReport.State.RUNNING, "Active",
            NodeReport.State.UNHEALTHY, "Unhealthy",
            NodeReport.State.DECOMMISSIONING, "Decommissioning",
            NodeReport.State.DECOMMISSIONED, "Decommissioned",
            NodeReport.State.LOST, "Lost",
            NodeReport.State.SHUTDOWN, "Shutdown");

    List<Figures> beans() {
        return List.of(
                new Figures("ClusterMetrics", new CachedAnswer<>(this::cluster)::get),
                new Figures("RMNMInfo", new CachedAnswer<>(this::nodes)::get));
    }

    private Map<String, Object> cluster() {
        Map<String, Object> figures = new TreeMap<>(
                Map.of("tag.ClusterMetrics", "ResourceManager", "tag.Context", "yarn", "tag.Hostname", host));
        ClusterReport cluster = reports.cluster();
        NODES.forEach((state, word) ->
                figures.put("Num" + word + "NMs", cluster.nodes().getOrDefault(state, 0)));
        // No node is ever in that state: one that is out of step registers again.
        figures.put("NumRebootedNMs", 0);
        figures.put("CapabilityMB", cluster.total().memory());
        figures.put("CapabilityVirtualCores", cluster.total().vcores());
        figures.put("UtilizedMB", cluster.utilised().memory());
        figures.put("UtilizedVirtualCores", cluster.utilised().vcores());
        figures.put("ContainerAssignedPerSecond", cluster.grantsPerSecond());
        figures.put("SchedulerDispatcherEventQueueSize", reports.load().waitingCalls());
        return figures;
    }

    /** As in Hadoop, the one attribute is a text that holds JSON. */
    private Map<String, Object> nodes() {
        return Map.of(
                "LiveNodeManagers",
                reports.nodes()
                        .filter(node -> node.state().isLive())
                        .map(ClusterFigures::describe)
                        .collect(Collectors.joining(",", "[", "]")));
    }

    private static String describe(NodeReport node) {
        NodeSpec spec = node.spec();
        ObjectNode info = Json.object()
                .put("HostName", spec.id().host())
                .put("Rack", spec.rack())
                .put("State", node.state().name())
                .put("NodeId", spec.id().toString())
                .put("NodeHTTPAddress", spec.httpAddress())
                .put("LastHealthUpdate", node.lastHeardAt())
                .put("HealthReport", node.healthReport())
                .put("NodeManagerVersion", spec.version());
        if (node.state() != NodeReport.State.UNHEALTHY) {
            info.put("NumContainers", node.containers())
                    .put("UsedMemoryMB", node.used().memory())
                    .put(
                            "AvailableMemoryMB",
                            spec.capacity().minusOrZero(node.used()).memory());
        }
        return info.toString();
    }
}
