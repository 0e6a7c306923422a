package dev.bobbin.kernel.loop;

import dev.bobbin.kernel.protocol.KernelException;
import java.util.concurrent.CompletableFuture;
import java.util.function.Supplier;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** A request, whose answer is worked out at once or, if it is {@link #afterRound}, when the next round has run. */
final class WriterCall<T> {
    private static final Logger LOG = LoggerFactory.getLogger(WriterCall.class);

    final boolean afterRound;
    final CompletableFuture<T> result = new CompletableFuture<>();

    private final Runnable change;
    private final Supplier<T> answer;
    private boolean hasChanged;

    WriterCall(Runnable change, boolean afterRound, Supplier<T> answer) {
        this.change = change;
        this.afterRound = afterRound;
        this.answer = answer;
    }

    /** Like {@link #finish}, this skips what a thread that was then abandoned has completed. */
    void begin() {
        try {
            if (!hasChanged && !result.isDone()) {
                change.run();
                hasChanged = true;
            }
        } catch (RuntimeException e) {
            fail(e);
        }
        if (!afterRound) {
            finish();
        }
    }

    void finish() {
        try {
            if (!result.isDone()) {
                result.complete(answer.get());
            }
        } catch (RuntimeException e) {
            fail(e);
        }
    }

    void fail(RuntimeException thrown) {
        if (!(thrown instanceof KernelException)) {
            LOG.error("A call into the kernel has failed unexpectedly", thrown);
        }
        result.completeExceptionally(thrown);
    }
}
