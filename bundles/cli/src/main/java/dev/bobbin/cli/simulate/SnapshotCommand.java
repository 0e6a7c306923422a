package dev.bobbin.cli.simulate;

import dev.bobbin.api.cluster.ApplicationId;
import dev.bobbin.api.resource.ResourceType;
import dev.bobbin.cli.kit.ConfOption;
import dev.bobbin.cli.kit.Output;
import dev.bobbin.cli.kit.Progress;
import dev.bobbin.client.ClusterClient;
import dev.bobbin.client.model.ApplicationInfo;
import dev.bobbin.client.model.ContainerInfo;
import dev.bobbin.client.model.ExplanationInfo;
import dev.bobbin.client.model.NodeInfo;
import dev.bobbin.simulator.workload.SlsJson;
import dev.bobbin.simulator.workload.Task;
import dev.bobbin.simulator.workload.Workload;
import dev.bobbin.simulator.workload.WorkloadJob;
import dev.bobbin.simulator.workload.WorkloadNode;
import java.io.IOException;
import java.io.Writer;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.concurrent.Callable;
import java.util.stream.Collectors;
import picocli.CommandLine.Command;
import picocli.CommandLine.ExitCode;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Parameters;

/** {@code bobbin snapshot}. */
@Command(
        name = "snapshot",
        description = "Save a cluster's nodes and live work, for 'bobbin simulate'.",
        footer = "%nNobody knows how long containers will run. Each is given its age again, and at least a minute.")
public final class SnapshotCommand implements Callable<Integer> {
    private static final long SHORTEST_MILLIS = 60_000;

    @Parameters(paramLabel = "FILE", description = "Where to write it.")
    private Path file = Path.of("");

    @Mixin
    private final ConfOption conf = new ConfOption();

    @Mixin
    private final Output output = new Output();

    @Override
    public Integer call() throws IOException {
        ClusterClient cluster = conf.client();
        List<NodeInfo> nodes = cluster.nodes().stream()
                .filter(node -> node.state().equals("RUNNING"))
                .toList();
        Map<String, String> partitions = nodes.stream().collect(Collectors.toMap(NodeInfo::id, NodeInfo::partition));
        List<ApplicationInfo> live = cluster.applications().stream()
                .filter(application -> application.finishedAt() == 0)
                .toList();
        List<WorkloadJob> jobs = new ArrayList<>();
        try (Progress progress = new Progress(live.size(), "applications", output::note)) {
            for (ApplicationInfo application : live) {
                jobs.add(progress.count(new WorkloadJob(
                        application.user(),
                        application.queue(),
                        0,
                        Map.of(),
                        tasksOf(cluster, ApplicationId.parse(application.id()), partitions))));
            }
        }
        List<WorkloadNode> machines = nodes.stream()
                .map(node -> new WorkloadNode(
                        node.id(),
                        node.rack(),
                        node.partition(),
                        node.capacity(),
                        node.attributes().getOrDefault("nm.yarn.io/gpu-model", "")))
                .toList();
        try (Writer out = Files.newBufferedWriter(file)) {
            SlsJson.write(new Workload(machines, jobs, false), out);
        }
        output.print(
                Map.of("nodes", machines.size(), "applications", jobs.size()),
                () -> "Wrote " + machines.size() + " nodes and " + jobs.size() + " applications to " + file + ".");
        return ExitCode.OK;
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
                    new Task.Place(container.node(), "", partitions.getOrDefault(container.node(), ""), List.of())));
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
                    new Task.Place("", "", wait.partition(), List.of())));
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
