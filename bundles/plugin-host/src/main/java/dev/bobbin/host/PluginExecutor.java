package dev.bobbin.host;

import dev.bobbin.config.ThreadActivity;
import java.time.Duration;
import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.OptionalLong;
import java.util.concurrent.Callable;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.ThreadFactory;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.TimeoutException;
import org.jspecify.annotations.Nullable;

/**
 * Runs plugin code on threads that can be given up, since Java cannot kill one. Each call has a new thread, so that
 * nothing that a plugin leaves on it keeps the plugin's classes loaded. Thread-safe.
 */
public final class PluginExecutor {
    /** With so many threads stuck in its code, a plugin is not called again until one returns. */
    public static final int MAX_ABANDONED = 4;

    /** How often work is looked at. */
    public static final Duration SLICE = Duration.ofMillis(100);

    private final Map<Thread, String> abandoned = new HashMap<>();

    /** Work that calls plugins many times, and is timed only while it is inside one. */
    public interface Progress extends ThreadFactory {
        /** Empty while no plugin's code runs. Whenever the number changes, the work has its whole limit again. */
        OptionalLong stage();
    }

    private enum OneCall implements Progress {
        INSTANCE;

        @Override
        public Thread newThread(Runnable call) {
            return new CallingThread(call);
        }

        @Override
        public OptionalLong stage() {
            return OptionalLong.of(0);
        }
    }

    /** That of a thread in an owner's code. */
    public static String threadName(String owner) {
        return "plugin-call " + owner;
    }

    /**
     * Waits for the result of a call.
     *
     * @param owner whose code it is, such as {@link AvailablePlugin#origin}; one owner's stuck threads hold up no other's calls
     * @throws PluginFailure if it throws anything or is not back in time, in which case it is interrupted and left
     */
    public <T extends @Nullable Object> T call(String owner, Duration limit, Callable<T> code) {
        return call(owner, limit, OneCall.INSTANCE, code);
    }

    /** The same, with a limit for each stage of the work. */
    public <T extends @Nullable Object> T call(String owner, Duration limit, Progress progress, Callable<T> code) {
        if (abandonedBy(owner) >= MAX_ABANDONED) {
            throw PluginFailure.hung("is not called while " + MAX_ABANDONED + " earlier calls have not returned");
        }
        CompletableFuture<T> result = new CompletableFuture<>();
        Thread thread = progress.newThread(() -> run(code, result));
        thread.setName(threadName(owner));
        thread.setDaemon(true);
        thread.start();
        try {
            return await(thread, result, limit, progress);
        } catch (ExecutionException e) {
            throw e.getCause() instanceof PluginFailure failure ? failure : new IllegalStateException(e);
        } catch (TimeoutException e) {
            String place = placeOf(thread);
            abandon(thread, owner);
            throw PluginFailure.hung("did not return within " + limit.toMillis() + " ms" + place);
        } catch (InterruptedException e) {
            abandon(thread, owner);
            Thread.currentThread().interrupt();
            throw PluginFailure.hung("was given up, because its caller is stopping");
        }
    }

    /**
     * Counts short waits instead of reading a clock, so that a pause of the whole JVM is not taken for a hang; nor is the time
     * for which the thread has waited for a core.
     */
    private static <T extends @Nullable Object> T await(
            Thread thread, CompletableFuture<T> result, Duration limit, Progress progress)
            throws ExecutionException, InterruptedException, TimeoutException {
        Duration slice = Collections.min(List.of(limit, SLICE));
        ThreadActivity last = new ThreadActivity(Duration.ZERO, false);
        Duration charged = Duration.ZERO;
        Duration waited = Duration.ZERO;
        long stage = 0;
        while (true) {
            try {
                return result.get(slice.toNanos(), TimeUnit.NANOSECONDS);
            } catch (TimeoutException e) {
                ThreadActivity activity = ThreadActivity.of(thread);
                OptionalLong now = progress.stage();
                if (now.isPresent()) {
                    boolean isSameStage = now.getAsLong() == stage;
                    stage = now.getAsLong();
                    waited = isSameStage ? waited.plus(slice) : Duration.ZERO;
                    charged = isSameStage ? charged.plus(activity.chargedSince(last, slice)) : Duration.ZERO;
                }
                last = activity;
                if (waited.compareTo(limit) >= 0 && charged.compareTo(limit) >= 0) {
                    throw e;
                }
            }
        }
    }

    /** Even the description of what was thrown is the plugin's code, so it is asked for here. */
    private static <T extends @Nullable Object> void run(Callable<T> code, CompletableFuture<T> result) {
        try {
            result.complete(code.call());
        } catch (Throwable thrown) {
            result.completeExceptionally(PluginFailure.threw(thrown));
        }
    }

    /** The innermost frame outside the JDK, whose classes alone are in named modules. */
    private static String placeOf(Thread thread) {
        for (StackTraceElement frame : thread.getStackTrace()) {
            if (frame.getModuleName() == null) {
                return ", and was in " + frame.getClassName() + "." + frame.getMethodName();
            }
        }
        return "";
    }

    private synchronized void abandon(Thread thread, String owner) {
        thread.interrupt();
        abandoned.put(thread, owner);
    }

    /** How many threads were given up and still run. */
    public synchronized int abandoned() {
        abandoned.keySet().removeIf(thread -> !thread.isAlive());
        return abandoned.size();
    }

    private synchronized long abandonedBy(String owner) {
        return abandoned() == 0
                ? 0
                : abandoned.values().stream().filter(owner::equals).count();
    }
}
