package dev.bobbin.kernel.guard;

import dev.bobbin.api.plugin.Metric;
import dev.bobbin.api.plugin.PluginKind;
import dev.bobbin.api.plugin.Policy;
import dev.bobbin.api.plugin.PolicyHost;
import dev.bobbin.api.view.PartitionView;
import java.util.Arrays;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.function.DoubleSupplier;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** A handle on one policy. Whatever the policy does wrong becomes a recorded fault and a harmless answer. */
public abstract sealed class Guarded implements Policy
        permits GuardedScheduler, GuardedCalculator, GuardedHandler, GuardedRanker, GuardedPlan {
    private static final Logger LOG = LoggerFactory.getLogger(Guarded.class);
    private static final int MAX_CAUSE = 2000;

    private final PluginKind kind;
    private final String name;
    private final Policy plain;
    private @Nullable String fault;
    private boolean isRevoked;
    private volatile boolean hasThrown;

    Guarded(PluginKind kind, String name, Policy plain) {
        this.plain = plain;
        this.kind = kind;
        this.name = name;
    }

    public final PluginKind kind() {
        return kind;
    }

    /** The name of the plugin that made the policy. */
    public final String name() {
        return name;
    }

    final ClassLoader classLoader() {
        return plain.getClass().getClassLoader();
    }

    @Override
    public final void open(PolicyHost host) {
        run(() -> plain.open(host));
    }

    /** Even a policy that has been revoked is closed, and none is called afterwards. */
    @Override
    public final void close(PolicyHost host) {
        isRevoked = false;
        run(() -> plain.close(host));
        isRevoked = true;
        takeFault().ifPresent(cause -> LOG.warn("The policy {} has been closed, and {}", name, cause));
    }

    @Override
    public final List<Metric> metrics(List<? extends PartitionView> partitions) {
        return call(() -> List.copyOf(plain.metrics(partitions)), List::of);
    }

    final void run(Runnable step) {
        call(
                () -> {
                    step.run();
                    return true;
                },
                () -> false);
    }

    /** The first thing that the policy did wrong since the last call of this method, as in "threw ...". */
    public Optional<String> takeFault() {
        String taken = fault;
        fault = null;
        return Optional.ofNullable(taken);
    }

    final boolean hasFault() {
        return fault != null;
    }

    /** Notes a fault after which the policy is not called. */
    public final void revoke(String cause) {
        if (!isRevoked) {
            isRevoked = true;
            fault = cause;
        }
    }

    /** Has a revoked policy called again. That is safe for queue rules: pure functions share nothing with a thread that is stuck in them. */
    public final void reinstate() {
        isRevoked = false;
    }

    public final boolean isRevoked() {
        return isRevoked;
    }

    /** Whether the policy goes on being called after it has thrown. */
    boolean survivesThrowing() {
        return false;
    }

    final <T> T call(Supplier<T> policy, Supplier<T> fallback) {
        return call(null, policy, fallback);
    }

    /** @param subject what the call is about, as {@link Blame#of} takes it. It is looked at only if the policy throws */
    final <T> T call(@Nullable Object subject, Supplier<T> policy, Supplier<T> fallback) {
        if (isRevoked) {
            WriterLease.check();
            return fallback.get();
        }
        Guarded outer = WriterLease.enter(this);
        T answer;
        try {
            answer = Objects.requireNonNull(policy.get(), "the policy returned null");
        } catch (Throwable thrown) {
            failed(thrown, outer, subject);
            return fallback.get();
        }
        WriterLease.leave(outer);
        return answer;
    }

    /** Like {@link #call}, for a finite number. It is called many times for each container, so it does not box. */
    final double measure(DoubleSupplier policy, DoubleSupplier fallback) {
        if (isRevoked) {
            WriterLease.check();
            return fallback.getAsDouble();
        }
        Guarded outer = WriterLease.enter(this);
        double answer;
        try {
            answer = policy.getAsDouble();
            if (!Double.isFinite(answer)) {
                throw new IllegalStateException("the policy returned " + answer + " where a finite number is needed");
            }
        } catch (Throwable thrown) {
            failed(thrown, outer, null);
            return fallback.getAsDouble();
        }
        WriterLease.leave(outer);
        return answer;
    }

    private void failed(Throwable thrown, @Nullable Guarded outer, @Nullable Object subject) {
        WriterLease.check();
        if (thrown instanceof StackOverflowError overflow && isCallersOverflow(overflow)) {
            throw overflow;
        }
        String blame = Blame.of(subject);
        String cause = "threw " + describe(thrown, blame) + blame;
        WriterLease.leave(outer);
        if (!survivesThrowing()) {
            revoke(cause);
        } else if (fault == null) {
            fault = cause;
        }
    }

    /**
     * The JVM records the top 1024 frames. If this handle is among so many, its policy used little of the stack, and
     * the policy that called it through a view has used up the rest.
     */
    private static boolean isCallersOverflow(StackOverflowError overflow) {
        StackTraceElement[] frames = overflow.getStackTrace();
        return frames.length >= 1000
                && Arrays.stream(frames).anyMatch(frame -> frame.getClassName().equals(Guarded.class.getName()))
                && StackWalker.getInstance()
                        .walk(stack -> stack.skip(1000).findAny().isPresent());
    }

    /** An exception's message is the plugin's code too. */
    private String describe(Throwable thrown, String blame) {
        try {
            if (!hasThrown) {
                hasThrown = true;
                LOG.warn("The policy {} has thrown{}", name, blame, thrown);
            }
            String text = thrown.toString();
            return text.substring(0, Math.min(text.length(), MAX_CAUSE));
        } catch (Throwable again) {
            return thrown.getClass().getName();
        }
    }
}
