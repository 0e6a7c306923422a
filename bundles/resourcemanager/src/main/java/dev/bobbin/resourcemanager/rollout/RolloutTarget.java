package dev.bobbin.resourcemanager.rollout;

import dev.bobbin.api.cluster.NodeId;

/** A node that the ResourceManager knows, with the address of its web routes. */
public record RolloutTarget(NodeId id, String address, boolean isLive) {
    /** The name for every node, present or future. */
    public static final String ALL = "all";

    String name() {
        return id.toString();
    }

    /** Whether a name, which is {@link #ALL}, a host or a node's id, includes all that another stands for. */
    static boolean includes(String name, String other) {
        String host = other.replaceFirst(":\\d+$", "");
        return name.equals(ALL) || name.equalsIgnoreCase(other) || name.equalsIgnoreCase(host);
    }
}
