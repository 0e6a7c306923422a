package dev.bobbin.cluster.recovery;

import dev.bobbin.cluster.protocol.Submission;
import dev.bobbin.kernel.policy.QueueRecord;
import java.util.List;

/**
 * What earlier kernels have recorded.
 *
 * @param epoch higher than that of any of them, so that no container id is used twice
 * @param submissions of the live applications, and of those that were submitted and have no record yet
 * @param queues the leaves that had applications
 */
public record RecoveredState(
        long epoch,
        List<Submission> submissions,
        List<LiveApplication> live,
        List<EndedApplication> ended,
        List<KnownNode> nodes,
        List<QueueRecord> queues,
        List<ServiceShard> service) {}
