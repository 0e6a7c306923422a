package dev.bobbin.cluster.application;

import dev.bobbin.cluster.report.NodeReport;
import dev.bobbin.kernel.ledger.Container;
import dev.bobbin.kernel.protocol.Completion;
import dev.bobbin.kernel.protocol.Grant;
import dev.bobbin.kernel.protocol.Rejection;
import java.util.ArrayList;
import java.util.List;

/** What an application's master has not yet heard. */
final class PendingUpdates {
    /** May hold containers that have ended since. */
    private final List<Container> granted = new ArrayList<>();

    private final List<Container> inherited = new ArrayList<>(0);
    private final List<Rejection> rejected = new ArrayList<>();
    private final List<PendingCompletion> unsent = new ArrayList<>();
    /** Handed over in the last answer, which may have been lost. */
    private List<PendingCompletion> unconfirmed = List.of();

    /** The last of the {@link NodeChanges} that it has heard of; all that are to come, until a master registers. */
    private long heardOfNodes = Long.MAX_VALUE;

    void add(Container container) {
        granted.add(container);
    }

    void add(PendingCompletion pending) {
        unsent.add(pending);
    }

    /** A master has registered. */
    void follow(NodeChanges nodes) {
        heardOfNodes = Math.min(heardOfNodes, nodes.last());
    }

    void add(Rejection rejection) {
        rejected.add(rejection);
    }

    List<Rejection> takeRejected() {
        return take(rejected);
    }

    /** Adds a running container of an earlier attempt. */
    void inherit(Container container) {
        inherited.add(container);
    }

    List<Container> takeGranted() {
        return takeLive(granted);
    }

    List<Grant> takeInherited() {
        return inherited.isEmpty()
                ? List.of()
                : takeLive(inherited).stream().map(Container::grant).toList();
    }

    private static List<Container> takeLive(List<Container> containers) {
        containers.removeIf(container -> container.stage() == Container.Stage.ENDED);
        return take(containers);
    }

    private static <T> List<T> take(List<T> pending) {
        List<T> taken = pending.isEmpty() ? List.of() : new ArrayList<>(pending);
        pending.clear();
        return taken;
    }

    List<NodeReport> takeChangedNodes(NodeChanges nodes) {
        List<NodeReport> taken = nodes.after(heardOfNodes);
        heardOfNodes = nodes.last();
        return taken;
    }

    /** A master that calls again has received the last answer. */
    List<Completion> takeCompleted() {
        unconfirmed.forEach(PendingCompletion::acknowledge);
        unconfirmed = take(unsent);
        return unconfirmed.isEmpty()
                ? List.of()
                : unconfirmed.stream().map(PendingCompletion::completion).toList();
    }

    /** The next master inherits the containers, and so must hear what the last one may have missed. */
    void resend() {
        unsent.addAll(0, unconfirmed);
        unconfirmed = List.of();
        rejected.clear();
        inherited.clear();
    }

    /** Nobody is left to tell. */
    void discard() {
        resend();
        unsent.forEach(PendingCompletion::acknowledge);
        unsent.clear();
        heardOfNodes = Long.MAX_VALUE;
    }
}
