package dev.bobbin.itests.benchmark;

import java.io.IOException;
import org.openjdk.jmh.annotations.Benchmark;
import org.openjdk.jmh.annotations.Fork;
import org.openjdk.jmh.annotations.Measurement;
import org.openjdk.jmh.annotations.OperationsPerInvocation;
import org.openjdk.jmh.annotations.Param;
import org.openjdk.jmh.annotations.Scope;
import org.openjdk.jmh.annotations.Setup;
import org.openjdk.jmh.annotations.State;
import org.openjdk.jmh.annotations.TearDown;
import org.openjdk.jmh.annotations.Warmup;

/**
 * Containers a second through the kernel, from ask to acknowledged completion. The serial collector keeps garbage
 * collection, like the scripted nodes and masters, on the one measured thread.
 */
@State(Scope.Thread)
@Fork(
        value = 2,
        jvmArgsAppend = {"-Xms1g", "-Xmx1g", "-XX:+UseSerialGC"})
@Warmup(iterations = 4, time = 2)
@Measurement(iterations = 5, time = 2)
public class KernelBenchmark {
    private static final int BATCH = 1000;

    @Param("capacity")
    public String scheduler;

    @Param("least-stranded")
    public String ranker;

    @Param("2000")
    public int nodes;

    @Param("200")
    public int applications;

    @Param("20")
    public int queues;

    @Param("8")
    public int sizes;

    /** What the applications want, in percent of the cluster's memory. Above 100, something always waits. */
    @Param({"70", "130"})
    public int demand;

    /** Whether the kernel measures its policies' outcome, as it always does in a ResourceManager. */
    @Param("true")
    public boolean watch;

    private ClosedLoop load;

    @Setup
    public void start() throws IOException {
        LoadedKernel loaded = new LoadedKernel(scheduler, ranker, nodes, applications, queues, sizes, demand);
        if (watch) {
            loaded.kernel.policies().restartFigures();
        }
        load = loaded.load;
    }

    @Benchmark
    @OperationsPerInvocation(BATCH)
    public void allocateAndComplete() {
        load.turnOver(BATCH);
    }

    @TearDown
    public void check() {
        System.out.println(load.verify());
    }
}
