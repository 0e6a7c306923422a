package dev.bobbin.api.view;

import dev.bobbin.api.resource.Resources;
import org.osgi.annotation.versioning.ProviderType;

/** What a queue, a user or an application holds and wants in one partition. */
@ProviderType
public interface AccountView {
    /** What its containers are charged, whether or not they have started. */
    Resources used();

    /** The part of {@link #used} that runs ApplicationMasters. */
    Resources usedByMasters();

    /** The part of {@link #used} that is about to be preempted. */
    Resources warned();

    /** What is asked for and not yet granted. */
    Resources pending();

    /** The part of {@link #pending} for which room is being kept. */
    Resources reserved();

    /** The part of {@link #reserved} for which room is being made by preemption. */
    Resources claimed();

    /**
     * What it has {@link #used} over time, in resource-seconds, up to the last whole second. That outlasts swaps and restarts, and
     * a queue's or a user's outlasts their applications. An application that is moved keeps its own, and takes none from its queue.
     */
    Resources attainedService();

    /** Like {@link #attainedService}, with each second counting for half as much after each {@link PartitionView#halfLife}. */
    Resources decayedService();

    /** What it will hold once the warned containers have gone and the claimed ones have come. */
    default Resources expected() {
        return used().minus(warned()).plus(claimed());
    }
}
