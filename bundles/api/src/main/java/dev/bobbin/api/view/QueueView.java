package dev.bobbin.api.view;

import dev.bobbin.api.resource.Resources;
import java.util.Collection;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.osgi.annotation.versioning.ProviderType;

/** A queue, as far as it concerns one partition. Amounts include those of its descendants. */
@ProviderType
public interface QueueView extends AccountView {
    /** The full name, such as {@code root.ml}. */
    String path();

    /** The partition that this view's amounts are about. */
    PartitionView partition();

    /** Empty for the root. */
    Optional<? extends QueueView> parent();

    /** Empty for a leaf. */
    List<? extends QueueView> children();

    /** Rises whenever a child is added or removed, so a policy can keep what it has worked out from many children. */
    long childrenVersion();

    /** Like {@link #childrenVersion}, and also whenever a child begins or ceases to hold or want anything. */
    long busyVersion();

    /**
     * Whether it exists only until its applications end, because the queue plan in force does not know it. It keeps the
     * entitlement and the limits that it had, and may have the path of a queue of the plan.
     */
    boolean isDraining();

    /**
     * What the kernel lets no preemption take from a draining leaf: its guarantee or, if it was protected, all that it
     * holds. Nothing for any other queue.
     */
    Resources floor();

    /** Whether the queue plan lets its containers be preempted. The kernel holds a scheduler to that only in a draining queue. */
    boolean isPreemptable();

    /** What the queue rules in force give it of the partition as it is now. */
    Entitlement entitlement();

    /** Its applications and its descendants'. */
    Headcount headcount();

    /** Like {@link #headcount()}, of one user. */
    Headcount headcount(String user);

    /** The applications of a leaf that have asked for anything in this partition. */
    Collection<? extends ApplicationView> applications();

    /** The users of those applications. */
    Collection<? extends UserView> users();

    /** One of the {@link #users}. */
    Optional<? extends UserView> user(String name);

    /** Those of the users who hold anything. */
    Collection<? extends UserView> holders();

    /** The sums of their shares. Only those who have changed since the last call are measured. */
    HeldShares heldShares();

    /** How many of the users wait for anything. */
    int waitingUsers();

    /** The users who wait, under each kind of wait that an application of theirs is in. Nothing is copied for the call. */
    Map<WaitKind, ? extends Collection<? extends UserView>> waits();

    /**
     * The ask that is first in line here: that of the best-ranked application in the best-ranked queue, level by level.
     * Asks that the kernel has refused stay out of line until their obstacle changes. The cost does not depend on the
     * number of applications, and hardly on that of queues.
     */
    Optional<AskView> nextAsk();

    /**
     * An ask here that deserves a reservation: no node has room for it, while smaller containers go on being granted.
     * It would be next if it had room; or it is in the leaf that is next, and its application has no container yet.
     */
    Optional<AskView> overtakenAsk();
}
