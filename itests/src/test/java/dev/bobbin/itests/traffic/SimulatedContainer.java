package dev.bobbin.itests.traffic;

import org.apache.hadoop.yarn.proto.YarnProtos.ApplicationAttemptIdProto;
import org.apache.hadoop.yarn.proto.YarnProtos.ApplicationIdProto;
import org.apache.hadoop.yarn.proto.YarnProtos.ContainerIdProto;
import org.apache.hadoop.yarn.proto.YarnProtos.ContainerStateProto;

/** What a master and a node know of a container. It is little, or this process's own collections would show as gaps in the grants. */
final class SimulatedContainer {
    final ApplicationAttemptIdProto attempt;
    final long id;
    final int priority;
    final Size size;

    /** By {@link System#nanoTime}. */
    final long end;

    volatile boolean hasEnded;

    SimulatedContainer(ApplicationAttemptIdProto attempt, long id, int priority, Size size, long end) {
        this.attempt = attempt;
        this.id = id;
        this.priority = priority;
        this.size = size;
        this.end = end;
    }

    ContainerIdProto fullId() {
        return ContainerIdProto.newBuilder().setAppAttemptId(attempt).setId(id).build();
    }

    boolean is(ContainerIdProto other) {
        return id == other.getId() && isOf(other.getAppAttemptId().getApplicationId());
    }

    boolean isOf(ApplicationIdProto application) {
        ApplicationIdProto own = attempt.getApplicationId();
        return own.getId() == application.getId() && own.getClusterTimestamp() == application.getClusterTimestamp();
    }

    ContainerStateProto state() {
        return hasEnded ? ContainerStateProto.C_COMPLETE : ContainerStateProto.C_RUNNING;
    }

    @Override
    public String toString() {
        return "container " + Long.toHexString(id) + " of application "
                + attempt.getApplicationId().getId();
    }
}
