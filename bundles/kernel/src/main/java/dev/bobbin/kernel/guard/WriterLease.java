package dev.bobbin.kernel.guard;

import java.util.Objects;
import java.util.Optional;
import java.util.concurrent.atomic.AtomicReference;
import org.jspecify.annotations.Nullable;

/**
 * A thread's right to the ledger. The watchdog may revoke it, but only while the thread is inside a policy, where no
 * entry is half made. Both sides go through one atomic reference, so a thread that returns late changes nothing.
 */
public final class WriterLease {
    private static final Object REVOKED = new Object();

    /** The innermost policy on the stack, null in the kernel's own code, or {@link #REVOKED}. */
    private final AtomicReference<@Nullable Object> inside = new AtomicReference<>();

    // The watchdog reads these after the reference, and only to name the policy at fault.
    private @Nullable Guarded outermost;
    private long calls;
    private int nestedCalls;

    /** A thread whose calls into policies are watched. */
    public static final class Holder extends Thread {
        private final WriterLease lease = new WriterLease();

        public Holder(Runnable work, String name) {
            super(work, name);
        }

        public WriterLease lease() {
            return lease;
        }

        /** A thread that a policy makes inherits this, which tells whose it is if it outlasts the policy. */
        @Override
        public ClassLoader getContextClassLoader() {
            return lease.inside.get() instanceof Guarded policy ? policy.classLoader() : super.getContextClassLoader();
        }
    }

    /** Unwinds a thread that has lost its lease. The kernel neither catches it nor cleans up behind it. */
    public static final class Revoked extends Error {
        private static final long serialVersionUID = 1;

        private Revoked() {
            super("This thread has been abandoned", null, false, false);
        }
    }

    /**
     * Where a thread was seen.
     *
     * @param innermost differs from the outermost while one policy calls another through a view
     * @param call the number of the outermost call, among all that the thread has made
     * @param nestedCalls how many calls the thread has ever made through a view
     */
    public record Observation(Guarded outermost, Guarded innermost, long call, int nestedCalls) {}

    /** Returns what {@link #leave} needs. */
    static @Nullable Guarded enter(Guarded policy) {
        if (!(Thread.currentThread() instanceof Holder holder)) {
            return null;
        }
        WriterLease lease = holder.lease;
        Guarded outer = lease.exchange(policy);
        if (outer == null) {
            lease.outermost = policy;
            lease.calls++;
        } else {
            lease.nestedCalls++;
        }
        return outer;
    }

    static void leave(@Nullable Guarded outer) {
        if (Thread.currentThread() instanceof Holder holder) {
            holder.lease.exchange(outer);
        }
    }

    /** Stops an abandoned thread that goes on reading the views. */
    public static void check() {
        if (Thread.currentThread() instanceof Holder holder && holder.lease.inside.get() == REVOKED) {
            throw new Revoked();
        }
    }

    private @Nullable Guarded exchange(@Nullable Guarded next) {
        Object before = inside.get();
        if (before == null) {
            // Nobody else writes while the thread is outside.
            inside.setRelease(next);
        } else if (before == REVOKED || !inside.compareAndSet(before, next)) {
            throw new Revoked();
        }
        return (Guarded) before;
    }

    /** Empty while the thread runs the kernel's own code. */
    public Optional<Observation> observe() {
        return inside.get() instanceof Guarded innermost
                ? Optional.of(new Observation(
                        Objects.requireNonNullElse(outermost, innermost), innermost, calls, nestedCalls))
                : Optional.empty();
    }

    /** Succeeds if the thread is where it was seen. The caller then owns the ledger. */
    public boolean revoke(Observation observation) {
        return inside.compareAndSet(observation.innermost, REVOKED);
    }
}
