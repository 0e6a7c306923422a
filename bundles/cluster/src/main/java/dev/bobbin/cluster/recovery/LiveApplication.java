package dev.bobbin.cluster.recovery;

import dev.bobbin.api.cluster.ApplicationId;
import dev.bobbin.api.resource.Resources;
import dev.bobbin.cluster.report.ApplicationReport;
import dev.bobbin.cluster.report.AttemptReport;
import dev.bobbin.cluster.report.EndedContainers;
import dev.bobbin.cluster.report.FinalStatus;
import dev.bobbin.kernel.protocol.AskRow;
import java.util.List;
import java.util.Optional;

/**
 * How far an application has come since its submission. Its containers are remembered by their nodes.
 *
 * @param queue the full path
 * @param masterRows the master's ask, normalised
 * @param attempts oldest first; the last is the current one
 * @param failures when those happened that count against its limit
 * @param resourceSeconds of the containers that have ended
 */
public record LiveApplication(
        ApplicationId id,
        String queue,
        int priority,
        List<AskRow> masterRows,
        ApplicationReport.State state,
        FinalStatus finalStatus,
        String diagnostics,
        long submittedAt,
        long launchedAt,
        long finishedAt,
        long expiresAt,
        List<AttemptReport> attempts,
        List<Long> failures,
        List<String> masterBlacklist,
        Resources resourceSeconds,
        ApplicationReport.Preempted preempted,
        Resources preemptedMillis,
        Optional<EndedContainers> endedContainers) {}
