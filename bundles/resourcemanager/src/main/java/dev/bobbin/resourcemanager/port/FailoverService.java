package dev.bobbin.resourcemanager.port;

import dev.bobbin.kernel.protocol.KernelException;
import java.io.IOException;
import java.util.Optional;

/** What an administrator can ask of a ResourceManager that is one of several, whether it is active or not. Thread-safe. */
public interface FailoverService {
    boolean isActive();

    /** Why it could not be made active now. */
    Optional<String> obstacle();

    /**
     * Returns once it is active, or standing by.
     *
     * @param isForced whether the user means to override an automatic election
     * @throws KernelException if the user may not ask for that
     * @throws IOException with the cause, if it fails
     */
    void transition(boolean toActive, String user, boolean isForced) throws IOException;
}
