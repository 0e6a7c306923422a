package dev.bobbin.hadoop.flow;

import java.util.concurrent.LinkedBlockingQueue;
import java.util.concurrent.Semaphore;
import java.util.concurrent.TimeUnit;
import org.apache.hadoop.ipc.Server;
import org.jspecify.annotations.Nullable;

/**
 * A server's queue of calls, which bounds the bytes of those that wait or run. A request takes many times its
 * length once parsed. A call counts until its handler polls for the next.
 */
public final class ByteBoundedCallQueue extends LinkedBlockingQueue<Server.Call> {
    private static final long serialVersionUID = 1;
    private static final int KIB = 1024;

    /** Calls below this weigh nothing: the number of handlers bounds them well enough. */
    private static final int LIGHT_KIB = 16;

    private static final int ALLOWANCE_KIB =
            (int) Math.max(4096, Runtime.getRuntime().maxMemory() / 128 / KIB);

    /** A handler serves one queue for all its life. */
    private static final ThreadLocal<Server.@Nullable Call> RUNNING = new ThreadLocal<>();

    private final Semaphore allowance = new Semaphore(ALLOWANCE_KIB, true);

    /** Hadoop calls this by reflection. */
    public ByteBoundedCallQueue(int capacity) {
        super(capacity);
    }

    @Override
    public void put(Server.Call call) throws InterruptedException {
        int weight = weight(call);
        if (weight > 0) {
            allowance.acquire(weight);
        }
        super.put(call);
    }

    /** Takes the place of {@link #put} under {@code ipc.backoff.enable}. */
    @Override
    public boolean offer(Server.Call call) {
        int weight = weight(call);
        if (!allowance.tryAcquire(weight)) {
            return false;
        }
        boolean queued = super.offer(call);
        if (!queued) {
            allowance.release(weight);
        }
        return queued;
    }

    @Override
    public Server.@Nullable Call poll(long timeout, TimeUnit unit) throws InterruptedException {
        if (finishLastCall()) {
            ReplyLimiter.awaitRoom();
        }
        Server.Call next = super.poll(timeout, unit);
        RUNNING.set(next);
        return next;
    }

    /** Returns whether the reply has yet to be sent. */
    private boolean finishLastCall() {
        Server.Call finished = RUNNING.get();
        if (finished == null) {
            return false;
        }
        RUNNING.set(null);
        int weight = weight(finished);
        if (weight > 0) {
            allowance.release(weight);
        }
        return ReplyLimiter.hasUnsent(ServerInternals.connection(finished));
    }

    private static int weight(Server.Call call) {
        int kib = (int) (ServerInternals.size(call) / KIB);
        return kib < LIGHT_KIB ? 0 : Math.min(kib, ALLOWANCE_KIB);
    }
}
