package dev.bobbin.cluster.report;

import dev.bobbin.api.resource.GpuPool;
import dev.bobbin.api.resource.Resources;
import dev.bobbin.kernel.protocol.NodeSpec;
import java.util.List;

/**
 * A node.
 *
 * @param freeGpus its pools, each with the count that is free; none unless it is in service
 */
public record NodeReport(
        NodeSpec spec,
        State state,
        Resources used,
        int containers,
        String healthReport,
        long lastHeardAt,
        Utilisation utilisation,
        List<GpuPool> freeGpus) {
    /** Only a node that is running or decommissioning has containers. */
    public enum State {
        RUNNING,
        DECOMMISSIONING,
        UNHEALTHY,
        LOST,
        SHUTDOWN,
        DECOMMISSIONED;

        /** Whether it is still registered. */
        public boolean isLive() {
            return this == RUNNING || this == DECOMMISSIONING || this == UNHEALTHY;
        }
    }
}
