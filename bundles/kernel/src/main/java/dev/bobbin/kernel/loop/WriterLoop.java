package dev.bobbin.kernel.loop;

import dev.bobbin.config.ThreadActivity;
import dev.bobbin.kernel.KernelSettings;
import dev.bobbin.kernel.LoopReport;
import dev.bobbin.kernel.guard.Guarded;
import dev.bobbin.kernel.guard.WriterLease;
import dev.bobbin.kernel.policy.OutcomeFigures.PolicyTime;
import dev.bobbin.kernel.protocol.KernelException;
import dev.bobbin.kernel.protocol.KernelException.Fault;
import dev.bobbin.kernel.scheduling.Kernel;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.concurrent.ArrayBlockingQueue;
import java.util.concurrent.BlockingQueue;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicReference;
import java.util.concurrent.atomic.LongAccumulator;
import java.util.concurrent.locks.LockSupport;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Serves a batch of calls from a bounded inbox, runs one scheduling round, and starts again. If a policy holds up the
 * writing thread, that is abandoned and a new one goes on with the same batch.
 */
public final class WriterLoop implements AutoCloseable {
    private static final Logger LOG = LoggerFactory.getLogger(WriterLoop.class);
    private static final int INBOX_CAPACITY = 4096;
    private static final int MAX_BATCH = 256;

    private final Kernel kernel;
    private final BlockingQueue<WriterCall<?>> inbox = new ArrayBlockingQueue<>(INBOX_CAPACITY);
    private final List<WriterCall<?>> batch = new ArrayList<>();
    private final CompletableFuture<Throwable> failed = new CompletableFuture<>();
    private final BusyTime busyTime = new BusyTime();
    private final PolicyTimer policyTimer = new PolicyTimer();
    private final List<LongAccumulator> stallMeters = new CopyOnWriteArrayList<>();
    private final List<Thread> abandoned = new CopyOnWriteArrayList<>();
    private final Thread watcher = new Thread(this::watch, "bobbin-kernel-watchdog");
    private final long startNanos = System.nanoTime();
    private volatile WriterLease.Holder writer;
    private volatile boolean isStopping;
    private long wokeAt;
    private @Nullable WriterCall<?> beginning;

    private WriterLoop(Kernel kernel) {
        this.kernel = kernel;

        this.writer = writerThatFirst(() -> {});
    }

    public static WriterLoop start(Kernel kernel) {
        WriterLoop loop = new WriterLoop(kernel);
        loop.writer.start();
        loop.watcher.setDaemon(true);
        loop.watcher.start();
        return loop;
    }

    private WriterLease.Holder writerThatFirst(Runnable preparation) {
        WriterLease.Holder thread = new WriterLease.Holder(() -> serve(preparation), "bobbin-kernel");
        thread.setDaemon(true);
        return thread;
    }

    /** Runs a request on the writer, and waits for its answer. */
    public <T> T call(Supplier<T> request) {
        return submit(new WriterCall<>(() -> {}, false, request));
    }

    /** Makes a change and works out its answer: at once, or after the next scheduling round. */
    public <T> T call(Runnable change, boolean afterRound, Supplier<T> answer) {
        return submit(new WriterCall<>(change, afterRound, answer));
    }

    private <T> T submit(WriterCall<T> call) {
        if (Thread.currentThread() == writer) {
            throw new IllegalStateException("The kernel's thread cannot wait for itself");
        }
        try {
            inbox.put(call);
            if (isStopping) {
                refuseWaiting();
            }
            return call.result.get();
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
            throw new KernelException(Fault.UNAVAILABLE, "Interrupted while waiting for the ResourceManager.");
        } catch (ExecutionException e) {
            throw e.getCause() instanceof RuntimeException thrown ? thrown : new IllegalStateException(e);
        }
    }

    private void serve(Runnable preparation) {
        try {
            preparation.run();
            while (!isStopping) {
                awaitWork(takeTurn());
            }
        } catch (WriterLease.Revoked lost) {
            LOG.info("An abandoned thread has come back, and ends");
            return;
        } catch (Throwable thrown) {
            if (!isStopping) {
                LOG.error("The kernel has failed, and its ledger can no longer be trusted", thrown);
                failed.complete(thrown);
            }
        }
        isStopping = true;
        batch.forEach(WriterLoop::refuse);
        refuseWaiting();
    }

    /** Returns when the next turn is due. */
    private long takeTurn() {
        for (WriterCall<?> call : batch) {
            beginning = call;
            call.begin();
        }
        beginning = null;
        long due = kernel.advance();
        batch.forEach(WriterCall::finish);
        if (batch.stream().anyMatch(call -> call.afterRound)) {
            // Handing containers over may have set timers. Another round in this turn would keep calls waiting twice as
            // long.
            due = kernel.timers().now();
        }
        batch.clear();
        long now = age();
        busyTime.record(wokeAt, now);
        stallMeters.forEach(meter -> meter.accumulate(now - wokeAt));
        return due;
    }

    private void awaitWork(long due) {
        try {
            WriterCall<?> first = inbox.poll(due - kernel.timers().now(), TimeUnit.MILLISECONDS);
            if (first != null) {
                batch.add(first);
                inbox.drainTo(batch, MAX_BATCH - 1);
            }
        } catch (InterruptedException e) {
            // Either the loop is closing, which the caller checks, or a policy has left the flag set.
        }
        wokeAt = age();
    }

    private void watch() {
        Watchdog watchdog = new Watchdog();
        while (!isStopping) {
            LockSupport.parkNanos(Watchdog.TICK.toNanos());

            abandoned.removeIf(thread -> !thread.isAlive());
            if (replaceIfHung(watchdog)) {
                watchdog = new Watchdog();
            }
        }
    }

    private boolean replaceIfHung(Watchdog watchdog) {
        WriterLease.Holder current = writer;
        Duration limit = kernel.settings().hangLimit();
        Optional<WriterLease.Observation> observation = current.lease().observe();
        ThreadActivity activity = ThreadActivity.of(current);
        policyTimer.look(observation, activity);
        Optional<Guarded> culprit = watchdog.look(observation, activity, limit);
        if (culprit.isEmpty() || !current.lease().revoke(observation.orElseThrow())) {
            return false;
        }
        String cause = "held up the scheduling thread for " + limit.toMillis() + " ms (" + KernelSettings.HANG_LIMIT
                + ")" + location(current);
        current.setName("bobbin-abandoned-" + culprit.get().name());
        current.interrupt();
        abandoned.add(current);
        takeOver(culprit.get(), cause);
        return true;
    }

    private void takeOver(Guarded culprit, String cause) {
        // The thread keeps its task for as long as it runs, and must not keep the policy's classes with it.
        AtomicReference<@Nullable Guarded> once = new AtomicReference<>(culprit);
        writer = writerThatFirst(() -> kernel.recover(Objects.requireNonNull(once.getAndSet(null)), cause)
                .ifPresent(refusal -> {
                    if (beginning != null) {
                        beginning.fail(refusal);
                    }
                }));
        writer.start();
    }

    /** The innermost frame that is not the JDK's. */
    private static String location(Thread thread) {
        return Arrays.stream(thread.getStackTrace())
                .filter(frame -> frame.getModuleName() == null)
                .findFirst()
                .map(frame -> ", at " + frame)
                .orElse("");
    }

    private long age() {
        return System.nanoTime() - startNanos;
    }

    /** How much of a time, which ends now and began at the last call, the writer has spent in policies. */
    public PolicyTime takePolicyTime(Duration observed) {
        return policyTimer.take(observed);
    }

    public LoopReport load() {
        return new LoopReport(inbox.size(), busyTime.busyShare(age()), abandoned.size());
    }

    public Duration longestStallDuring(Runnable work) {
        LongAccumulator longest = new LongAccumulator(Math::max, 0);
        stallMeters.add(longest);
        try {
            work.run();
            // This is answered in a later turn than the work's last call, so that turn has been measured.
            call(() -> true);
            return Duration.ofNanos(longest.get());
        } finally {
            stallMeters.remove(longest);
        }
    }

    private void refuseWaiting() {
        for (WriterCall<?> call = inbox.poll(); call != null; call = inbox.poll()) {
            refuse(call);
        }
    }

    private static void refuse(WriterCall<?> call) {
        call.fail(new KernelException(Fault.UNAVAILABLE, "The ResourceManager is shutting down."));
    }

    public CompletableFuture<Throwable> failed() {
        return failed.copy();
    }

    @Override
    public void close() {
        isStopping = true;
        writer.interrupt();
        refuseWaiting();
        try {
            // A plugin that hangs must not keep the daemon from stopping.
            writer.join(TimeUnit.SECONDS.toMillis(5));
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
        }
    }
}
