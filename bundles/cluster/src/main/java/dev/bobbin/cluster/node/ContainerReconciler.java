package dev.bobbin.cluster.node;

import dev.bobbin.api.cluster.ContainerId;
import dev.bobbin.api.cluster.ExitStatus;
import dev.bobbin.cluster.application.ApplicationLifecycle;
import dev.bobbin.cluster.application.ApplicationRecords;
import dev.bobbin.cluster.application.PendingCompletion;
import dev.bobbin.cluster.protocol.NodeStatus;
import dev.bobbin.kernel.ledger.Container;
import dev.bobbin.kernel.ledger.Node;
import dev.bobbin.kernel.protocol.Completion;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** Makes the ledger agree with what a node reports of its containers. */
record ContainerReconciler(ApplicationRecords applications, ApplicationLifecycle lifecycle, FailingNodes failingNodes) {
    void apply(NodeRecord node, NodeStatus status) {
        status.completed().forEach(completion -> complete(node, completion));
        reconcile(node, status.running());
    }

    private void complete(NodeRecord node, Completion completion) {
        Container container = fetched(node, completion.id());
        if (container == null) {
            node.forget(completion.id());
        } else {
            PendingCompletion pending = new PendingCompletion(completion);
            node.released(container);
            node.awaitAcknowledgement(pending);
            failingNodes.containerEnded(container, completion.exitStatus(), node);
            lifecycle.completed(container, pending);
        }
    }

    /** Works back from the newest of a node's containers, until the ledger agrees with the report. */
    private void reconcile(NodeRecord node, List<ContainerId> running) {
        ContainerSetDigest reported = ContainerSetDigest.of(running);
        for (int index = running.size() - 1; index >= 0 && !node.running.matches(reported); index--) {
            ContainerId id = running.get(index);
            Container container = fetched(node, id);
            if (container == null) {
                reported.remove(id);
                killOrphan(node, id);
            } else if (container.stage() == Container.Stage.FETCHED) {
                container.reach(Container.Stage.RUNNING);
                node.running.add(container.id());
            }
        }
        if (node.usable != null && !node.running.matches(reported)) {
            endMissing(node.usable, new HashSet<>(running));
        }
    }

    private void killOrphan(NodeRecord node, ContainerId orphan) {
        node.toKill.add(orphan);
        if (!applications.isLive(orphan.application())) {
            node.finishedApplications.add(orphan.application());
        }
    }

    private void endMissing(Node node, Set<ContainerId> reported) {
        for (Container container : List.copyOf(node.containers())) {
            if (container.stage() == Container.Stage.RUNNING && !reported.contains(container.id())) {
                String cause = "Container is no longer reported by its node " + node.id() + ".";
                lifecycle.revoke(container, ExitStatus.ABORTED, cause);
            }
        }
    }

    /** The container, if the ledger has it on this node and its token is out. */
    private static @Nullable Container fetched(NodeRecord node, ContainerId id) {
        Container container = node.usable == null ? null : node.usable.container(id);
        return container == null || container.stage() == Container.Stage.GRANTED ? null : container;
    }
}
