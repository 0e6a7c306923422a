package dev.bobbin.cluster.application;

import dev.bobbin.api.cluster.NodeId;
import dev.bobbin.cluster.protocol.ClusterSettings;
import dev.bobbin.cluster.report.LogStatus;
import java.util.Collection;
import java.util.EnumMap;
import java.util.HashMap;
import java.util.Map;
import java.util.Optional;
import java.util.OptionalLong;

/** What an application's nodes have said of its logs. It goes on listening after the application has ended. */
final class LogAggregationState {
    private final Map<NodeId, LogStatus> byNode = new HashMap<>();
    private final Map<LogStatus, Integer> counts = new EnumMap<>(LogStatus.class);
    private OptionalLong endedAt = OptionalLong.empty();

    void note(NodeId node, LogStatus status) {
        LogStatus before = byNode.get(node);
        if (before == LogStatus.RUNNING_WITH_FAILURE && status == LogStatus.RUNNING) {
            // As in Hadoop, a failure shows until the node's final report.
            return;
        }
        if (before != null) {
            counts.merge(before, -1, Integer::sum);
        }
        byNode.put(node, status);
        counts.merge(status, 1, Integer::sum);
    }

    /** The application has ended, and each of these nodes owes a final report. */
    void await(Collection<NodeId> nodes, long now) {
        endedAt = OptionalLong.of(now);
        nodes.stream().filter(node -> !byNode.containsKey(node)).forEach(node -> note(node, LogStatus.NOT_START));
    }

    /** The outcome, once the application has ended and every node has made its final report. */
    Optional<LogStatus> outcome() {
        int failed = count(LogStatus.FAILED);
        return endedAt.isPresent() && !byNode.isEmpty() && count(LogStatus.SUCCEEDED) + failed == byNode.size()
                ? Optional.of(failed > 0 ? LogStatus.FAILED : LogStatus.SUCCEEDED)
                : Optional.empty();
    }

    LogStatus status(ClusterSettings settings, long now) {
        if (!settings.aggregatesLogs()) {
            return LogStatus.DISABLED;
        }
        if (outcome().isPresent()) {
            return outcome().get();
        }
        if (endedAt.isPresent()
                && !byNode.isEmpty()
                && now - endedAt.getAsLong() > settings.logAggregationWait().toMillis()) {
            return count(LogStatus.FAILED) > 0 ? LogStatus.FAILED : LogStatus.TIME_OUT;
        }
        if (count(LogStatus.NOT_START) == byNode.size()) {
            return LogStatus.NOT_START;
        }
        return count(LogStatus.RUNNING_WITH_FAILURE) > 0 ? LogStatus.RUNNING_WITH_FAILURE : LogStatus.RUNNING;
    }

    private int count(LogStatus status) {
        return counts.getOrDefault(status, 0);
    }
}
