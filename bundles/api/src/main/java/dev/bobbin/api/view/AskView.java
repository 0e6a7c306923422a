package dev.bobbin.api.view;

import dev.bobbin.api.resource.GpuNeeds;
import dev.bobbin.api.resource.Resources;
import java.util.Optional;
import java.util.Set;
import org.osgi.annotation.versioning.ProviderType;

/** A request for some number of like containers. */
@ProviderType
public interface AskView {
    /** Who asks. */
    ApplicationView application();

    /** The size of each, normalised. */
    Resources shape();

    /** What each requires of its GPUs. {@link #fitsOn} goes by that. */
    GpuNeeds gpuNeeds();

    /** How many are still wanted. */
    int count();

    /**
     * Since when it has wanted containers without a break, in the time of {@link PartitionView#now}. After a restart, that is when
     * its master asked again.
     */
    long askedAt();

    /** The gang that it is part of, if any. */
    Optional<GangView> gang();

    /** For how many of them room is being kept. */
    int reservations();

    /** For how many of those room is being made by preemption. */
    int claims();

    /** Smaller is more urgent; this orders asks within their application only. */
    int priority();

    /** Whether this is for the ApplicationMaster itself. */
    boolean isMaster();

    /** The allocation tags that its containers will carry. */
    Set<String> tags();

    /** The number of hosts and racks that it prefers. */
    int preferredLocations();

    /**
     * Whether one container could go on a node now: the node has room beside its reservations, and nothing rules it out.
     * Limits are not considered. A policy that names nodes must ask this first.
     */
    boolean fitsOn(NodeView node);

    /** Why it is out of line, if it is. A policy must not propose to place such an ask. */
    Optional<Refusal> obstacle();
}
