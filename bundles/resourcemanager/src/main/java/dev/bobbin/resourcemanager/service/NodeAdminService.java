package dev.bobbin.resourcemanager.service;

import dev.bobbin.api.cluster.NodeId;
import dev.bobbin.api.settings.ConfigurationException;
import dev.bobbin.kernel.protocol.KernelException;
import java.util.List;
import java.util.Map;
import java.util.OptionalInt;

/**
 * Decommissions and resizes nodes. Each change is durable on return. A fault in a file is a {@link ConfigurationException}, and
 * changes nothing. Thread-safe.
 */
public interface NodeAdminService {
    /**
     * Reads the include and exclude files again, and decommissions the nodes that they no longer admit.
     *
     * @param isGraceful whether their work may finish first
     * @param timeoutSeconds for that, if not the configured one; negative for none
     */
    void refreshHosts(boolean isGraceful, OptionalInt timeoutSeconds);

    /** Reads {@code dynamic-resources.xml} again. A node that is not registered gets its size when it registers. */
    void refreshSizes();

    /** Both {@link #refreshHosts} and {@link #refreshSizes}, or neither. */
    void refresh(boolean isGraceful, OptionalInt timeoutSeconds);

    /** The nodes whose graceful decommissioning has begun. */
    List<NodeId> draining();

    /** Decommissions those at once. */
    void decommissionDraining();

    /** Resizes all of the nodes or, with a {@link KernelException} if one is not live, none. */
    void resize(Map<NodeId, NodeSize> sizes);
}
