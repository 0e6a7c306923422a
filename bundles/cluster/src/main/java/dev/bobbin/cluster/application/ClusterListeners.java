package dev.bobbin.cluster.application;

import dev.bobbin.cluster.protocol.ClusterListener;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Consumer;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Tells every listener, and keeps their failures from interrupting a change to the ledger. */
public final class ClusterListeners {
    private static final Logger LOG = LoggerFactory.getLogger(ClusterListeners.class);

    private final List<ClusterListener> listeners = new ArrayList<>();

    public void add(ClusterListener listener) {
        listeners.add(listener);
    }

    public void tell(Consumer<ClusterListener> event) {
        for (ClusterListener listener : listeners) {
            try {
                event.accept(listener);
            } catch (RuntimeException e) {
                LOG.error("A listener of the kernel has thrown", e);
            }
        }
    }
}
