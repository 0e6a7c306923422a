package dev.bobbin.cluster.lifecycle;

import dev.bobbin.api.cluster.ApplicationId;
import dev.bobbin.api.cluster.NodeId;
import dev.bobbin.api.resource.Resources;
import dev.bobbin.cluster.recovery.EndedApplication;
import dev.bobbin.cluster.recovery.KnownNode;
import dev.bobbin.cluster.recovery.LiveApplication;
import dev.bobbin.cluster.recovery.Recorder;
import dev.bobbin.kernel.ledger.Application;
import dev.bobbin.kernel.ledger.Container;
import dev.bobbin.kernel.time.Timers;
import java.util.List;

/** Puts applications and nodes into the form in which they are remembered, and hands that to the recorder. */
public final class Chronicle {
    private final Timers timers;
    private Recorder recorder = Recorder.NONE;

    public Chronicle(Timers timers) {
        this.timers = timers;
    }

    void recordTo(Recorder next) {
        recorder = next;
    }

    void note(ApplicationRecord application) {
        if (recorder != Recorder.NONE) {
            Application books = application.books;
            recorder.live(new LiveApplication(
                    application.id(),
                    books.queue().path(),
                    books.priority(),
                    application.masterRows,
                    application.state,
                    application.finalStatus,
                    application.diagnostics,
                    application.submittedAt,
                    application.launchedAt,
                    application.finishedAt,
                    application.expiresAt,
                    application.attemptReports(),
                    List.copyOf(application.failures),
                    List.copyOf(application.masterBlacklist),
                    secondsOfEnded(books),
                    application.preempted,
                    application.preemptedMillis));
        }
    }

    /** A container that is adopted later counts from its grant again. */
    private Resources secondsOfEnded(Application books) {
        long now = timers.now();
        Resources liveMillis = Resources.NONE;
        for (Container container : books.containers()) {
            liveMillis = liveMillis.plusTimes(
                    container.shape(), now - container.grant().grantedAt());
        }
        return books.resourceSeconds(now).minusOrZero(liveMillis.scale(1e-3));
    }

    void note(Applications.Finished application) {
        recorder.ended(new EndedApplication(
                application
                        .logs()
                        .verdict()
                        .map(application.report()::withLogStatus)
                        .orElse(application.report()),
                application.ownership(),
                application.attempts(),
                application.nodesUsed().stream()
                        .map(node -> new EndedApplication.UsedNode(node.id(), node.httpPort()))
                        .toList()));
    }

    void note(KnownNode node) {
        recorder.node(node);
    }

    void forget(ApplicationId application) {
        recorder.forget(application);
    }

    void forget(NodeId node) {
        recorder.forget(node);
    }
}
