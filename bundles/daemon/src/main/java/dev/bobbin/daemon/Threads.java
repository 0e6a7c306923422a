package dev.bobbin.daemon;

import java.time.Duration;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.LinkedBlockingQueue;
import java.util.concurrent.ScheduledExecutorService;
import java.util.concurrent.ScheduledThreadPoolExecutor;
import java.util.concurrent.ThreadFactory;
import java.util.concurrent.ThreadPoolExecutor;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicInteger;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Makes named daemon threads, and pools of them that cost nothing while idle. */
public final class Threads {
    private static final Logger LOG = LoggerFactory.getLogger(Threads.class);

    private Threads() {}

    public static ThreadFactory named(String name) {
        AtomicInteger count = new AtomicInteger();
        ClassLoader context = Thread.currentThread().getContextClassLoader();
        return task -> {
            Thread thread = new Thread(task, name + "-" + count.incrementAndGet());
            thread.setDaemon(true);
            // Or a pool that grows during a plugin's call would keep the plugin's classes loaded.
            thread.setContextClassLoader(context);
            thread.setUncaughtExceptionHandler((failed, e) -> LOG.error("Thread {} failed", failed.getName(), e));
            return thread;
        };
    }

    public static ExecutorService pool(String name, int size) {
        ThreadPoolExecutor pool =
                new ThreadPoolExecutor(size, size, 10, TimeUnit.SECONDS, new LinkedBlockingQueue<>(), named(name));
        pool.allowCoreThreadTimeOut(true);
        return pool;
    }

    /** Once it is shut down, it drops new tasks in silence. */
    public static ScheduledExecutorService scheduledPool(String name, int size) {
        ScheduledThreadPoolExecutor pool =
                new ScheduledThreadPoolExecutor(size, named(name), new ThreadPoolExecutor.DiscardPolicy());
        pool.setKeepAliveTime(1, TimeUnit.MINUTES);
        pool.allowCoreThreadTimeOut(true);
        return pool;
    }

    /** Repeats a task until the timer is shut down, also after a run that throws. */
    @SuppressWarnings("FutureReturnValueIgnored") // The task never fails, and ends with the timer.
    public static void repeat(ScheduledExecutorService timer, Duration pause, Runnable task) {
        Runnable guarded = () -> {
            try {
                task.run();
            } catch (RuntimeException e) {
                LOG.error("A periodic task failed, and will run again", e);
            }
        };
        timer.scheduleWithFixedDelay(guarded, pause.toMillis(), pause.toMillis(), TimeUnit.MILLISECONDS);
    }

    /** Lets a pool finish its work, and interrupts whatever takes longer than the time-out. */
    public static void drain(ExecutorService pool, Duration timeout) {
        pool.shutdown();
        try {
            if (pool.awaitTermination(timeout.toMillis(), TimeUnit.MILLISECONDS)) {
                return;
            }
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
        }
        pool.shutdownNow();
    }
}
