package dev.bobbin.resourcemanager.client;

import dev.bobbin.kernel.protocol.KernelException;
import java.util.concurrent.Semaphore;
import java.util.concurrent.TimeUnit;
import java.util.function.Supplier;

/**
 * Lets costly calls through one at a time, and rests after each for as long as it took. Together they can therefore
 * keep the kernel's thread for half of the time at most.
 */
public final class Throttle {
    /** Too many callers are waiting already. The call may be repeated later. */
    public static final class BusyException extends RuntimeException {
        private static final long serialVersionUID = 1;

        private BusyException() {
            super("Too many such questions are waiting. Try again in a moment.");
        }
    }

    private final Semaphore callers;
    private long opensAt = System.nanoTime();

    /** Callers beyond so many are turned away, so that they do not hold all of a server's threads. */
    public Throttle(int maxCallers) {
        callers = new Semaphore(maxCallers);
    }

    public <T> T call(Supplier<T> work) {
        if (!callers.tryAcquire()) {
            throw new BusyException();
        }
        try {
            return callAlone(work);
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
            throw new KernelException(KernelException.Fault.UNAVAILABLE, "The server is stopping");
        } finally {
            callers.release();
        }
    }

    private synchronized <T> T callAlone(Supplier<T> work) throws InterruptedException {
        TimeUnit.NANOSECONDS.sleep(opensAt - System.nanoTime());
        long start = System.nanoTime();
        try {
            return work.get();
        } finally {
            long end = System.nanoTime();
            opensAt = end + (end - start);
        }
    }
}
