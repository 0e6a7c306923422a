package dev.bobbin.client.job;

import dev.bobbin.client.Transport;
import dev.bobbin.client.job.JobListener.Channel;
import dev.bobbin.client.yarn.ApplicationMaster.Grant;
import java.io.IOException;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ScheduledExecutorService;
import java.util.concurrent.TimeUnit;
import java.util.stream.Stream;

/** Brings one container's output to the listener, on a pool's threads. */
final class OutputForwarder {
    /** How often in a row the last read may fail without getting a byte further. */
    private static final int FINAL_TRIES = 3;

    private static final long RETRY_MILLIS = 200;

    private record Feed(LogTail tail, LineSplitter lines) {}

    private final List<Feed> feeds;
    private final ScheduledExecutorService pool;
    private final PollInterval interval = new PollInterval();
    private final CompletableFuture<Optional<String>> done = new CompletableFuture<>();

    private OutputForwarder(List<Feed> feeds, ScheduledExecutorService pool) {
        this.feeds = feeds;
        this.pool = pool;
    }

    static OutputForwarder start(
            Transport transport, Grant container, String prefix, JobListener listener, ScheduledExecutorService pool) {
        OutputForwarder forwarder = new OutputForwarder(
                Stream.of(Channel.values())
                        .map(channel -> new Feed(
                                new LogTail(transport, container, channel.file()),
                                new LineSplitter(prefix, lines -> write(listener, channel, lines))))
                        .toList(),
                pool);
        forwarder.later(forwarder::follow, forwarder.interval.pauseMillis());
        return forwarder;
    }

    /** Unchecked, which tells a failure of the listener from one of the node. */
    private static void write(JobListener listener, Channel channel, byte[] lines) {
        try {
            listener.write(channel, lines);
        } catch (IOException e) {
            throw new JobException("Cannot write to " + channel.file() + ": " + e.getMessage() + ".");
        }
    }

    /**
     * Completes after {@link #drain}, with the cause if the end of the output could not be read. It fails as soon as the
     * listener does.
     */
    CompletableFuture<Optional<String>> done() {
        return done;
    }

    /** Reads to the end. Call it once, when no more output is to be waited for. */
    void drain() {
        later(() -> finish(FINAL_TRIES), 0);
    }

    private void follow() {
        long before = position();
        // The files do not exist until the command starts, and any lasting trouble shows when we drain.
        copy();
        if (position() > before) {
            interval.reset();
        }
        later(this::follow, interval.pauseMillis());
    }

    private void finish(int triesLeft) {
        long before = position();
        Optional<String> failure = copy();
        if (failure.isPresent() && triesLeft > 1) {
            int next = position() > before ? FINAL_TRIES : triesLeft - 1;
            later(() -> finish(next), RETRY_MILLIS);
        } else {
            feeds.forEach(feed -> feed.lines().flush());
            done.complete(failure);
        }
    }

    private Optional<String> copy() {
        try {
            for (Feed feed : feeds) {
                feed.tail().copyNewBytes(feed.lines());
            }
            return Optional.empty();
        } catch (IOException e) {
            return Optional.of(String.valueOf(e.getMessage()));
        }
    }

    private long position() {
        return feeds.stream().mapToLong(feed -> feed.tail().position()).sum();
    }

    @SuppressWarnings("FutureReturnValueIgnored") // A step reports through 'done'.
    private void later(Runnable step, long millis) {
        pool.schedule(() -> take(step), millis, TimeUnit.MILLISECONDS);
    }

    private synchronized void take(Runnable step) {
        try {
            if (!done.isDone()) {
                step.run();
            }
        } catch (RuntimeException | Error e) {
            done.completeExceptionally(e);
        }
    }
}
