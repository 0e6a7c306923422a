package dev.bobbin.kernel.rehearsal;

import dev.bobbin.api.cluster.ApplicationId;
import dev.bobbin.api.queue.Applicant;
import dev.bobbin.api.queue.QueuePlan;
import dev.bobbin.api.ranker.Demand;
import dev.bobbin.api.resource.Resources;
import dev.bobbin.kernel.KernelSettings;
import dev.bobbin.kernel.ledger.Application;
import dev.bobbin.kernel.ledger.Enforcement;
import dev.bobbin.kernel.policy.QueueRecord;
import dev.bobbin.kernel.policy.Rehearsal;
import dev.bobbin.kernel.policy.Snapshot;
import dev.bobbin.kernel.protocol.AskRow;
import dev.bobbin.kernel.protocol.Grant;
import dev.bobbin.kernel.protocol.NodeSpec;
import java.util.List;

/**
 * What a {@link LedgerCopier} has copied.
 *
 * @param calculator the name of the one in force
 */
record LedgerSnapshot(
        long takenAt,
        KernelSettings settings,
        QueuePlan plan,
        String calculator,
        Enforcement enforcement,
        List<PartitionCopy> partitions,
        List<NodeCopy> nodes,
        List<ApplicationCopy> applications)
        implements Snapshot {
    record PartitionCopy(String name, boolean isExclusive, Demand demand) {}

    record NodeCopy(NodeSpec spec, boolean isLate, boolean isDraining, List<ContainerCopy> containers) {}

    record ContainerCopy(Grant grant, Resources shape) {}

    /** An application that wants its master wants nothing else. */
    record ApplicationCopy(
            ApplicationId id,
            Applicant applicant,
            int priority,
            QueueRecord queue,
            boolean isDraining,
            List<String> blacklist,
            Application.Progress progress,
            List<AskRow> asks,
            boolean wantsMaster) {}

    @Override
    public Rehearsal rehearse() {
        return new RehearsalKernel(this);
    }

    /** Lists nothing, since there may be a hundred thousand containers. */
    @Override
    public String toString() {
        return "snapshot of " + nodes.size() + " nodes and " + applications.size() + " applications";
    }
}
