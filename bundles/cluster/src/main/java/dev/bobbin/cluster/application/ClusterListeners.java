package dev.bobbin.cluster.application;

import dev.bobbin.cluster.protocol.ClusterListener;
import dev.bobbin.cluster.protocol.ContainerListener;
import dev.bobbin.kernel.protocol.Completion;
import dev.bobbin.kernel.protocol.Grant;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Consumer;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Tells every listener, and keeps their failures from interrupting a change to the ledger. */
public final class ClusterListeners {
    private static final Logger LOG = LoggerFactory.getLogger(ClusterListeners.class);

    private final List<ClusterListener> listeners = new ArrayList<>();
    private final List<ContainerListener> ofContainers = new ArrayList<>();

    public void add(ClusterListener listener) {
        listeners.add(listener);
        if (listener instanceof ContainerListener containers) {
            ofContainers.add(containers);
        }
    }

    public void tell(Consumer<ClusterListener> event) {
        tell(listeners, event);
    }

    void granted(Grant container) {
        if (!ofContainers.isEmpty()) {
            tell(ofContainers, listener -> listener.containerGranted(container));
        }
    }

    void ended(Grant container, int exitStatus, String diagnostics) {
        if (!ofContainers.isEmpty()) {
            Completion completion = new Completion(container.id(), exitStatus, diagnostics);
            tell(ofContainers, listener -> listener.containerEnded(container, completion));
        }
    }

    private static <T> void tell(List<T> hearers, Consumer<T> event) {
        for (T listener : hearers) {
            try {
                event.accept(listener);
            } catch (RuntimeException e) {
                LOG.error("A listener of the kernel has thrown", e);
            }
        }
    }
}
