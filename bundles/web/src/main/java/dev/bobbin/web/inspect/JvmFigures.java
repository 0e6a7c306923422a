package dev.bobbin.web.inspect;

import dev.bobbin.daemon.CachedAnswer;
import java.lang.management.GarbageCollectorMXBean;
import java.lang.management.ManagementFactory;
import java.lang.management.MemoryMXBean;
import java.lang.management.ThreadInfo;
import java.lang.management.ThreadMXBean;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.TreeMap;
import java.util.stream.Stream;

/** Hadoop's {@code JvmMetrics}. */
final class JvmFigures {
    private static final float MEBIBYTE = 1 << 20;

    private JvmFigures() {}

    static Figures of(String service, String host) {
        return new Figures("JvmMetrics", new CachedAnswer<>(() -> measure(service, host))::get);
    }

    private static Map<String, Object> measure(String service, String host) {
        Map<String, Object> figures =
                new TreeMap<>(Map.of("tag.Context", "jvm", "tag.ProcessName", service, "tag.Hostname", host));
        MemoryMXBean memory = ManagementFactory.getMemoryMXBean();
        Map.of("MemHeap", memory.getHeapMemoryUsage(), "MemNonHeap", memory.getNonHeapMemoryUsage())
                .forEach((area, usage) -> {
                    figures.put(area + "UsedM", mebibytes(usage.getUsed()));
                    figures.put(area + "CommittedM", mebibytes(usage.getCommitted()));
                    figures.put(area + "MaxM", mebibytes(usage.getMax()));
                });
        figures.put("MemMaxM", mebibytes(Runtime.getRuntime().maxMemory()));

        List<GarbageCollectorMXBean> collectors = ManagementFactory.getGarbageCollectorMXBeans();
        figures.put(
                "GcCount",
                collectors.stream()
                        .mapToLong(GarbageCollectorMXBean::getCollectionCount)
                        .sum());
        figures.put(
                "GcTimeMillis",
                collectors.stream()
                        .mapToLong(GarbageCollectorMXBean::getCollectionTime)
                        .sum());

        ThreadMXBean threads = ManagementFactory.getThreadMXBean();
        List<Thread.State> states = Stream.of(threads.getThreadInfo(threads.getAllThreadIds()))
                .filter(Objects::nonNull)
                .map(ThreadInfo::getThreadState)
                .toList();
        Map.of(
                        "New", Thread.State.NEW,
                        "Runnable", Thread.State.RUNNABLE,
                        "Blocked", Thread.State.BLOCKED,
                        "Waiting", Thread.State.WAITING,
                        "TimedWaiting", Thread.State.TIMED_WAITING,
                        "Terminated", Thread.State.TERMINATED)
                .forEach((name, state) -> figures.put("Threads" + name, Collections.frequency(states, state)));
        return figures;
    }

    /** The JVM says -1 for what has no limit. */
    private static float mebibytes(long bytes) {
        return bytes < 0 ? -1 : (float) bytes / MEBIBYTE;
    }
}
