package dev.bobbin.cluster.protocol;

import dev.bobbin.kernel.protocol.Completion;
import dev.bobbin.kernel.protocol.Grant;

/** A listener that also hears of every container, which is on the path of each grant. */
public interface ContainerListener extends ClusterListener {
    void containerGranted(Grant container);

    void containerEnded(Grant container, Completion completion);
}
