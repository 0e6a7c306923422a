package dev.bobbin.cluster.recovery;

import dev.bobbin.api.cluster.NodeId;
import dev.bobbin.cluster.protocol.Ownership;
import dev.bobbin.cluster.report.ApplicationReport;
import dev.bobbin.cluster.report.AttemptReport;
import dev.bobbin.cluster.report.EndedContainers;
import java.util.List;
import java.util.Optional;

/** All that remains of an application. */
public record EndedApplication(
        ApplicationReport report,
        Ownership ownership,
        List<AttemptReport> attempts,
        List<UsedNode> nodesUsed,
        Optional<EndedContainers> endedContainers) {
    /** A node that may still have its logs. */
    public record UsedNode(NodeId id, int httpPort) {}
}
