package dev.bobbin.kernel.guard;

import dev.bobbin.kernel.policy.PolicyRefusedException;
import java.time.Duration;
import java.util.Optional;

/** A kernel that a new thread can take over from one that is stuck in a policy. */
public interface Recoverable {
    /** How long a policy may hold up the kernel's thread. May be called from any thread. */
    Duration hangLimit();

    /**
     * Takes back what the lost thread had drafted, and puts the culprit out of force.
     *
     * @return the answer to the interrupted request, if that was a swap; any other is run again
     */
    Optional<PolicyRefusedException> recover(Guarded culprit, String cause);
}
