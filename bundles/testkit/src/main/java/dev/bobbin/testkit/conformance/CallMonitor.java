package dev.bobbin.testkit.conformance;

import dev.bobbin.api.settings.ConfigurationException;
import dev.bobbin.kernel.protocol.KernelException;
import dev.bobbin.testkit.TestCluster;
import dev.bobbin.testkit.conformance.Check.Skipped;
import dev.bobbin.testkit.conformance.Check.Violation;
import dev.bobbin.testkit.conformance.Verdict.Finding;
import dev.bobbin.testkit.conformance.Verdict.Result;
import java.io.IOException;
import java.lang.management.ManagementFactory;
import java.lang.reflect.InvocationTargetException;
import java.lang.reflect.Method;
import java.lang.reflect.Proxy;
import java.time.Duration;
import java.util.Arrays;
import java.util.Optional;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.FutureTask;
import java.util.concurrent.atomic.AtomicReference;
import java.util.function.Supplier;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/**
 * Runs one check on a thread of its own, and monitors it. It notes the plugin's first fault where it happens, since the
 * kernel would hide it behind its fallback.
 */
final class CallMonitor {
    private static final Duration POLL_INTERVAL = Duration.ofMillis(10);
    private static final Pattern NOT_THE_PLUGIN =
            Pattern.compile("(java|javax|jdk|sun|dev\\.bobbin\\.(api|cluster|config|kernel))\\..*");

    /**
     * When to give up. A policy is judged by what its thread does rather than by the clock, so that a busy machine fails
     * no sound one.
     *
     * @param computing processor time in one call on the scheduling thread
     * @param waiting time asleep or parked in all such calls of a check
     * @param call any one call, including those that may block
     */
    record Limits(Duration computing, Duration waiting, Duration call) {
        static final Limits DEFAULT = new Limits(Duration.ofSeconds(1), Duration.ofMillis(250), Duration.ofSeconds(30));

        Duration check() {
            return call.multipliedBy(3);
        }
    }

    /** What a call may do with its thread. */
    enum CallMode {
        NON_BLOCKING,
        MAY_BLOCK
    }

    private record Call(String method, CallMode mode, long startedAt) {}

    private final Limits limits;
    private final AtomicReference<@Nullable String> fault = new AtomicReference<>();
    private volatile @Nullable Thread thread;
    private volatile @Nullable Call current;
    private volatile boolean hasGivenUp;

    CallMonitor(Limits limits) {
        this.limits = limits;
    }

    boolean hasGivenUp() {
        return hasGivenUp;
    }

    /** Fails the check, even from inside a call by the kernel. */
    void require(boolean condition, Supplier<String> cause) {
        if (!condition) {
            fault.compareAndSet(null, cause.get());
        }
        requireNoFault();
    }

    void requireNoFault() {
        String cause = fault.get();
        if (cause != null) {
            throw new Violation(cause);
        }
    }

    /** The same object, with every call watched. To throw an unchecked exception or to return null is a fault. */
    <T> T over(Class<T> type, T target, CallMode mode) {
        return type.cast(Proxy.newProxyInstance(
                type.getClassLoader(), new Class<?>[] {type}, (proxy, method, arguments) -> {
                    Object result = call(target, method, arguments, mode);
                    return result == target && type.equals(method.getReturnType()) ? proxy : result;
                }));
    }

    private @Nullable Object call(Object target, Method method, Object @Nullable [] arguments, CallMode mode)
            throws Throwable {
        requireNoFault();
        boolean isOutermost = Thread.currentThread().equals(thread) && current == null;
        if (isOutermost) {
            current = new Call(method.getName(), mode, System.nanoTime());
        }
        try {
            Object result = method.invoke(target, arguments);
            require(result != null || method.getReturnType() == void.class, () -> method.getName() + " returned null.");
            return result;
        } catch (InvocationTargetException e) {
            Throwable thrown = e.getTargetException();
            boolean isAllowed = mode == CallMode.MAY_BLOCK
                    && (thrown instanceof IOException || thrown instanceof ConfigurationException);
            require(isAllowed, () -> method.getName() + " threw " + thrown + where(thrown.getStackTrace()) + ".");
            throw thrown;
        } finally {
            if (isOutermost) {
                current = null;
            }
        }
    }

    private static String where(StackTraceElement[] stack) {
        return Arrays.stream(stack)
                .filter(frame -> !NOT_THE_PLUGIN.matcher(frame.getClassName()).matches())
                .findFirst()
                .filter(frame -> frame.getFileName() != null)
                .map(frame -> ", at " + frame.getFileName() + ":" + frame.getLineNumber())
                .orElse("");
    }

    /** @param mark as in {@link LeakChecks#newMark} */
    Finding run(Check check, PluginUnderTest subject, ClassLoader mark) throws InterruptedException {
        FutureTask<Finding> outcome = new FutureTask<>(() -> attempt(check, subject));
        Thread runner = new Thread(outcome, "conformance");
        runner.setDaemon(true);
        runner.setContextClassLoader(mark);
        thread = runner;
        runner.start();
        try {
            Optional<String> overrun = awaitEnd(runner);
            hasGivenUp = overrun.isPresent();
            overrun.ifPresent(cause -> fault.compareAndSet(null, cause));
            String cause = fault.get();
            return cause == null ? outcome.get() : new Finding(check.claim(), Result.FAILED, cause);
        } catch (ExecutionException e) {
            return new Finding(check.claim(), Result.FAILED, "The check ended with " + e.getCause() + ".");
        } finally {
            runner.interrupt();
        }
    }

    private static Finding attempt(Check check, PluginUnderTest subject) throws Exception {
        try {
            try {
                check.procedure().run(subject);
            } finally {
                subject.clusters().forEach(TestCluster::shutDown);
            }
            return new Finding(check.claim(), Result.PASSED, "");
        } catch (Skipped e) {
            return new Finding(check.claim(), Result.SKIPPED, String.valueOf(e.getMessage()));
        } catch (Violation | AssertionError | ConfigurationException | KernelException | IOException e) {
            return new Finding(check.claim(), Result.FAILED, String.valueOf(e.getMessage()));
        }
    }

    /** Returns when the thread has ended, or else with the limit that it has overrun. */
    private Optional<String> awaitEnd(Thread runner) throws InterruptedException {
        long startedAt = System.nanoTime();
        Duration waited = Duration.ZERO;
        Call seen = null;
        long computedBefore = 0;
        for (runner.join(POLL_INTERVAL.toMillis()); runner.isAlive(); runner.join(POLL_INTERVAL.toMillis())) {
            Call call = current;
            long computed = ManagementFactory.getThreadMXBean().getThreadCpuTime(runner.getId());
            Thread.State state = runner.getState();
            if (call != null && call.equals(current)) {
                computedBefore = call.equals(seen) ? computedBefore : computed;
                seen = call;
                boolean isWaiting = state == Thread.State.WAITING || state == Thread.State.TIMED_WAITING;
                waited = isWaiting && call.mode() == CallMode.NON_BLOCKING ? waited.plus(POLL_INTERVAL) : waited;
                Optional<String> overrun = overrun(call, Duration.ofNanos(computed - computedBefore), waited);
                if (overrun.isPresent()) {
                    return Optional.of(call.method() + overrun.get() + where(runner.getStackTrace()) + ".");
                }
            }
            if (System.nanoTime() - startedAt > limits.check().toNanos()) {
                return Optional.of("The check had not ended after " + seconds(limits.check()) + ".");
            }
        }
        return Optional.empty();
    }

    private Optional<String> overrun(Call call, Duration computed, Duration waited) {
        if (call.mode() == CallMode.NON_BLOCKING && computed.compareTo(limits.computing()) > 0) {
            return Optional.of(" spins: one call had computed for " + seconds(limits.computing()));
        }
        if (waited.compareTo(limits.waiting()) > 0) {
            return Optional.of(" blocks the scheduling thread");
        }
        return System.nanoTime() - call.startedAt() > limits.call().toNanos()
                ? Optional.of(" had not returned after " + seconds(limits.call()))
                : Optional.empty();
    }

    private static String seconds(Duration time) {
        return time.toMillis() % 1000 == 0 ? time.toSeconds() + " s" : time.toMillis() + " ms";
    }
}
