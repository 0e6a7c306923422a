package dev.bobbin.web.node;

import dev.bobbin.api.device.DeviceMetric;
import dev.bobbin.api.resource.ResourceTypes;
import dev.bobbin.api.resource.Resources;
import dev.bobbin.node.DeviceStatus;
import dev.bobbin.node.NodeManager;
import dev.bobbin.web.http.Reply;
import dev.bobbin.web.metrics.Exposition;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;

/** A NodeManager's figures. */
final class NodeMetrics {
    private NodeMetrics() {}

    public static Reply of(NodeManager node) {
        Exposition out = new Exposition();
        NodeManager.Status status = node.status();
        List<NodeManager.ContainerSummary> running =
                node.containers().stream().filter(each -> each.exit().isEmpty()).toList();
        Resources used =
                running.stream().map(NodeManager.ContainerSummary::size).reduce(Resources.NONE, Resources::plus);
        out.gauge("node_healthy", "1 if the node's disks and health scripts pass.", status.isHealthy() ? 1 : 0);
        out.gauge("node_containers", "Containers that have not ended.", running.size());
        Map.of("offered", status.capacity(), "used", used)
                .forEach((state, amounts) -> ResourceTypes.DEFAULT
                        .named(amounts)
                        .forEach((type, amount) -> out.gauge(
                                "node_resources",
                                "What the node offers, and what its containers have.",
                                (double) amount,
                                "resource",
                                type,
                                "state",
                                state)));
        List<DeviceStatus.Unit> devices = node.devices().devices();
        addDriversMetrics(out, devices);
        devices.stream()
                .collect(Collectors.groupingBy(unit -> unit.device().resourceType()))
                .forEach((type, units) -> addDevices(out, type, units));
        return out.reply();
    }

    private static void addDevices(Exposition out, String type, List<DeviceStatus.Unit> units) {
        Map<String, Long> counts =
                units.stream().collect(Collectors.groupingBy(NodeMetrics::state, Collectors.counting()));
        for (String state : List.of("busy", "idle", "free", "withheld")) {
            out.gauge(
                    "node_devices",
                    "Devices. An idle one is held by a container, and was doing nothing at the last check.",
                    (double) counts.getOrDefault(state, 0L),
                    "resource",
                    type,
                    "state",
                    state);
        }
        units.forEach(unit -> unit.utilisation()
                .ifPresent(use -> out.gauge(
                        "node_device_utilisation_ratio",
                        "How busy a device was at the last check.",
                        use,
                        "resource",
                        type,
                        "device",
                        unit.device().id())));
    }

    /** Prometheus cannot have a gauge and a counter of one name, so the kind that comes first keeps it. */
    private static void addDriversMetrics(Exposition out, List<DeviceStatus.Unit> units) {
        Map<String, Boolean> isCounter = new HashMap<>();
        for (DeviceStatus.Unit unit : units) {
            String[] labels = {
                "resource",
                unit.device().resourceType(),
                "device",
                unit.device().id()
            };
            for (DeviceMetric metric : unit.metrics()) {
                String name = "node_device_" + metric.name().replaceFirst("_total$", "");
                if (isCounter.computeIfAbsent(name, unused -> metric.isCounter()) != metric.isCounter()) {
                    continue;
                }
                if (metric.isCounter()) {
                    out.counter(name, metric.help(), metric.value(), labels);
                } else {
                    out.gauge(name, metric.help(), metric.value(), labels);
                }
            }
        }
    }

    private static String state(DeviceStatus.Unit unit) {
        if (unit.holders().isEmpty()) {
            return unit.device().withheld().isPresent() ? "withheld" : "free";
        }
        return unit.holders().stream().allMatch(holder -> holder.idleSince().isPresent()) ? "idle" : "busy";
    }
}
