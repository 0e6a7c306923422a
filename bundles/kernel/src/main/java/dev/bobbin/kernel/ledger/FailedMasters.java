package dev.bobbin.kernel.ledger;

import dev.bobbin.api.cluster.NodeId;
import java.util.Optional;
import java.util.Set;

/**
 * Where an application's masters have failed, and so where its next goes only as a last resort.
 *
 * @param latest the node of the last one
 * @param areFew whether the hosts are so small a part of the partition that room elsewhere is worth a long wait
 */
public record FailedMasters(Set<String> hosts, Optional<NodeId> latest, boolean areFew) {
    public static final FailedMasters NONE = new FailedMasters(Set.of(), Optional.empty(), true);

    public FailedMasters {
        hosts = Set.copyOf(hosts);
    }
}
