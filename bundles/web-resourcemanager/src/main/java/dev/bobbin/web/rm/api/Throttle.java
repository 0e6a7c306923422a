package dev.bobbin.web.rm.api;

import dev.bobbin.web.http.HttpError;
import java.io.IOException;
import java.io.InterruptedIOException;
import java.util.concurrent.Semaphore;
import java.util.concurrent.TimeUnit;
import java.util.function.Supplier;
import org.eclipse.jetty.http.HttpStatus;

/**
 * Lets costly calls through one at a time, and rests after each for as long as it took. Together they can therefore
 * keep the scheduling thread for half of the time at most.
 */
final class Throttle {
    private final Semaphore places;
    private long opensAt = System.nanoTime();

    /** Callers beyond so many are turned away, so that they do not hold all of the server's threads. */
    Throttle(int places) {
        this.places = new Semaphore(places);
    }

    <T> T pass(Supplier<T> call) throws IOException {
        if (!places.tryAcquire()) {
            throw new HttpError(
                    HttpStatus.TOO_MANY_REQUESTS_429, "Too many such questions are waiting. Try again in a moment.");
        }
        try {
            return inTurn(call);
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
            throw new InterruptedIOException("The server is stopping");
        } finally {
            places.release();
        }
    }

    private synchronized <T> T inTurn(Supplier<T> call) throws InterruptedException {
        TimeUnit.NANOSECONDS.sleep(opensAt - System.nanoTime());
        long start = System.nanoTime();
        try {
            return call.get();
        } finally {
            long end = System.nanoTime();
            opensAt = end + (end - start);
        }
    }
}
