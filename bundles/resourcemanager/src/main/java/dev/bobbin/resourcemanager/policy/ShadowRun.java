package dev.bobbin.resourcemanager.policy;

import dev.bobbin.api.settings.ConfigurationException;
import dev.bobbin.daemon.Threads;
import dev.bobbin.resourcemanager.policy.ShadowReport.Difference;
import java.time.Duration;
import java.util.Optional;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.TimeUnit;
import java.util.function.Supplier;

/** Repeats a comparison until it is stopped or fails, and rests so that it works for a tenth of the time at most. */
final class ShadowRun {
    private static final int REST_FOR_EACH_UNIT_OF_WORK = 9;
    private static final Duration SHORTEST_REST = Duration.ofSeconds(1);

    private final PluginId candidate;
    private final long startedAt = System.currentTimeMillis();
    private final CountDownLatch stopped = new CountDownLatch(1);
    private Duration work = Duration.ZERO;
    private Difference difference = Difference.NONE;
    private Optional<String> failure = Optional.empty();

    private ShadowRun(PluginId candidate) {
        this.candidate = candidate;
    }

    /**
     * Makes the first comparison before it returns. Only its thread holds the rest, so a stopped shadow pins no plugin.
     *
     * @throws ConfigurationException if the candidate fails in that one
     */
    static ShadowRun start(PluginId candidate, Supplier<Difference> comparison) {
        ShadowRun shadow = new ShadowRun(candidate);
        Duration firstRest = shadow.compare(comparison);
        Threads.named("policy-shadow")
                .newThread(() -> shadow.repeat(comparison, firstRest))
                .start();
        return shadow;
    }

    private void repeat(Supplier<Difference> comparison, Duration firstRest) {
        try {
            Duration rest = firstRest;
            while (!stopped.await(rest.toNanos(), TimeUnit.NANOSECONDS)) {
                rest = compare(comparison);
            }
        } catch (InterruptedException | RuntimeException e) {
            fail(e instanceof ConfigurationException ? String.valueOf(e.getMessage()) : e.toString());
        }
    }

    private Duration compare(Supplier<Difference> comparison) {
        long start = System.nanoTime();
        Difference found = comparison.get();
        Duration took = Duration.ofNanos(System.nanoTime() - start);
        add(found, took);
        return restAfter(took);
    }

    static Duration restAfter(Duration work) {
        Duration rest = work.multipliedBy(REST_FOR_EACH_UNIT_OF_WORK);
        return rest.compareTo(SHORTEST_REST) > 0 ? rest : SHORTEST_REST;
    }

    private synchronized void add(Difference found, Duration took) {
        difference = difference.plus(found);
        work = work.plus(took);
    }

    private synchronized void fail(String cause) {
        failure = Optional.of(cause).filter(unused -> isRunning());
        stop();
    }

    void stop() {
        stopped.countDown();
    }

    private boolean isRunning() {
        return stopped.getCount() > 0;
    }

    Optional<PluginId> candidateIfRunning() {
        return Optional.of(candidate).filter(unused -> isRunning());
    }

    synchronized ShadowReport report() {
        return new ShadowReport(candidate.subject(), startedAt, isRunning(), work, difference, failure);
    }
}
