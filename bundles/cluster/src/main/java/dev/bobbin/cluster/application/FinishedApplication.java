package dev.bobbin.cluster.application;

import dev.bobbin.api.cluster.NodeId;
import dev.bobbin.api.resource.Resources;
import dev.bobbin.api.view.PartitionView;
import dev.bobbin.cluster.protocol.Ownership;
import dev.bobbin.cluster.recovery.EndedApplication;
import dev.bobbin.cluster.recovery.EndedApplication.UsedNode;
import dev.bobbin.cluster.report.ApplicationReport;
import dev.bobbin.cluster.report.AttemptReport;
import dev.bobbin.cluster.report.EndedContainers;
import dev.bobbin.cluster.report.LogStatus;
import dev.bobbin.kernel.protocol.NodeSpec;
import java.util.List;
import java.util.Optional;

/** All that remains of an application. */
record FinishedApplication(
        ApplicationReport report,
        Ownership ownership,
        List<AttemptReport> attempts,
        List<NodeSpec> nodesUsed,
        LogAggregationState logs,
        EndedContainers endedContainers) {
    static FinishedApplication of(EndedApplication record) {
        ApplicationReport report = record.report();
        List<NodeId> nodes = record.nodesUsed().stream().map(UsedNode::id).toList();
        LogAggregationState logs = new LogAggregationState();
        if (report.logStatus() == LogStatus.SUCCEEDED || report.logStatus() == LogStatus.FAILED) {
            nodes.forEach(node -> logs.note(node, report.logStatus()));
        }
        logs.await(nodes, report.finishedAt());
        List<NodeSpec> used = record.nodesUsed().stream()
                .map(node -> new NodeSpec(node.id(), node.httpPort(), "", PartitionView.DEFAULT, Resources.NONE, ""))
                .toList();
        return new FinishedApplication(
                report,
                record.ownership(),
                record.attempts(),
                used,
                logs,
                record.endedContainers().orElse(EndedContainers.UNKNOWN));
    }

    EndedApplication toRecord() {
        List<UsedNode> used = nodesUsed.stream()
                .map(node -> new UsedNode(node.id(), node.httpPort()))
                .toList();
        return new EndedApplication(
                logs.outcome().map(report::withLogStatus).orElse(report),
                ownership,
                attempts,
                used,
                Optional.of(endedContainers));
    }
}
