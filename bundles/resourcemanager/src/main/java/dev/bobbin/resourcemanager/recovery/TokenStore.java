package dev.bobbin.resourcemanager.recovery;

import dev.bobbin.daemon.security.AuditLog;
import dev.bobbin.daemon.store.Journal;
import dev.bobbin.kernel.protocol.KernelException;
import dev.bobbin.kernel.protocol.KernelException.Fault;
import java.util.function.Supplier;

/** Bounds the delegation tokens that the ResourceManager issues, and makes each change of them durable. Thread-safe. */
public final class TokenStore {
    private static final long MOST_TOKENS = Runtime.getRuntime().maxMemory() / 16_384;
    private static final int LONGEST_RENEWER = 1024;

    private final ApplicationStore store;

    public TokenStore(ApplicationStore store) {
        this.store = store;
    }

    /** Where the issuer writes its tokens and its signing keys. */
    public Journal journal() {
        return store.journal();
    }

    /**
     * Has a token made, and returns it once it is durable.
     *
     * @param outstanding how many there are already
     * @throws KernelException past a limit
     */
    public <T> T issue(String renewer, long outstanding, Supplier<T> issuer) {
        if (renewer.length() > LONGEST_RENEWER) {
            throw new KernelException(
                    Fault.INVALID_REQUEST, "A renewer's name can have up to " + LONGEST_RENEWER + " characters.");
        }
        if (outstanding >= MOST_TOKENS) {
            throw new KernelException(
                    Fault.INVALID_REQUEST,
                    "The ResourceManager has " + MOST_TOKENS
                            + " delegation tokens, which is all that its heap allows. Cancel some.");
        }
        // A client that keeps asking a store that cannot be written must not leave a token behind each time.
        store.sync();
        return change(issuer::get);
    }

    /** Returns once a renewal or a cancellation is durable. */
    public <T, E extends Exception> T change(AuditLog.Work<T, E> change) throws E {
        T result = change.run();
        store.sync();
        return result;
    }
}
