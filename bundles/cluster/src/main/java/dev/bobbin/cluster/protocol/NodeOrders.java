package dev.bobbin.cluster.protocol;

import dev.bobbin.api.cluster.ApplicationId;
import dev.bobbin.api.cluster.ContainerId;
import java.time.Duration;
import java.util.List;

/**
 * What a node must do.
 *
 * @param kill containers to stop
 * @param forget completed containers that need not be reported again
 * @param finishedApplications those whose logs can be uploaded and whose files deleted
 * @param interval when to report again
 */
public record NodeOrders(
        List<ContainerId> kill,
        List<ContainerId> forget,
        List<ApplicationId> finishedApplications,
        List<ContainerSignal> signals,
        Duration interval) {}
