package dev.bobbin.simulator;

import dev.bobbin.api.plugin.PluginKind;
import dev.bobbin.client.ProgressMeter;
import dev.bobbin.cluster.Cluster;
import dev.bobbin.config.Configuration;
import dev.bobbin.config.Folders;
import dev.bobbin.host.PluginCatalog;
import dev.bobbin.kernel.policy.PreparedPolicy;
import dev.bobbin.resourcemanager.policy.PolicyCheck;
import dev.bobbin.resourcemanager.policy.PolicyKinds;
import dev.bobbin.simulator.workload.Workload;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import java.util.function.Consumer;
import java.util.function.LongFunction;

/**
 * Runs workloads under every combination of some policies. Bad input gives an {@link IllegalArgumentException} with a message
 * for the user.
 *
 * @param conf the operator's configuration; without one, a workload's queues are equals
 * @param isFill whether each task is offered once and none leaves, as in {@link Fill}; otherwise it is a {@link Replay}
 * @param resumeCost what a preempted task spends before it goes on where it was; without one, it starts again
 */
public record Simulation(
        PluginCatalog plugins,
        Optional<Path> conf,
        boolean isFill,
        Optional<Duration> resumeCost,
        Consumer<String> warnings) {
    /** Every choice of one name for each kind that has some. The configuration decides the other kinds. */
    public List<Map<PluginKind, String>> combinations(Map<PluginKind, List<String>> names) {
        List<Map<PluginKind, String>> combinations = List.of(Map.of());
        for (PluginKind kind : PolicyKinds.ALL) {
            List<String> ofKind =
                    names.getOrDefault(kind, List.of()).stream().distinct().toList();
            for (String name : ofKind) {
                if (plugins.find(kind, name).isEmpty()) {
                    throw new IllegalArgumentException(plugins.unknown(kind, name));
                }
            }
            if (!ofKind.isEmpty()) {
                combinations = combinations.stream()
                        .flatMap(others -> ofKind.stream().map(name -> with(others, kind, name)))
                        .toList();
            }
        }
        return combinations;
    }

    private static Map<PluginKind, String> with(Map<PluginKind, String> others, PluginKind kind, String name) {
        Map<PluginKind, String> policies = new TreeMap<>(others);
        policies.put(kind, name);
        return policies;
    }

    /**
     * Runs the workload of each seed under each combination.
     *
     * @param placements hears where each task of a fill went
     */
    public RunComparison compare(
            LongFunction<Workload> workloads,
            List<Long> seeds,
            List<Map<PluginKind, String>> combinations,
            Consumer<Fill.Placement> placements,
            ProgressMeter progress)
            throws IOException, InterruptedException {
        List<RunComparison.Run> runs = new ArrayList<>();
        String subject = "";
        Path scratch = Files.createTempDirectory("bobbin-simulate-");
        try {
            for (long seed : seeds) {
                Workload workload = workloads.apply(seed);
                if (runs.isEmpty()) {
                    subject = describe(workload, seeds.size());
                }
                for (Map<PluginKind, String> policies : combinations) {
                    String name = policies.isEmpty() ? "default" : String.join("/", policies.values());
                    VirtualCluster cluster = cluster(workload, policies, scratch);
                    progress.begin(
                            workload.containers(),
                            "containers, in run " + (runs.size() + 1) + " of " + combinations.size() * seeds.size()
                                    + " (" + name + ")");
                    Result result = isFill
                            ? Fill.run(cluster, workload, placements, progress::count)
                            : Replay.run(cluster, workload, resumeCost, progress::count);
                    if (!result.firstRefusal().isEmpty()) {
                        warnings.accept("Some work was refused, first: " + result.firstRefusal());
                    }
                    runs.add(new RunComparison.Run(name, seed, result));
                }
            }
        } finally {
            Folders.delete(scratch);
        }
        return new RunComparison(subject, isFill, runs);
    }

    private static String describe(Workload first, int seeds) {
        return first.jobs().size() + " jobs with " + first.containers() + " containers on "
                + first.nodes().size() + " nodes" + (seeds > 1 ? ", under the first of " + seeds + " seeds" : "")
                + ".";
    }

    private VirtualCluster cluster(Workload workload, Map<PluginKind, String> policies, Path scratch)
            throws IOException {
        Configuration configuration = SimulationSettings.of(workload, conf, policies, scratch);
        Consumer<String> listener = conf.isPresent() ? warnings : unused -> {};
        Optional<PreparedPolicy> withoutQueues = Optional.ofNullable(policies.get(PluginKind.SCHEDULER))
                .flatMap(name -> plugins.find(PluginKind.SCHEDULER, name))
                .map(scheduler -> PreparedPolicy.of(scheduler.plugin(), configuration.pluginContext(listener)))
                .filter(scheduler -> scheduler.plan().isEmpty());
        // As in a swap, a scheduler that brings no queues takes over those of the configured one.
        Map<PluginKind, String> others = new HashMap<>(policies);
        others.remove(PluginKind.SCHEDULER);
        Configuration start =
                withoutQueues.isEmpty() ? configuration : SimulationSettings.of(workload, conf, others, scratch);
        return new VirtualCluster(
                clock -> {
                    Cluster cluster = PolicyCheck.emptyCluster(plugins, start, clock, listener);
                    withoutQueues.ifPresent(cluster.policies()::adopt);
                    return cluster;
                },
                workload.nodes());
    }
}
