package dev.bobbin.cluster.application;

import dev.bobbin.api.cluster.ApplicationId;
import dev.bobbin.api.cluster.NodeId;
import dev.bobbin.kernel.ledger.Application;
import dev.bobbin.kernel.protocol.Grant;

/** Hears how the launches of masters end, which tells something of their nodes. */
public interface LaunchListener {
    void worked(Grant container);

    void failed(NodeId node, Application application);

    /** Takes back a failure that has turned out to be the application's own fault. */
    void retract(NodeId node, ApplicationId application);
}
