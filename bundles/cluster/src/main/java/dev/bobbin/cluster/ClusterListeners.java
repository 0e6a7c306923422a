package dev.bobbin.cluster;

import dev.bobbin.api.cluster.ApplicationId;
import dev.bobbin.api.cluster.AttemptId;
import dev.bobbin.api.cluster.NodeId;
import dev.bobbin.cluster.protocol.ClusterListener;
import dev.bobbin.cluster.protocol.Submission;
import dev.bobbin.kernel.KernelSettings;
import dev.bobbin.kernel.policy.PolicyReport;
import dev.bobbin.kernel.protocol.Grant;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.function.Consumer;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Tells every listener, and keeps their failures from interrupting a change to the ledger. */
final class ClusterListeners implements ClusterListener {
    private static final Logger LOG = LoggerFactory.getLogger(ClusterListeners.class);

    private final List<ClusterListener> listeners = new ArrayList<>();

    void add(ClusterListener listener) {
        listeners.add(listener);
    }

    @Override
    public void attemptStarted(AttemptId attempt, Submission submission) {
        tell(listener -> listener.attemptStarted(attempt, submission));
    }

    @Override
    public void masterGranted(Grant master, Submission submission) {
        tell(listener -> listener.masterGranted(master, submission));
    }

    @Override
    public void attemptEnded(AttemptId attempt, Optional<Grant> master) {
        tell(listener -> listener.attemptEnded(attempt, master));
    }

    @Override
    public void applicationEnded(ApplicationId application) {
        tell(listener -> listener.applicationEnded(application));
    }

    @Override
    public void allocationChanged(ApplicationId application) {
        tell(listener -> listener.allocationChanged(application));
    }

    @Override
    public void refreshed(KernelSettings settings) {
        tell(listener -> listener.refreshed(settings));
    }

    @Override
    public void nodeRemoved(NodeId node) {
        tell(listener -> listener.nodeRemoved(node));
    }

    @Override
    public void policyFailed(PolicyReport.Failure failure) {
        LOG.error(
                "The {} {} {}",
                failure.isQueuePlan() ? "queue plan of" : failure.kind().label(),
                failure.name(),
                failure.cause());
        tell(listener -> listener.policyFailed(failure));
    }

    private void tell(Consumer<ClusterListener> event) {
        for (ClusterListener listener : listeners) {
            try {
                event.accept(listener);
            } catch (RuntimeException e) {
                LOG.error("A listener of the kernel has thrown", e);
            }
        }
    }
}
