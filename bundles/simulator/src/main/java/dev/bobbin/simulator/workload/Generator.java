package dev.bobbin.simulator.workload;

import dev.bobbin.api.resource.ResourceType;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** Makes up a mixed workload: many short jobs and a few long ones, some of them on GPUs. */
public final class Generator {
    private static final int MOST_JOBS = 100_000;
    private static final double LEAST_LOAD = 0.01;
    private static final int MOST_LOAD = 20;

    public static final double USUAL_LOAD = 0.9;

    private static final List<Kind> KINDS = List.of(
            new Kind("etl", 12, 60, 60, List.of(size(2048, 1, 0), size(4096, 2, 0), size(16_384, 2, 0))),
            new Kind("adhoc", 8, 10, 20, List.of(size(1024, 1, 0), size(4096, 8, 0))),
            new Kind("ml", 4, 3, 400, List.of(size(16_384, 4, 1), size(49_152, 12, 2), size(65_536, 16, 4))));

    /** The jobs of one queue, with the medians of their containers and seconds. */
    private record Kind(String queue, int users, int containers, int seconds, List<Map<String, Long>> sizes) {
        WorkloadJob draw(int number, Random random) {
            Task task = new Task(
                    queue,
                    sizes.get(random.nextInt(sizes.size())),
                    (int) Math.min(500, around(containers, random)),
                    1000 * around(seconds, random),
                    1,
                    0,
                    Task.Place.ANYWHERE);
            return new WorkloadJob(
                    Integer.toString(number),
                    WorkloadJob.Header.of(queue + random.nextInt(users), queue),
                    0,
                    Map.of(),
                    List.of(task));
        }
    }

    private Generator() {}

    private static Map<String, Long> size(long memory, long vcores, long gpus) {
        return Map.of(ResourceType.MEMORY, memory, ResourceType.VCORES, vcores, ResourceType.GPU, gpus);
    }

    /** Log-normal. */
    private static long around(int median, Random random) {
        return (long) Math.ceil(median * StrictMath.exp(0.8 * random.nextGaussian()));
    }

    /** Reads a ratio or a percentage. */
    public static double parseLoad(String text) {
        double load = text.matches("\\d*\\.?\\d+%?")
                ? Double.parseDouble(text.replace("%", "")) / (text.endsWith("%") ? 100 : 1)
                : 0;
        if (load < LEAST_LOAD || load > MOST_LOAD) {
            throw new IllegalArgumentException("A load is from " + LEAST_LOAD + " to " + MOST_LOAD
                    + ", written like 1.2 or 120%, not '" + text + "'");
        }
        return load;
    }

    /** Forty nodes, of which every other has four GPUs. */
    public static Workload usualNodes() {
        Stream<WorkloadNode> nodes = IntStream.range(0, 40)
                .mapToObj(node ->
                        new WorkloadNode("node" + node, "/rack" + node / 10, "", size(131_072, 32, node % 2 * 4L), ""));
        return new Workload(nodes.toList(), List.of(), false);
    }

    /** {@code load} is the part of the scarcest resource that the jobs want, on average, while they arrive. */
    public static Workload generate(int jobs, double load, Workload nodes, long seed) {
        if (jobs < 1 || jobs > MOST_JOBS) {
            throw new IllegalArgumentException("From 1 to " + MOST_JOBS + " jobs can be generated, not " + jobs);
        }
        List<WorkloadNode> cluster =
                new Workload(List.of(), List.of(), false).on(nodes).nodes();
        Random random = new Random(seed);
        List<Kind> kinds = total(cluster, ResourceType.GPU) > 0 ? KINDS : KINDS.subList(0, 2);
        List<WorkloadJob> drawn = IntStream.rangeClosed(1, jobs)
                .mapToObj(number -> kinds.get(random.nextInt(kinds.size())).draw(number, random))
                .toList();
        double busiest = Stream.of(ResourceType.MEMORY, ResourceType.VCORES, ResourceType.GPU)
                .mapToDouble(type -> work(drawn, type) / Math.max(1, total(cluster, type)))
                .max()
                .orElseThrow();
        double span = busiest / load;
        Stream<WorkloadJob> timed = drawn.stream()
                .map(job -> new WorkloadJob(
                        job.id(), job.header(), (long) (span * random.nextDouble()), job.master(), job.tasks()));
        return new Workload(cluster, timed.toList(), false);
    }

    /** The amounts of a type that jobs hold, times the milliseconds for which they do. */
    private static double work(List<WorkloadJob> jobs, String type) {
        return jobs.stream()
                .flatMap(job -> job.tasks().stream())
                .mapToDouble(task -> (double) task.size().getOrDefault(type, 0L) * task.count() * task.millis())
                .sum();
    }

    private static double total(List<WorkloadNode> nodes, String type) {
        return nodes.stream()
                .mapToDouble(node -> node.capacity().getOrDefault(type, 0L))
                .sum();
    }
}
