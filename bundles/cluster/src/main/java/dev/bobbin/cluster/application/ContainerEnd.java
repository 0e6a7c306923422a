package dev.bobbin.cluster.application;

import dev.bobbin.api.cluster.ApplicationId;
import dev.bobbin.api.cluster.ContainerId;
import dev.bobbin.api.cluster.ExitStatus;
import dev.bobbin.api.cluster.NodeId;
import dev.bobbin.api.resource.Resources;
import dev.bobbin.cluster.report.EndedContainer;
import dev.bobbin.kernel.protocol.Grant;
import java.util.Optional;

/** Why a container ends. Masters learn only the status, which is the same for one that was released and one that was lost. */
record ContainerEnd(
        EndedContainer.Outcome outcome, int exitStatus, String diagnostics, Optional<ApplicationId> claimant) {
    static final ContainerEnd RELEASED = stopped("Container released by application");
    static final ContainerEnd WITH_ATTEMPT = stopped("Its attempt has ended.");

    private static ContainerEnd stopped(String diagnostics) {
        return new ContainerEnd(EndedContainer.Outcome.STOPPED, ExitStatus.ABORTED, diagnostics, Optional.empty());
    }

    static ContainerEnd of(int exitStatus, String diagnostics) {
        return new ContainerEnd(EndedContainer.Outcome.of(exitStatus), exitStatus, diagnostics, Optional.empty());
    }

    EndedContainer describe(Grant grant, long now) {
        return describe(grant.id(), grant.node(), grant.size(), grant.isMaster(), grant.grantedAt(), now);
    }

    EndedContainer describe(ContainerId id, NodeId node, Resources size, boolean isMaster, long grantedAt, long now) {
        return new EndedContainer(
                id,
                node,
                size,
                isMaster,
                grantedAt,
                now,
                outcome,
                exitStatus,
                ContainerHistory.shortened(diagnostics),
                claimant);
    }
}
