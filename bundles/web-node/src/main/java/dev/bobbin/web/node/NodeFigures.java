package dev.bobbin.web.node;

import dev.bobbin.api.resource.Resources;
import dev.bobbin.node.NodeManager;
import dev.bobbin.web.inspect.Figures;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;

/** Hadoop's {@code NodeManagerMetrics}, as far as a node measures them. */
final class NodeFigures {
    private NodeFigures() {}

    static Figures of(NodeManager node) {
        return new Figures("NodeManagerMetrics", () -> measure(node));
    }

    private static Map<String, Object> measure(NodeManager node) {
        Map<String, Object> figures = new TreeMap<>(
                Map.of("tag.Context", "yarn", "tag.Hostname", node.id().host()));
        List<Resources> running = node.containers().stream()
                .filter(each -> each.exit().isEmpty())
                .map(NodeManager.ContainerSummary::size)
                .toList();
        Resources used = running.stream().reduce(Resources.NONE, Resources::plus);
        Resources free = node.status().capacity().minusOrZero(used);
        figures.put("AllocatedContainers", running.size());
        figures.put("ContainersRunning", running.size());
        figures.put("ApplicationsRunning", node.applications().size());
        figures.put("AllocatedGB", (used.memory() + 1023) >> 10);
        figures.put("AvailableGB", free.memory() >> 10);
        figures.put("AllocatedVCores", used.vcores());
        figures.put("AvailableVCores", free.vcores());

        NodeManager.Activity activity = node.activity();
        figures.put("ContainersLaunched", activity.containers().launched());
        figures.put("ContainersCompleted", activity.containers().completed());
        figures.put("ContainersFailed", activity.containers().failed());
        figures.put("ContainersKilled", activity.containers().killed());
        Map.of(
                        "Node",
                        activity.utilisation().machine(),
                        "Container",
                        activity.utilisation().containers())
                .forEach((whose, load) -> {
                    figures.put(whose + "UsedMemGB", load.physicalMemory() >> 10);
                    figures.put(whose + "UsedVMemGB", load.virtualMemory() >> 10);
                    figures.put(whose + "CpuUtilization", load.cpu());
                });
        Map.of("Local", activity.localDisks(), "Log", activity.logDisks()).forEach((kind, disks) -> {
            figures.put("Bad" + kind + "Dirs", disks.bad());
            figures.put("Good" + kind + "DirsDiskUtilizationPerc", (int) (disks.fullness() * 100));
        });
        return figures;
    }
}
