package dev.bobbin.testkit.conformance;

import dev.bobbin.config.JdkThreads;
import dev.bobbin.kernel.policy.PreparedPolicy;
import java.lang.management.ManagementFactory;
import java.lang.management.MemoryPoolMXBean;
import java.lang.management.MemoryType;
import java.lang.management.MemoryUsage;
import java.lang.ref.Reference;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.TimeUnit;
import java.util.function.Function;
import java.util.stream.IntStream;

/** Finds threads that outlast their policies, and memory that grows with the work done. */
final class LeakChecks {
    static final String MEMORY = "holds no more memory the longer it runs";

    /** It comes last, when every policy has been closed and every driver stopped. */
    static final Check THREADS = new Check("leaves no thread behind", subject -> requireNoThreads());

    private static final Duration TIME_TO_END = Duration.ofSeconds(3);
    private static final Duration LIFE_OF_AN_APPLICATION = Duration.ofSeconds(20);
    private static final int GENERATIONS_IN_A_ROUND = 5;
    private static final long GROWTH = 512 << 10;

    /** So many rounds must grow, since a cache or the JVM itself may do so for a while. */
    private static final int ROUNDS = 4;

    /** One would not do: a collector leaves some garbage in place, and whenever it clears that, a leak is hidden. */
    private static final int STEADY_ROUNDS = 2;

    private LeakChecks() {}

    /** A class loader for the context of the checks' threads. The plugin's threads inherit it, which tells them from all others. */
    static ClassLoader newMark() {
        return new ClassLoader(Thread.currentThread().getContextClassLoader()) {};
    }

    private static void requireNoThreads() throws InterruptedException {
        long deadline = System.nanoTime() + TIME_TO_END.toNanos();
        for (Thread thread : marked()) {
            TimeUnit.NANOSECONDS.timedJoin(thread, deadline - System.nanoTime());
        }
        List<String> names = marked().stream().map(Thread::getName).sorted().toList();
        Check.require(
                names.isEmpty(),
                () -> "It has left " + names.size() + " running, such as " + names.get(0)
                        + ". Start a thread in open, or a driver's start, and end it in close or stop.");
    }

    private static List<Thread> marked() {
        Thread own = Thread.currentThread();
        return Thread.getAllStackTraces().keySet().stream()
                .filter(thread -> !thread.equals(own) && !JdkThreads.isShared(thread))
                .filter(thread -> own.getContextClassLoader().equals(thread.getContextClassLoader()))
                .toList();
    }

    /** For a policy that the kernel runs. */
    static Check memoryOf(Function<PluginUnderTest, PreparedPolicy> policy) {
        return new Check(MEMORY, subject -> {
            SteadyLoad load = new SteadyLoad(subject, policy.apply(subject));
            requireSteadyMemory(
                    "100 s of scheduling",
                    () -> IntStream.range(0, GENERATIONS_IN_A_ROUND)
                            .forEach(generation -> load.run(LIFE_OF_AN_APPLICATION)));
        });
    }

    /** @param work names what a round does */
    static void requireSteadyMemory(String work, Runnable round) {
        round.run();
        long last = retainedWith(round);
        long growth = 0;
        for (int growing = 0, steady = 0; growing < ROUNDS; ) {
            round.run();
            long before = last;
            last = retainedWith(round);
            if (last - before >= GROWTH) {
                growing++;
                growth += last - before;
            } else if (++steady == STEADY_ROUNDS) {
                return;
            }
        }
        throw new Check.Violation("The heap grew by " + growth / ROUNDS / 1024 + " KiB with every " + work
                + ", and went on growing. Forget what has ended, or bound what is kept.");
    }

    private static long retainedWith(Runnable holderOfPolicy) {
        try {
            ManagementFactory.getMemoryMXBean().gc();
        } finally {
            Reference.reachabilityFence(holderOfPolicy);
        }
        return ManagementFactory.getMemoryPoolMXBeans().stream()
                .filter(pool -> pool.getType() == MemoryType.HEAP)
                .map(MemoryPoolMXBean::getCollectionUsage)
                .mapToLong(MemoryUsage::getUsed)
                .sum();
    }
}
