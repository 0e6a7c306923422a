package dev.bobbin.resourcemanager.takeover;

import dev.bobbin.daemon.Threads;
import java.io.IOException;
import java.io.InterruptedIOException;
import java.time.Duration;
import java.util.concurrent.Callable;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.FutureTask;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.TimeoutException;

/** For a look at Hadoop's stores that nothing depends on. Hadoop's clients would wait for minutes for a file system that is down. */
final class TimeLimit {
    private TimeLimit() {}

    static <T> T call(Duration limit, Callable<T> look) throws IOException {
        FutureTask<T> task = new FutureTask<>(look);
        Threads.named("hadoop-stores").newThread(task).start();
        try {
            return task.get(limit.toMillis(), TimeUnit.MILLISECONDS);
        } catch (ExecutionException e) {
            throw e.getCause() instanceof IOException cause ? cause : new IOException(e.getMessage(), e);
        } catch (TimeoutException e) {
            throw new IOException("Hadoop's stores gave no answer in " + limit.toSeconds() + " s.", e);
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
            throw new InterruptedIOException("Interrupted while reading Hadoop's stores");
        } finally {
            task.cancel(true);
        }
    }
}
