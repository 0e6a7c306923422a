package dev.bobbin.itests.benchmark;

import dev.bobbin.kernel.policy.PreparedPolicy;
import dev.bobbin.kernel.policy.Snapshot;
import java.io.IOException;
import java.util.Optional;
import java.util.concurrent.TimeUnit;
import org.openjdk.jmh.annotations.Benchmark;
import org.openjdk.jmh.annotations.BenchmarkMode;
import org.openjdk.jmh.annotations.Fork;
import org.openjdk.jmh.annotations.Level;
import org.openjdk.jmh.annotations.Measurement;
import org.openjdk.jmh.annotations.Mode;
import org.openjdk.jmh.annotations.OutputTimeUnit;
import org.openjdk.jmh.annotations.Param;
import org.openjdk.jmh.annotations.Scope;
import org.openjdk.jmh.annotations.Setup;
import org.openjdk.jmh.annotations.State;
import org.openjdk.jmh.annotations.TearDown;
import org.openjdk.jmh.annotations.Warmup;

/** The turns in which a swap keeps the kernel's thread from other calls, on a large and full cluster where work waits. */
@BenchmarkMode(Mode.SampleTime)
@OutputTimeUnit(TimeUnit.MILLISECONDS)
@Fork(
        value = 2,
        jvmArgsAppend = {"-Xms2g", "-Xmx2g"})
@Warmup(iterations = 2, time = 3)
@Measurement(iterations = 3, time = 3)
public class SwapBenchmark {
    /** 10,000 nodes and 2,000 applications. */
    @State(Scope.Thread)
    public static class Large {
        LoadedKernel cluster;
        Optional<Snapshot.Builder> builder = Optional.empty();

        @Setup
        public void start() throws IOException {
            cluster = new LoadedKernel("capacity", "least-stranded", 10_000, 2000, 20, 8, 130);
        }

        @TearDown
        public void check() {
            cluster.load.turnOver(0);
            System.out.println(cluster.load.verify());
        }
    }

    /** The same, with the policy that goes in next. Containers come and go between two swaps. */
    @State(Scope.Thread)
    public static class Swapping extends Large {
        /** Names between slashes take turns. */
        @Param({"fair/capacity", "dominant", "least-stranded"})
        public String policies;

        private int swaps;
        private PreparedPolicy next;

        @Setup(Level.Invocation)
        public void prepare() {
            cluster.load.turnOver(100);
            String[] names = policies.split("/");
            next = cluster.prepare(names[swaps++ % names.length]);
        }

        long flip() {
            cluster.kernel.policies().adopt(next);
            return cluster.kernel.advance();
        }
    }

    /** The same, just after that policy has gone in. */
    @State(Scope.Thread)
    public static class Swapped extends Swapping {
        @Override
        public void prepare() {
            super.prepare();
            flip();
        }
    }

    @Benchmark
    public long firstRound(Swapped state) {
        return state.cluster.kernel.advance();
    }

    @Benchmark
    public long flip(Swapping state) {
        return state.flip();
    }

    @Benchmark
    public void sliceOfSnapshot(Large state) {
        Snapshot.Builder builder = state.builder.orElseGet(state.cluster.kernel::beginSnapshot);
        state.builder = builder.proceed().isPresent() ? Optional.empty() : Optional.of(builder);
    }
}
