package dev.bobbin.client.yarn;

import dev.bobbin.api.cluster.ContainerId;
import dev.bobbin.api.cluster.ExitStatus;
import dev.bobbin.api.cluster.NodeId;
import java.io.IOException;
import java.util.List;
import java.util.Map;

/** A registered ApplicationMaster. For one thread. */
public interface ApplicationMaster {
    /** A container that the master may start. Its node serves logs at {@code httpAddress}. Groups count from 0. */
    record Grant(ContainerId id, NodeId node, String httpAddress, int group) {}

    /** How a container ended: with its process's exit code, or with one of {@link ExitStatus}. */
    record Completion(ContainerId id, int status, String diagnostics) {}

    /** What has happened since the last heartbeat. */
    record Allocation(List<Grant> granted, List<Completion> ended) {}

    /** What to run in a container. The command and the values are shell, as YARN defines it. */
    record Launch(Grant grant, String command, Map<String, String> environment) {}

    /**
     * Keeps the application alive. It rides out a short absence of the ResourceManager.
     *
     * @param wanted how many more containers each group needs, in all; a few more than that may be granted
     * @param progress from 0 to 1
     * @throws IOException if the ask is refused or rejected, the application has ended, or the ResourceManager stays away
     */
    Allocation heartbeat(List<Integer> wanted, List<ContainerId> released, float progress)
            throws IOException, InterruptedException;

    /** Starts containers, and returns the cause for each one that did not start. */
    Map<ContainerId, String> start(List<Launch> launches) throws InterruptedException;

    /** Ends the application. The nodes may delete its logs from then on. */
    void unregister(boolean succeeded, String diagnostics) throws IOException, InterruptedException;
}
