package dev.bobbin.itests.benchmark;

import dev.bobbin.api.plugin.Plugin;
import dev.bobbin.calculator.dominant.DominantPlugin;
import dev.bobbin.cluster.Cluster;
import dev.bobbin.cluster.protocol.ClusterSettings;
import dev.bobbin.config.Configuration;
import dev.bobbin.config.SiteFiles;
import dev.bobbin.kernel.KernelClock;
import dev.bobbin.kernel.policy.PreparedPolicy;
import dev.bobbin.ranker.pack.PackPlugin;
import dev.bobbin.ranker.spread.SpreadPlugin;
import dev.bobbin.ranker.stranding.LeastStrandedPlugin;
import dev.bobbin.scheduler.attained.LeastAttainedPlugin;
import dev.bobbin.scheduler.capacity.CapacityPlugin;
import dev.bobbin.scheduler.decay.DecayPlugin;
import dev.bobbin.scheduler.fair.FairPlugin;
import dev.bobbin.scheduler.fifo.FifoPlugin;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;

/** A kernel without a thread, on the real clock, with a tree of queues and a {@link ClosedLoop} of load. */
final class LoadedKernel {
    private static final int QUEUES_PER_PARENT = 5;

    final Cluster kernel;
    final ClosedLoop load;
    private final Configuration configuration;

    /** @param demand what the applications want, in percent of the cluster's memory */
    LoadedKernel(String scheduler, String ranker, int nodes, int applications, int queues, int sizes, int demand)
            throws IOException {
        Path directory = Files.createTempDirectory("bobbin-benchmark");
        List<String> leaves = configure(directory, queues);
        configuration = Configuration.load(directory);
        Files.delete(directory.resolve("yarn-site.xml"));
        Files.delete(directory);
        KernelClock clock = KernelClock.system();
        kernel = new Cluster(ClusterSettings.from(configuration.settings(), configuration.resourceTypes()), clock);
        // Capacity comes first, so that a scheduler without a file has queues to inherit.
        Stream.of("capacity", scheduler, "dominant", ranker).map(this::prepare).forEach(kernel.policies()::adopt);
        load = new ClosedLoop(kernel, clock, nodes, applications, leaves, ClosedLoop.shapes(sizes), demand / 100.0);
    }

    PreparedPolicy prepare(String name) {
        Plugin<?> chosen = Stream.of(
                        new CapacityPlugin(),
                        new FairPlugin(),
                        new FifoPlugin(),
                        new DecayPlugin(),
                        new LeastAttainedPlugin(),
                        new DominantPlugin(),
                        new SpreadPlugin(),
                        new PackPlugin(),
                        new LeastStrandedPlugin())
                .filter(plugin -> plugin.name().equals(name))
                .findFirst()
                .orElseThrow();
        return PreparedPolicy.of(chosen, configuration.pluginContext(warning -> {}));
    }

    private static List<String> configure(Path directory, int queues) throws IOException {
        Map<String, String> settings = new HashMap<>(Map.of(
                "yarn.resource-types",
                "yarn.io/gpu",
                "yarn.scheduler.minimum-allocation-mb",
                "1",
                "yarn.resource-types.memory-mb.increment-allocation",
                "1",
                // A node reports only when a container ends there, which on a slow machine may be seldom.
                ClusterSettings.MISSED_HEARTBEATS,
                "1000000",
                "yarn.scheduler.maximum-allocation-mb",
                "65536",
                "yarn.scheduler.maximum-allocation-vcores",
                "32"));
        List<String> leaves = new ArrayList<>();
        for (int queue = 0; queue < queues; queue++) {
            String parent = "p" + queue / QUEUES_PER_PARENT;
            String leaf = "root." + parent + ".q" + queue;
            if (queue % QUEUES_PER_PARENT == 0) {
                settings.merge(key("root", "queues"), parent, (before, added) -> before + "," + added);
                settings.put(key("root." + parent, "capacity"), "1w");
            }
            settings.merge(key("root." + parent, "queues"), "q" + queue, (before, added) -> before + "," + added);
            settings.put(key(leaf, "capacity"), 1 + queue % 3 + "w");
            leaves.add(leaf);
        }
        SiteFiles.write(directory.resolve("yarn-site.xml"), settings);
        return leaves;
    }

    private static String key(String queue, String property) {
        return "yarn.scheduler.capacity." + queue + "." + property;
    }
}
