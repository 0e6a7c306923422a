package dev.bobbin.cluster.lifecycle;

import dev.bobbin.api.cluster.ApplicationId;
import dev.bobbin.api.cluster.AttemptId;
import dev.bobbin.api.cluster.NodeId;
import dev.bobbin.cluster.protocol.ClusterListener;
import dev.bobbin.cluster.protocol.NodeStatus;
import dev.bobbin.cluster.protocol.Ownership;
import dev.bobbin.cluster.report.ApplicationReport;
import dev.bobbin.cluster.report.AttemptReport;
import dev.bobbin.kernel.ledger.Container;
import dev.bobbin.kernel.protocol.KernelException;
import dev.bobbin.kernel.protocol.KernelException.Fault;
import dev.bobbin.kernel.protocol.NodeSpec;
import java.util.Collection;
import java.util.Collections;
import java.util.EnumMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;

/** The live applications, and a bounded memory of finished ones. */
public final class Applications {
    /** All that remains of an application. */
    record Finished(
            ApplicationReport report,
            Ownership ownership,
            List<AttemptReport> attempts,
            List<NodeSpec> nodesUsed,
            LogAggregation logs) {}

    /** The containers granted to any of them. */
    final Rate grants = new Rate();

    final Scoreboard scoreboard = new Scoreboard();

    private final Map<ApplicationId, ApplicationRecord> live = new LinkedHashMap<>();
    private final Map<ApplicationId, Finished> finished = new LinkedHashMap<>();
    private final Map<ApplicationReport.State, Integer> everFinished = new EnumMap<>(ApplicationReport.State.class);
    private final int finishedLimit;
    private final Chronicle chronicle;
    private final ClusterListener listener;

    public Applications(int finishedLimit, Chronicle chronicle, ClusterListener listener) {
        this.listener = listener;
        this.chronicle = chronicle;
        this.finishedLimit = finishedLimit;
    }

    void add(ApplicationRecord application) {
        live.put(application.id(), application);
    }

    /** Has a change to a live application remembered. */
    void changed(ApplicationRecord application) {
        chronicle.note(application);
    }

    void retire(Finished remains) {
        chronicle.note(remains);
        shelve(remains);
        listener.applicationEnded(remains.report.id());
    }

    /** Like {@link #retire}, for one that is remembered as ended already. */
    void shelve(Finished remains) {
        ApplicationId id = remains.report.id();
        live.remove(id);
        finished.put(id, remains);
        everFinished.merge(remains.report.state(), 1, Integer::sum);
        if (finished.size() > finishedLimit) {
            ApplicationId oldest = finished.keySet().iterator().next();
            finished.remove(oldest);
            chronicle.forget(oldest);
        }
    }

    boolean knows(ApplicationId id) {
        return live.containsKey(id) || finished.containsKey(id);
    }

    Collection<ApplicationRecord> live() {
        return live.values();
    }

    Optional<ApplicationRecord> live(ApplicationId id) {
        return Optional.ofNullable(live.get(id));
    }

    /** The application, unless it has ended. One that is unknown is refused. */
    Optional<ApplicationRecord> unlessEnded(ApplicationId id) {
        if (!knows(id)) {
            throw new KernelException(
                    Fault.UNKNOWN_APPLICATION, "Application with id '" + id + "' doesn't exist in RM.");
        }
        return live(id).filter(application -> !application.state.isFinal());
    }

    ApplicationRecord ownerOf(Container container) {
        return Objects.requireNonNull(live.get(container.owner().id()));
    }

    /** The live application whose current attempt this is. */
    Optional<ApplicationRecord> running(AttemptId attempt) {
        return live(attempt.application())
                .filter(application -> application.attempt().id.number() == attempt.number());
    }

    Collection<Finished> finished() {
        return finished.values();
    }

    Optional<Finished> finished(ApplicationId id) {
        return Optional.ofNullable(finished.get(id));
    }

    void noteUpload(NodeId node, NodeStatus.Upload upload) {
        live(upload.application()).ifPresent(application -> application.logs.note(node, upload.status()));
        finished(upload.application()).ifPresent(application -> {
            application.logs().note(node, upload.status());
            if (application.logs().verdict().isPresent()) {
                chronicle.note(application);
            }
        });
    }

    Map<ApplicationReport.State, Integer> countByState() {
        Map<ApplicationReport.State, Integer> counts = new EnumMap<>(ApplicationReport.State.class);
        for (ApplicationReport.State state : ApplicationReport.State.values()) {
            counts.put(state, everFinished.getOrDefault(state, 0));
        }
        live.values().forEach(application -> counts.merge(application.state, 1, Integer::sum));
        return Collections.unmodifiableMap(counts);
    }
}
