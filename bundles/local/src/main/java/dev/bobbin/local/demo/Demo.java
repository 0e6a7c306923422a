package dev.bobbin.local.demo;

import dev.bobbin.client.ClusterClient;
import dev.bobbin.client.job.JobResult;
import dev.bobbin.client.job.JobRunner;
import dev.bobbin.client.job.ShellJob;
import dev.bobbin.client.yarn.YarnClients;
import dev.bobbin.config.Configuration;
import dev.bobbin.config.Folders;
import dev.bobbin.local.LocalCluster;
import dev.bobbin.local.LocalLayout;
import dev.bobbin.node.daemon.NodeManagerDaemon;
import dev.bobbin.resourcemanager.ResourceManagerDaemon;
import java.io.IOException;
import java.io.PrintWriter;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Locale;
import java.util.function.Supplier;

/** Counts primes on a cluster of its own, swaps the scheduler under the job, and checks the result. */
public final class Demo {
    private static final int NODES = 2;
    private static final int CONTAINERS_PER_NODE = 4;
    private static final int WAVE_SIZE = NODES * CONTAINERS_PER_NODE;

    /** A new cluster starts with capacity. */
    private static final List<String> SWAPS = List.of("fair", "fifo", "capacity");

    /** The job has no shuffle, and the service would take a good part of the time to start. */
    private static final String SITE =
            "<configuration><property><name>yarn.nodemanager.aux-services</name><value>,</value></property></configuration>";

    private final Supplier<ResourceManagerDaemon> resourceManager;
    private final Supplier<NodeManagerDaemon> nodeManager;
    private final Supplier<YarnClients> yarnClients;

    public Demo(
            Supplier<ResourceManagerDaemon> resourceManager,
            Supplier<NodeManagerDaemon> nodeManager,
            Supplier<YarnClients> yarnClients) {
        this.resourceManager = resourceManager;
        this.nodeManager = nodeManager;
        this.yarnClients = yarnClients;
    }

    /** Tells what happens as it goes, and throws if the job fails or miscounts. */
    public void run(PrintWriter out) throws IOException, InterruptedException {
        Path directory = Files.createTempDirectory("bobbin-demo");
        long start = System.nanoTime();
        out.println("Starting a ResourceManager and " + NODES + " NodeManagers on loopback...");
        try (LocalCluster cluster = LocalCluster.start(
                resourceManager, nodeManager, prepare(directory), warning -> out.println("warning: " + warning))) {
            out.printf(Locale.ROOT, "Up in %.1f s.%n%n", secondsSince(start));
            runJob(cluster.configuration(), Files.createDirectory(directory.resolve("gates")), out);
        } finally {
            Folders.delete(directory);
        }
    }

    private static LocalLayout prepare(Path directory) throws IOException {
        LocalLayout layout = LocalLayout.onFreePorts(directory, NODES);
        Files.writeString(Files.createDirectories(layout.conf()).resolve("yarn-site.xml"), SITE);
        return layout;
    }

    private void runJob(Configuration configuration, Path gates, PrintWriter out) throws IOException {
        ClusterClient cluster = new ClusterClient(configuration);
        PrimeCount primes = new PrimeCount(SWAPS.size() + 1, WAVE_SIZE, gates);
        long nodeMemory = configuration.settings().integer("yarn.nodemanager.resource.memory-mb", 0);
        ShellJob job = primes.job(nodeMemory / CONTAINERS_PER_NODE);
        SchedulerSwapper swapper = new SchedulerSwapper(cluster, primes, SWAPS, out);
        out.printf(
                Locale.ROOT,
                "Counting the primes up to %,d in %d containers, of which %d fit at a time:%n%n",
                primes.limit(),
                job.layout().count(),
                WAVE_SIZE);

        long start = System.nanoTime();
        JobResult outcome = JobRunner.run(job, yarnClients.get(), configuration, swapper);
        out.printf(
                Locale.ROOT,
                "%n%d containers ran in %.1f s, and %s lost.%n",
                swapper.containersStarted(),
                secondsSince(start),
                outcome.lost() == 0 ? "none was" : outcome.lost() + " of them got");
        if (outcome.failure().isPresent()) {
            throw new IOException(outcome.failure().get());
        }
        long counted = PrimeCount.total(swapper.answers());
        long expected = PrimeCount.primesUpTo(primes.limit());
        if (counted != expected) {
            throw new IOException("The result is wrong: the containers counted " + counted + " primes, and there are "
                    + expected + ".");
        }
        out.printf(Locale.ROOT, "They counted %,d primes, and a sieve agrees.%n", counted);
    }

    private static double secondsSince(long nanos) {
        return (System.nanoTime() - nanos) / 1e9;
    }
}
