package dev.bobbin.simulator;

import dev.bobbin.api.cluster.AttemptId;
import dev.bobbin.api.resource.ResourceType;
import dev.bobbin.kernel.protocol.Grant;
import dev.bobbin.kernel.protocol.KernelException;
import dev.bobbin.simulator.workload.Task;
import dev.bobbin.simulator.workload.Workload;
import dev.bobbin.simulator.workload.WorkloadJob;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Consumer;
import java.util.stream.Stream;

/** Offers each container once, in order. None leaves, and one that fits nowhere is dropped. The policies see a task only when its turn comes. */
public final class Fill {
    private final VirtualCluster cluster;
    private final AttemptId attempt;
    private final Map<String, Integer> gpusTaken = new HashMap<>();
    private final Map<Long, Integer> gpuOfSlot = new HashMap<>();
    private String firstRefusal = "";

    /** Where a container went, with the indexes of its GPUs on that node. */
    public record Placement(String task, String node, List<Integer> gpus) {}

    private Fill(VirtualCluster cluster, WorkloadJob first) {
        this.cluster = cluster;
        attempt = cluster.submit(new WorkloadJob(first.id(), first.header(), 0, Map.of(), List.of()));
    }

    /** One application, in the first job's queue, asks for them all. {@code progress} hears of each container. */
    static Result run(VirtualCluster cluster, Workload workload, Consumer<Placement> placed, Runnable progress)
            throws InterruptedException {
        Fill fill = new Fill(cluster, workload.jobs().get(0));
        Curves curves = new Curves();
        long offered = 0;
        long dropped = 0;
        for (Task task : workload.tasks().toList()) {
            for (int copy = 0; copy < task.count(); copy++) {
                if (curves.next() <= (double) offered) {
                    curves.add(Curves.figuresOf(cluster));
                }
                Optional<Grant> grant = fill.offer(task, offered++);
                grant.map(container -> fill.locate(task, container)).ifPresent(placed);
                dropped += grant.isEmpty() ? 1 : 0;
                progress.run();
            }
        }
        cluster.requireSoundPolicies();
        return new Result(
                cluster.use(),
                cluster.strandedGpus(),
                offered - dropped,
                dropped,
                fill.firstRefusal,
                Result.Times.NONE,
                List.of(),
                curves);
    }

    private Optional<Grant> offer(Task wanted, long requestId) throws InterruptedException {
        // No time passes, so a wait for a preferred host would never end.
        Task.Place place = new Task.Place(
                "", "", wanted.place().partition(), wanted.place().gpuModels(), false);
        Task task = new Task(wanted.name(), wanted.size(), 1, 0, 0, 0, place);
        try {
            cluster.ask(attempt, task, requestId, 1);
        } catch (KernelException refusal) {
            firstRefusal = firstRefusal.isEmpty() ? task.name() + ": " + refusal.getMessage() : firstRefusal;
            return Optional.empty();
        }
        cluster.settle();
        Optional<Grant> grant =
                cluster.kernel().masters().collect(attempt).granted().stream().findFirst();
        if (grant.isEmpty()) {
            cluster.ask(attempt, task, requestId, 0);
        }
        return grant;
    }

    private Placement locate(Task task, Grant container) {
        String node = cluster.nodeOf(container).name();
        List<Integer> gpus = container.gpuSlot().isPresent()
                ? List.of(gpuOfSlot.computeIfAbsent(container.gpuSlot().getAsLong(), slot -> takeGpu(node)))
                : Stream.generate(() -> takeGpu(node))
                        .limit(task.size().getOrDefault(ResourceType.GPU, 0L))
                        .toList();
        return new Placement(task.name(), node, gpus);
    }

    private int takeGpu(String node) {
        return gpusTaken.merge(node, 1, Integer::sum) - 1;
    }
}
