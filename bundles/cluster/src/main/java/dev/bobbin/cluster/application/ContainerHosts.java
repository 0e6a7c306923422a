package dev.bobbin.cluster.application;

import dev.bobbin.api.cluster.ApplicationId;
import dev.bobbin.api.cluster.NodeId;
import dev.bobbin.cluster.protocol.ContainerSignal;
import dev.bobbin.kernel.ledger.Container;

/** What applications need of the nodes. An order reaches its node with the next heartbeat. */
public interface ContainerHosts {
    /** Has a container whose token is out stopped. Call it before the ledger releases the container. */
    void stop(Container container);

    void signal(Container container, ContainerSignal signal);

    /** Has a node upload the logs of an application that has ended, and delete its files. */
    void cleanUp(NodeId node, ApplicationId application);

    /** Whether any node that was known before a restart has yet to register. */
    boolean awaitsAny();
}
