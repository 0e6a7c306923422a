package dev.bobbin.cluster.protocol;

import dev.bobbin.api.cluster.ContainerId;
import dev.bobbin.kernel.protocol.AskRow;
import java.util.List;
import java.util.Optional;

/**
 * What a master says in a heartbeat.
 *
 * @param progress from 0 to 1; other values are clamped
 * @param blacklisted hosts and racks to avoid from now on
 * @param unblacklisted hosts and racks to use again
 * @param trackingUrl a new tracking URL
 */
public record MasterUpdate(
        float progress,
        List<AskRow> asks,
        List<ContainerId> releases,
        List<String> blacklisted,
        List<String> unblacklisted,
        Optional<String> trackingUrl) {
    public static MasterUpdate of(List<AskRow> asks, List<ContainerId> releases) {
        return new MasterUpdate(0, asks, releases, List.of(), List.of(), Optional.empty());
    }
}
