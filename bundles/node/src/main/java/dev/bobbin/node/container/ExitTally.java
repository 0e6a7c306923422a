package dev.bobbin.node.container;

import dev.bobbin.api.cluster.ExitStatus;
import dev.bobbin.node.NodeManager;
import dev.bobbin.node.port.Exit;
import java.util.Set;

/** Counts a node's containers by their fate. Thread-safe. */
final class ExitTally {
    /** Someone has ordered these ends. */
    private static final Set<Integer> KILLED = Set.of(
            ExitStatus.ABORTED,
            ExitStatus.PREEMPTED,
            ExitStatus.VIRTUAL_MEMORY_EXCEEDED,
            ExitStatus.PHYSICAL_MEMORY_EXCEEDED,
            ExitStatus.STOPPED_BY_MASTER,
            ExitStatus.STOPPED_BY_RESOURCE_MANAGER,
            ExitStatus.STOPPED_AFTER_APPLICATION);

    private long launched;
    private long completed;
    private long failed;
    private long killed;

    synchronized void launched() {
        launched++;
    }

    synchronized void ended(Exit exit) {
        if (exit.status() == ExitStatus.SUCCESS) {
            completed++;
        } else if (KILLED.contains(exit.status())) {
            killed++;
        } else {
            failed++;
        }
    }

    synchronized NodeManager.ContainerCounts counts() {
        return new NodeManager.ContainerCounts(launched, completed, failed, killed);
    }
}
