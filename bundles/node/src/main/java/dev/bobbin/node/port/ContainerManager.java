package dev.bobbin.node.port;

import dev.bobbin.api.cluster.ContainerId;
import java.util.Map;

/** What masters and the ResourceManager can do to containers. Thread-safe; no call waits for a container. */
public interface ContainerManager {
    /**
     * Accepts a container, which then localises and runs in the background.
     *
     * @return the metadata of every auxiliary service
     */
    Map<String, Bytes> start(Launch launch) throws RefusedException;

    /** Returns once the next NodeManager would finish the stop, or the store has failed. Does nothing to a container that has finished lately. */
    void stop(ContainerId container, Exit reason) throws RefusedException;

    ContainerStatus status(ContainerId container) throws RefusedException;

    /** Does nothing to a container that has no process. */
    void signal(ContainerId container, Signal signal) throws RefusedException;
}
