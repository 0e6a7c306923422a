package dev.bobbin.cluster.node;

import dev.bobbin.api.cluster.ApplicationId;
import dev.bobbin.api.cluster.ExitStatus;
import dev.bobbin.api.cluster.NodeId;
import dev.bobbin.cluster.application.LaunchListener;
import dev.bobbin.cluster.protocol.ClusterSettings;
import dev.bobbin.kernel.ledger.Application;
import dev.bobbin.kernel.ledger.Avoidance;
import dev.bobbin.kernel.ledger.Container;
import dev.bobbin.kernel.ledger.Ledger;
import dev.bobbin.kernel.protocol.Grant;
import dev.bobbin.kernel.time.Timers;
import java.time.Duration;
import java.util.function.Supplier;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Has nodes avoided that report good health and keep failing launches, until one works or none has failed for a while. */
public record FailingNodes(Ledger ledger, Timers timers, Supplier<ClusterSettings> settings, NodeRecords nodes)
        implements LaunchListener {
    private static final Logger LOG = LoggerFactory.getLogger(FailingNodes.class);
    private static final Duration RETENTION = Duration.ofMinutes(10);

    @Override
    public void worked(Grant container) {
        nodes.find(container.node()).ifPresent(node -> worked(node, container));
    }

    @Override
    public void failed(NodeId id, Application application) {
        nodes.find(id).ifPresent(node -> recordFailure(node, application));
    }

    @Override
    public void retract(NodeId id, ApplicationId application) {
        nodes.find(id).ifPresent(node -> {
            node.failures.remove(application);
            apply(node);
        });
    }

    /** A task's own exit code says nothing against its node. */
    void containerEnded(Container container, int exitStatus, NodeRecord node) {
        if (exitStatus == ExitStatus.SUCCESS) {
            worked(node, container.grant());
        } else if (!container.isMaster() && (exitStatus == ExitStatus.NONE || exitStatus == ExitStatus.DISKS_FAILED)) {
            recordFailure(node, container.owner());
        }
    }

    private void recordFailure(NodeRecord node, Application application) {
        if (settings.get().avoidsFailingNodes()) {
            long forgottenAt = timers.now() + RETENTION.toMillis();
            node.failures.add(application.id(), application.applicant().user().name(), timers.now(), forgottenAt);
            node.failuresExpiry.cancel();
            node.failuresExpiry = timers.at(forgottenAt, () -> clearFailures(node));
            apply(node);
        }
    }

    /** What was launched before the failures began proves nothing. */
    private void worked(NodeRecord node, Grant container) {
        if (node.failures.beganBy(container.grantedAt())) {
            clearFailures(node);
        }
    }

    private void clearFailures(NodeRecord node) {
        node.failuresExpiry.cancel();
        node.failures.clear();
        apply(node);
    }

    private void apply(NodeRecord node) {
        Avoidance avoidance = node.failures.avoidance();
        if (avoidance.equals(Avoidance.NONE)) {
            if (nodes.avoided.remove(node)) {
                LOG.info("Node {} is no longer avoided", node.spec.id());
            }
        } else if (nodes.avoided.add(node)) {
            LOG.warn("Node {}: {}", node.spec.id(), node.failures.describe());
        }
        if (node.usable != null) {
            ledger.avoid(node.usable, avoidance);
        }
    }
}
