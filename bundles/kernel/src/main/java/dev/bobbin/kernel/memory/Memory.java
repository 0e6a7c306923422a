package dev.bobbin.kernel.memory;

import dev.bobbin.kernel.protocol.Submission;
import java.util.List;

/**
 * What earlier kernels have recorded.
 *
 * @param epoch higher than that of any of them, so that no container id is used twice
 * @param submissions of the live applications, and of those that were submitted and have no record yet
 * @param queues the leaves that had applications
 */
public record Memory(
        long epoch,
        List<Submission> submissions,
        List<LiveApplication> live,
        List<EndedApplication> ended,
        List<KnownNode> nodes,
        List<QueueRecord> queues) {}
