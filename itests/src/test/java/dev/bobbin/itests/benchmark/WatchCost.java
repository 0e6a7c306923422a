package dev.bobbin.itests.benchmark;

import java.io.IOException;
import java.lang.management.ManagementFactory;
import java.time.Instant;
import java.util.function.ObjDoubleConsumer;

/**
 * What the watch of probation costs the scheduling thread. No ResourceManager runs without it, so this drives two kernels in this
 * process. They take turns, so that the machine's changes of speed fall on both.
 */
final class WatchCost {
    static final String NAME = "watch";
    static final String TITLE = "Probation's watch, in the kernel alone";

    private static final int BATCH = 1000;

    private WatchCost() {}

    static void run(ObjDoubleConsumer<String> figures) throws IOException {
        LoadedKernel plain = overloaded();
        LoadedKernel watched = overloaded();
        watched.kernel.policies().restartFigures();
        // The first pass is for the compiler.
        compare(plain.load, watched.load, (figure, value) -> {});
        compare(plain.load, watched.load, figures);
    }

    private static LoadedKernel overloaded() throws IOException {
        return new LoadedKernel(
                "capacity", "least-stranded", 2000 / Trial.DIVISOR, Math.max(1, 200 / Trial.DIVISOR), 20, 8, 130);
    }

    private static void compare(ClosedLoop plain, ClosedLoop watched, ObjDoubleConsumer<String> figures) {
        long without = 0;
        long with = 0;
        long containers = 0;
        int batch = Math.max(1, BATCH / Trial.DIVISOR);
        for (Instant end = Instant.now().plus(Trial.WINDOW.dividedBy(2));
                Instant.now().isBefore(end);
                containers += batch) {
            without += cpuNanos(plain, batch);
            with += cpuNanos(watched, batch);
        }
        plain.verify();
        watched.verify();
        figures.accept("CPU for each container without it, µs", without / 1e3 / containers);
        figures.accept("With it, µs", with / 1e3 / containers);
        figures.accept("The difference, %", 100.0 * (with - without) / without);
    }

    private static long cpuNanos(ClosedLoop load, int containers) {
        long before = ManagementFactory.getThreadMXBean().getCurrentThreadCpuTime();
        load.turnOver(containers);
        return ManagementFactory.getThreadMXBean().getCurrentThreadCpuTime() - before;
    }
}
