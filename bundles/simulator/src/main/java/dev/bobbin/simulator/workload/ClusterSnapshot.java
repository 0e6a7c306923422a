package dev.bobbin.simulator.workload;

import dev.bobbin.api.cluster.ApplicationId;
import dev.bobbin.api.resource.ResourceType;
import dev.bobbin.client.ClusterClient;
import dev.bobbin.client.ProgressMeter;
import dev.bobbin.client.model.ApplicationInfo;
import dev.bobbin.client.model.ContainerInfo;
import dev.bobbin.client.model.ExplanationInfo;
import dev.bobbin.client.model.NodeInfo;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.stream.Collectors;

/** Reads a running cluster's nodes and live work. Nobody knows how long containers will run, so each is given its age again. */
public final class ClusterSnapshot {
    private static final long SHORTEST_MILLIS = 60_000;

    private ClusterSnapshot() {}

    public static Workload take(ClusterClient cluster, ProgressMeter progress) throws IOException {
        List<NodeInfo> running = cluster.nodes().stream()
                .filter(node -> node.state().equals("RUNNING"))
                .toList();
        Map<String, String> partitions = running.stream().collect(Collectors.toMap(NodeInfo::id, NodeInfo::partition));
        List<ApplicationInfo> live = cluster.applications().stream()
                .filter(application -> application.finishedAt() == 0)
                .toList();
        List<WorkloadJob> jobs = new ArrayList<>();
        progress.begin(live.size(), "applications");
        for (ApplicationInfo application : live) {
            jobs.add(new WorkloadJob(
                    application.id(),
                    WorkloadJob.Header.of(application.user(), application.queue()),
                    0,
                    Map.of(),
                    tasksOf(cluster, ApplicationId.parse(application.id()), partitions)));
            progress.count();
        }
        List<WorkloadNode> nodes = running.stream()
                .map(node -> new WorkloadNode(
                        node.id(),
                        node.rack(),
                        node.partition(),
                        node.capacity(),
                        node.attributes().getOrDefault("nm.yarn.io/gpu-model", "")))
                .toList();
        return new Workload(nodes, jobs, false);
    }

    /** What runs is more urgent than what waits, and prefers its node. What waits takes as long as the application's others, on average. */
    private static List<Task> tasksOf(ClusterClient cluster, ApplicationId id, Map<String, String> partitions)
            throws IOException {
        List<Task> tasks = new ArrayList<>();
        for (ContainerInfo container : cluster.containers(id)) {
            tasks.add(new Task(
                    container.id(),
                    asAsked(container.size()),
                    1,
                    Math.max(SHORTEST_MILLIS, System.currentTimeMillis() - container.grantedAt()),
                    0,
                    0,
                    new Task.Place(
                            container.node(), "", partitions.getOrDefault(container.node(), ""), List.of(), false)));
        }
        long usual = (long) tasks.stream().mapToLong(Task::millis).average().orElse(SHORTEST_MILLIS);
        for (ExplanationInfo.Wait wait : cluster.explain(id).waits()) {
            tasks.add(new Task(
                    "waiting",
                    asAsked(wait.size()),
                    wait.count(),
                    usual,
                    1,
                    0,
                    new Task.Place("", "", wait.partition(), List.of(), false)));
        }
        return tasks;
    }

    /** Reports count a whole GPU in thousandths too. */
    private static Map<String, Long> asAsked(Map<String, Long> size) {
        Map<String, Long> asked = new TreeMap<>(size);
        if (size.getOrDefault(ResourceType.GPU, 0L) > 0) {
            asked.remove(ResourceType.GPU_MILLI);
        }
        return asked;
    }
}
