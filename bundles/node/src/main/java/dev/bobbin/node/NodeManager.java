package dev.bobbin.node;

import dev.bobbin.api.cluster.ApplicationId;
import dev.bobbin.api.cluster.ContainerId;
import dev.bobbin.api.cluster.NodeId;
import dev.bobbin.api.queue.User;
import dev.bobbin.api.resource.Resources;
import dev.bobbin.host.AvailablePlugin;
import dev.bobbin.node.port.Exit;
import dev.bobbin.node.port.StatusReport;
import java.nio.file.Path;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.SortedMap;
import java.util.concurrent.CompletableFuture;

/** A running NodeManager. Thread-safe. */
public interface NodeManager extends AutoCloseable {
    /** What a node offers, and whether it was fit for containers when it last checked. */
    record Status(Resources capacity, boolean isHealthy, String healthReport, Instant checked) {}

    /**
     * A container that runs, or whose end the ResourceManager has yet to acknowledge.
     *
     * @param exit empty while it runs
     */
    record ContainerSummary(ContainerId id, String user, Resources size, Optional<Exit> exit) {}

    /** Of the containers that this process has started or adopted: how many, and how those ended that have. */
    record ContainerCounts(long launched, long completed, long failed, long killed) {}

    /** How many directories of one kind are bad, and how full the others' disks are, from 0 to 1. */
    record DiskUse(int bad, double fullness) {}

    /** What a node has done and measured. */
    record Activity(
            ContainerCounts containers, StatusReport.Utilisation utilisation, DiskUse localDisks, DiskUse logDisks) {}

    NodeId id();

    Activity activity();

    Status status();

    DeviceStatus devices();

    /** Brings forward the next look at the configuration, the installed plugins and their devices. */
    CompletableFuture<Void> checkDevices();

    /** Lets an upgrade take over at the next check, even if it finds fewer devices than the version before. */
    void allowFewerDevices(AvailablePlugin version);

    /** Completes when the ResourceManager has first accepted the node. */
    CompletableFuture<Void> registered();

    /** Completes with the cause, for the operator, if the node cannot go on. Its host must then close it. */
    CompletableFuture<String> failed();

    /** Whether it has {@link #failed} on the ResourceManager's order, so that starting it again would be in vain. */
    boolean isRejected();

    List<ContainerSummary> containers();

    /** The user of each application that has had a container here, and has not ended. */
    Map<ApplicationId, String> applications();

    /** Whether a user owns an application that has logs here, or is on its list of viewers. */
    boolean mayView(User user, ApplicationId application);

    /** The containers of an application, running or not, that still have logs on this node. */
    List<ContainerId> containersWithLogs(ApplicationId application);

    /** A container's log files by name; none if they are not on this node. */
    SortedMap<String, Path> logs(ContainerId container);

    /**
     * Leaves its containers and applications to the next NodeManager, and unregisters only if it has no container. A node that
     * has no recovery, is not supervised or was rejected ends them all.
     */
    @Override
    void close();
}
