package dev.bobbin.cluster.lifecycle;

import dev.bobbin.api.cluster.ExitStatus;
import dev.bobbin.api.cluster.NodeId;
import dev.bobbin.kernel.ledger.Avoidance;
import dev.bobbin.kernel.ledger.Container;
import dev.bobbin.kernel.ledger.Ledger;
import dev.bobbin.kernel.protocol.Grant;
import dev.bobbin.kernel.time.Timers;
import java.time.Duration;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Has nodes avoided that report good health and keep failing launches, until one works or none has failed for a while. */
final class FailingNodes {
    private static final Logger LOG = LoggerFactory.getLogger(FailingNodes.class);
    private static final Duration MEMORY = Duration.ofMinutes(10);

    private final Ledger ledger;
    private final Nodes nodes;
    private final RetryRules retryRules;
    private final Timers timers;

    FailingNodes(Ledger ledger, Nodes nodes, RetryRules retryRules, Timers timers) {
        this.ledger = ledger;
        this.nodes = nodes;
        this.retryRules = retryRules;
        this.timers = timers;
    }

    /** A master has failed before it could register. If it does so on two nodes, the fault is taken to be its own. */
    void masterFailed(ApplicationRecord application, NodeId node) {
        application.failedToLaunchOn.add(node);
        if (application.failedToLaunchOn.size() == 1) {
            nodes.find(node).ifPresent(record -> blame(record, application));
        } else {
            nodes.find(application.failedToLaunchOn.iterator().next()).ifPresent(first -> {
                first.failures.remove(application.id());
                apply(first);
            });
        }
    }

    void masterRegistered(Grant master) {
        nodes.find(master.node()).ifPresent(node -> worked(node, master));
    }

    /** A task's own exit code says nothing against its node. */
    void containerEnded(ApplicationRecord application, Container container, int exitStatus, NodeRecord node) {
        if (exitStatus == ExitStatus.SUCCESS) {
            worked(node, container.grant());
        } else if (!container.isMaster() && (exitStatus == ExitStatus.NONE || exitStatus == ExitStatus.DISKS_FAILED)) {
            blame(node, application);
        }
    }

    private void blame(NodeRecord node, ApplicationRecord application) {
        if (retryRules.avoidsNodes()) {
            long forgottenAt = timers.now() + MEMORY.toMillis();
            node.failures.add(application.id(), application.submission.user(), timers.now(), forgottenAt);
            node.pardon.cancel();
            node.pardon = timers.at(forgottenAt, () -> pardon(node));
            apply(node);
        }
    }

    /** What was launched before the failures began proves nothing. */
    private void worked(NodeRecord node, Grant container) {
        if (node.failures.beganBy(container.grantedAt())) {
            pardon(node);
        }
    }

    private void pardon(NodeRecord node) {
        node.pardon.cancel();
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
