package dev.bobbin.client.yarn;

import dev.bobbin.api.cluster.ApplicationId;
import dev.bobbin.api.resource.ResourceTypes;
import dev.bobbin.api.resource.Resources;
import java.io.IOException;
import java.util.List;
import java.util.Optional;

/** An application whose master is this process, as its client sees it. For one thread. */
public interface UnmanagedApplication extends AutoCloseable {
    ApplicationId id();

    /** The ResourceManager's resource types, each with the most that one container may have. */
    ResourceTypes resourceTypes();

    /** The capacity of each usable node. */
    List<Resources> nodeSizes() throws IOException;

    /** Reads the layout, checks and stages the files, and only then submits. Returns the layout's groups. */
    List<ContainerGroup> submit(ApplicationSpec spec) throws IOException;

    /**
     * Registers as the master of the submitted application.
     *
     * @return empty while the ResourceManager holds the application back
     * @throws IOException if it has been refused or killed, too
     */
    Optional<ApplicationMaster> tryToRegister() throws IOException;

    /** What the ResourceManager says of the application, such as why it waits. Often nothing. */
    String diagnostics() throws IOException;

    /** Does nothing to an application that has ended, or was never submitted. */
    void kill(String reason) throws IOException;

    /** Like {@link #kill}, but a registered master ends it as failed, since no user has asked for its end. */
    void fail(String reason) throws IOException;

    /** Deletes what was staged, and closes every connection, the master's included. */
    @Override
    void close();
}
