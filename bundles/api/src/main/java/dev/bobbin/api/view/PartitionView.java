package dev.bobbin.api.view;

import dev.bobbin.api.resource.Resources;
import java.time.Duration;
import java.util.Collection;
import java.util.List;
import java.util.Optional;
import org.osgi.annotation.versioning.ProviderType;

/** A set of nodes that is shared out on its own. Each node is in exactly one partition. */
@ProviderType
public interface PartitionView {
    /** The name of the partition of nodes without a label. */
    String DEFAULT = "";

    /** The label of its nodes, or {@link #DEFAULT}. */
    String name();

    /** What its usable nodes offer. */
    Resources total();

    /** The top of the queue tree, whose amounts are those of the whole partition. */
    QueueView root();

    /** The queues that hold applications, in tree order. */
    List<? extends QueueView> leaves();

    /** Its usable nodes. To stay fast on a large cluster, leave the choice among them to the kernel. */
    Collection<? extends NodeView> nodes();

    /** The room that is held at the scheduler's proposal, if any. */
    Optional<HoldView> hold();

    /** How much of {@code whole} the calculator in force takes {@code part} to be. */
    double share(Resources part, Resources whole);

    /** The name of the calculator in force. */
    String calculator();

    /** The time in which {@link AccountView#decayedService} halves. It is the site's choice, for all schedulers. */
    Duration halfLife();

    /** The kernel's time, in epoch milliseconds. A policy reads no other clock, so that it also runs in virtual time. */
    long now();
}
