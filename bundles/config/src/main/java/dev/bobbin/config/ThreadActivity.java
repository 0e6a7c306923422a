package dev.bobbin.config;

import java.lang.management.ManagementFactory;
import java.lang.management.ThreadInfo;
import java.lang.management.ThreadMXBean;
import java.time.Duration;

/**
 * What a thread is doing, which tells code that spins or blocks from code that the machine gives no turn. The kernel
 * and the plugin host both apply their time limits with it.
 *
 * @param cpuTime all that the thread has used
 * @param isBlocked whether it waits for a lock or another thread, sleeps, or is in a system call
 */
public record ThreadActivity(Duration cpuTime, boolean isBlocked) {
    /** Code that has had this part of a core for the whole of a time limit has had its chance. */
    private static final int FAIR_CHANCE = 8;

    private static final ThreadMXBean THREADS = ManagementFactory.getThreadMXBean();

    public static ThreadActivity of(Thread thread) {
        ThreadInfo info = THREADS.getThreadInfo(thread.getId());
        return new ThreadActivity(
                Duration.ofNanos(Math.max(0, THREADS.getThreadCpuTime(thread.getId()))),
                info == null || info.getThreadState() != Thread.State.RUNNABLE || info.isInNative());
    }

    /** How much of an interval since an earlier look the thread has spent by its own doing. */
    public Duration spentSince(ThreadActivity earlier, Duration interval) {
        return isBlocked ? interval : cpuTime.minus(earlier.cpuTime);
    }

    /** How much of that interval counts toward a time limit, so that a busy machine does not save code that spins. */
    public Duration chargedSince(ThreadActivity earlier, Duration interval) {
        return spentSince(earlier, interval).multipliedBy(isBlocked ? 1 : FAIR_CHANCE);
    }
}
