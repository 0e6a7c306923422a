package dev.bobbin.cluster.recovery;

import dev.bobbin.api.cluster.ApplicationId;
import dev.bobbin.api.cluster.NodeId;
import dev.bobbin.kernel.policy.PolicyRecord;
import dev.bobbin.kernel.policy.QueueRecord;

/** Hears of each change to what the kernel must remember. It is called on the kernel's thread, so it must hand work off. */
public interface Recorder {
    Recorder NONE = new Recorder() {};

    /** Replaces what was said of the application before. Its submission is the caller's to keep. */
    default void live(LiveApplication application) {}

    /** Replaces all that was said of the application before, its submission too. */
    default void ended(EndedApplication application) {}

    default void forget(ApplicationId application) {}

    default void node(KnownNode node) {}

    default void forget(NodeId node) {}

    /** Replaces what was said of the leaf with that path. */
    default void queue(QueueRecord leaf) {}

    default void forgetQueue(String path) {}

    /** Replaces what was said of the policy. An empty state need not be kept. */
    default void policy(PolicyRecord policy) {}

    /** Replaces what was said of the shard. An empty one need not be kept. */
    default void service(ServiceShard shard) {}
}
