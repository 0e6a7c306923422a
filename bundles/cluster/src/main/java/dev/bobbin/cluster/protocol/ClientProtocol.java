package dev.bobbin.cluster.protocol;

import dev.bobbin.api.cluster.ApplicationId;
import dev.bobbin.api.cluster.AttemptId;
import dev.bobbin.api.queue.User;
import dev.bobbin.kernel.protocol.KernelException;
import java.util.Optional;

/** Serves those who submit and control applications. Refusals are {@link KernelException}s. */
public interface ClientProtocol {
    ApplicationId newApplication();

    /**
     * Accepts an application; a known id is ignored. A bad size or label for the master is refused, as is a user without
     * access, whereas a queue that cannot take the application leaves it FAILED, with diagnostics.
     */
    default void submit(Submission submission) {
        submit(submission, Optional.empty());
    }

    /** The same, into the queue that the rules choose for another user, if they choose one and the submitter may submit to it. */
    void submit(Submission submission, Optional<User> placedAs);

    /** Ends an application, unless it has ended. */
    void kill(ApplicationId application, String diagnostics);

    /** Fails an attempt, unless it has ended. The application is retried if its limit allows. */
    void failAttempt(AttemptId attempt, String diagnostics);

    /** Moves a live application, with all that it holds, to a leaf to which the mover may submit. */
    void move(ApplicationId application, String queue, User mover);

    /** Changes a live application's priority, and returns what the cluster's maximum left of it. */
    int prioritise(ApplicationId application, int priority);

    /** Throws unless the rules of a live application's queue let a user give it a priority. */
    void requirePriority(ApplicationId application, int priority, User user);

    /** Sets when a live application is killed, in epoch milliseconds, and returns what its queue left of that. */
    long expireAt(ApplicationId application, long deadline);

    /** Passes a signal to a container's node with its next heartbeat. */
    void signal(ContainerSignal signal);
}
