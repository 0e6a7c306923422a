package dev.bobbin.cluster.report;

import dev.bobbin.api.cluster.ApplicationId;
import dev.bobbin.api.cluster.ContainerId;
import dev.bobbin.api.cluster.ExitStatus;
import dev.bobbin.api.cluster.NodeId;
import dev.bobbin.api.resource.Resources;
import java.util.Optional;

/**
 * A container that has ended. If it did so while no ResourceManager was there, it has no size and no time of its grant.
 *
 * @param exitStatus the process's exit code, or one of {@link ExitStatus}
 * @param cause what its node or the ResourceManager said of its end
 * @param preemptedFor the application that needed its room
 */
public record EndedContainer(
        ContainerId id,
        NodeId node,
        Resources size,
        boolean isMaster,
        long grantedAt,
        long endedAt,
        Outcome outcome,
        int exitStatus,
        String cause,
        Optional<ApplicationId> preemptedFor) {
    /** Who or what has ended a container. */
    public enum Outcome {
        SUCCEEDED,
        /** Its process failed or did not start, or its node killed it for passing a limit. */
        FAILED,
        PREEMPTED,
        /** The cluster took it away: with its node or its disks, or because it was never started. */
        LOST,
        /** Its application gave it up, or ended. */
        STOPPED;

        /** What a status means, unless the application itself has given the container up. */
        public static Outcome of(int exitStatus) {
            return switch (exitStatus) {
                case ExitStatus.SUCCESS -> SUCCEEDED;
                case ExitStatus.PREEMPTED -> PREEMPTED;
                case ExitStatus.STOPPED_BY_MASTER -> STOPPED;
                case ExitStatus.ABORTED,
                        ExitStatus.DISKS_FAILED,
                        ExitStatus.STOPPED_BY_RESOURCE_MANAGER,
                        ExitStatus.STOPPED_AFTER_APPLICATION -> LOST;
                default -> FAILED;
            };
        }
    }
}
