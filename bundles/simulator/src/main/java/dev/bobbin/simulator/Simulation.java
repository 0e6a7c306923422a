package dev.bobbin.simulator;

import dev.bobbin.api.plugin.PluginKind;
import dev.bobbin.api.settings.Spelling;
import dev.bobbin.client.ProgressMeter;
import dev.bobbin.cluster.Cluster;
import dev.bobbin.config.Configuration;
import dev.bobbin.config.Folders;
import dev.bobbin.host.PluginCatalog;
import dev.bobbin.kernel.policy.PreparedPolicy;
import dev.bobbin.resourcemanager.policy.PolicyCheck;
import dev.bobbin.simulator.workload.Workload;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.Callable;
import java.util.concurrent.ConcurrentSkipListSet;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.function.Consumer;
import java.util.function.LongFunction;

/**
 * Runs workloads under some variants, as many at a time as there are cores. Bad input gives an {@link IllegalArgumentException}
 * with a message for the user.
 *
 * @param conf the operator's configuration; without one, a workload's queues are equals
 * @param isFill whether each task is offered once and none leaves, as in {@link Fill}; otherwise it is a {@link Replay}
 * @param resumeCost what a preempted task spends before it goes on where it was; without one, it starts again
 * @param warnings is called on the caller's thread
 */
public record Simulation(
        PluginCatalog plugins,
        Optional<Path> conf,
        boolean isFill,
        Optional<Duration> resumeCost,
        Consumer<String> warnings) {
    /**
     * Runs the workload of each seed under each variant.
     *
     * @param placements hears where each task of a fill went, on the thread of its run
     */
    public RunComparison compare(
            LongFunction<Workload> workloads,
            List<Long> seeds,
            List<Variant> variants,
            Consumer<Fill.Placement> placements,
            ProgressMeter progress)
            throws IOException, InterruptedException {
        Path scratch = Files.createTempDirectory("bobbin-simulate-");
        try {
            List<Workload> bySeed = seeds.stream().map(workloads::apply).toList();
            check(bySeed.get(0), variants, scratch);
            List<Callable<RunComparison.Run>> runs = new ArrayList<>();
            for (int index = 0; index < seeds.size(); index++) {
                long seed = seeds.get(index);
                Workload workload = bySeed.get(index);
                variants.forEach(variant -> runs.add(() -> {
                    VirtualCluster cluster = cluster(workload, variant, scratch, key -> {}, warning -> {});
                    Result result = isFill
                            ? Fill.run(cluster, workload, placements, progress::count)
                            : Replay.run(cluster, workload, resumeCost, progress::count);
                    return new RunComparison.Run(variant, seed, result);
                }));
            }
            progress.begin(
                    variants.size()
                            * bySeed.stream().mapToLong(Workload::containers).sum(),
                    runs.size() == 1 ? "containers" : "containers, in " + runs.size() + " runs");
            List<RunComparison.Run> done = runAll(runs);
            done.stream()
                    .map(run -> run.result().firstRefusal())
                    .filter(refusal -> !refusal.isEmpty())
                    .forEach(refusal -> warnings.accept("Some work was refused, first: " + refusal));
            return new RunComparison(describe(bySeed.get(0), seeds.size()), isFill, done);
        } finally {
            Folders.delete(scratch);
        }
    }

    /** Starts each variant, so that a mistake does not show only after a long run. */
    private void check(Workload workload, List<Variant> variants, Path scratch) {
        Set<String> read = new ConcurrentSkipListSet<>();
        for (Variant variant : variants) {
            variant.policies().forEach((kind, name) -> {
                if (kind != PluginKind.ADMISSION && plugins.find(kind, name).isEmpty()) {
                    throw new IllegalArgumentException(plugins.unknown(kind, name));
                }
            });
            List<String> heard = new CopyOnWriteArrayList<>();
            cluster(workload, variant, scratch, read::add, heard::add);
            heard.stream()
                    .filter(warning -> conf.isPresent() || warning.contains(SimulationSettings.GIVEN))
                    .forEach(warnings);
        }
        for (String key : variants.get(0).settings().keySet()) {
            if (!read.contains(key)) {
                String hint = Spelling.hint(key, read);
                throw new IllegalArgumentException(SimulationSettings.GIVEN + " " + key
                        + ": neither the simulated cluster nor any of these policies reads such a setting"
                        + (hint.isEmpty() ? "." : hint));
            }
        }
    }

    /** The results are in the order of the runs, whichever ends first. */
    private static <T> List<T> runAll(List<Callable<T>> runs) throws InterruptedException {
        ExecutorService cores =
                Executors.newFixedThreadPool(Runtime.getRuntime().availableProcessors());
        try {
            List<T> results = new ArrayList<>();
            for (Future<T> run : runs.stream().map(cores::submit).toList()) {
                results.add(run.get());
            }
            return results;
        } catch (ExecutionException e) {
            if (e.getCause() instanceof Error error) {
                throw error;
            }
            throw e.getCause() instanceof RuntimeException fault ? fault : new IllegalStateException(e);
        } finally {
            cores.shutdownNow();
        }
    }

    private static String describe(Workload first, int seeds) {
        return count(first.jobs().size(), "job") + " with " + count(first.containers(), "container") + " on "
                + count(first.nodes().size(), "node") + (seeds > 1 ? ", under the first of " + seeds + " seeds" : "")
                + ".";
    }

    private static String count(long number, String noun) {
        return number + " " + noun + (number == 1 ? "" : "s");
    }

    private VirtualCluster cluster(
            Workload workload, Variant variant, Path scratch, Consumer<String> reads, Consumer<String> listener) {
        Configuration configuration = SimulationSettings.of(workload, conf, variant, scratch, reads);
        Optional<PreparedPolicy> withoutQueues = Optional.ofNullable(
                        variant.policies().get(PluginKind.SCHEDULER))
                .flatMap(name -> plugins.find(PluginKind.SCHEDULER, name))
                .map(scheduler -> PreparedPolicy.of(scheduler.plugin(), configuration.pluginContext(listener)))
                .filter(scheduler -> scheduler.plan().isEmpty());
        // As in a swap, a scheduler that brings no queues takes over those of the configured one.
        Configuration start = withoutQueues.isEmpty()
                ? configuration
                : SimulationSettings.of(workload, conf, variant.without(PluginKind.SCHEDULER), scratch, reads);
        return new VirtualCluster(
                clock -> {
                    Cluster cluster = PolicyCheck.emptyCluster(plugins, start, clock, listener);
                    withoutQueues.ifPresent(cluster.policies()::adopt);
                    return cluster;
                },
                PolicyCheck.admission(plugins, start, listener),
                workload.nodes());
    }
}
