package dev.bobbin.simulator.workload;

import dev.bobbin.api.resource.GpuUnits;
import dev.bobbin.api.resource.ResourceType;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Random;
import java.util.function.LongUnaryOperator;
import java.util.stream.Stream;

/**
 * Jobs, and the nodes that they run on.
 *
 * @param isInMillicores whether a vcore is a thousandth of a core
 */
public record Workload(List<WorkloadNode> nodes, List<WorkloadJob> jobs, boolean isInMillicores) {
    static final int MOST_NODES = 200_000;
    static final int MOST_CONTAINERS = 10_000_000;
    static final long LONGEST_MILLIS = Duration.ofDays(365L * 100).toMillis();
    private static final int MILLI = 1000;

    public Workload {
        if (nodes.size() > MOST_NODES || containersOf(jobs) > MOST_CONTAINERS) {
            throw tooLarge();
        }
    }

    static IllegalArgumentException tooLarge() {
        return new IllegalArgumentException(
                "A simulation can have up to " + MOST_NODES + " nodes and " + MOST_CONTAINERS + " containers");
    }

    private static long containersOf(List<WorkloadJob> jobs) {
        return jobs.stream()
                .flatMap(job -> job.tasks().stream())
                .mapToLong(Task::count)
                .sum();
    }

    public long containers() {
        return containersOf(jobs);
    }

    public Stream<Task> tasks() {
        return jobs.stream().flatMap(job -> job.tasks().stream());
    }

    /** The same jobs on another's nodes. */
    public Workload on(Workload other) {
        LongUnaryOperator convert = vcores ->
                isInMillicores == other.isInMillicores ? vcores : isInMillicores ? vcores * MILLI : vcores / MILLI;
        return new Workload(
                other.nodes.stream().map(node -> node.withVcores(convert)).toList(), jobs, isInMillicores);
    }

    /** Shuffles the jobs, and adds random repeats, or drops the last, so that they want just up to a percentage of the GPUs. */
    public Workload inflated(int percent, long seed) {
        if (percent <= 0) {
            throw new IllegalArgumentException("A workload cannot be inflated to " + percent + "% of the GPUs");
        }
        if (tasks().noneMatch(task -> task.gpuMilli() > 0)) {
            throw new IllegalArgumentException("The workload asks for no GPU, so it cannot be inflated");
        }
        long gpus = nodes.stream()
                .mapToLong(node -> node.capacity().getOrDefault(ResourceType.GPU, 0L))
                .sum();
        long room = gpus * GpuUnits.WHOLE * percent / 100
                - jobs.stream().mapToLong(Workload::gpuMilliOf).sum();
        Random random = new Random(seed);
        List<WorkloadJob> more = new ArrayList<>(jobs);
        Collections.shuffle(more, random);
        if (room < 0) {
            while (room < 0) {
                room += gpuMilliOf(more.remove(more.size() - 1));
            }
            return new Workload(nodes, more, isInMillicores);
        }
        while (more.size() <= MOST_CONTAINERS) {
            WorkloadJob repeat = jobs.get(random.nextInt(jobs.size()));
            room -= gpuMilliOf(repeat);
            if (room < 0) {
                break;
            }
            more.add(repeat);
        }
        return new Workload(nodes, more, isInMillicores);
    }

    private static long gpuMilliOf(WorkloadJob job) {
        return job.tasks().stream()
                .mapToLong(task -> task.gpuMilli() * task.count())
                .sum();
    }
}
