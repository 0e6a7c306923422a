package dev.bobbin.cluster.report;

import dev.bobbin.api.cluster.ApplicationId;
import dev.bobbin.api.cluster.NodeId;
import dev.bobbin.api.resource.Resources;
import java.util.List;
import java.util.OptionalLong;

/**
 * The room that a partition holds for a waiting ask.
 *
 * @param room what the ask's containers add up to. Some of it is still in use
 * @param nodes the first {@link #MAX_LISTED} of the {@code nodeCount} on which it lies
 * @param until when the ask is expected to start; empty if that is unknown
 */
public record HeldRoom(ApplicationId holder, Resources room, int nodeCount, List<NodeId> nodes, OptionalLong until) {
    public static final int MAX_LISTED = 100;
}
