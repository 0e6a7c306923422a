package dev.bobbin.cluster.application;

import dev.bobbin.api.cluster.ApplicationId;
import dev.bobbin.api.cluster.AttemptId;
import dev.bobbin.api.cluster.NodeId;
import dev.bobbin.api.queue.QueueSpec;
import dev.bobbin.cluster.protocol.ClusterSettings;
import dev.bobbin.cluster.protocol.NodeStatus;
import dev.bobbin.cluster.recovery.Recorder;
import dev.bobbin.cluster.report.ApplicationReport;
import dev.bobbin.cluster.report.Blacklists;
import dev.bobbin.cluster.report.Charge;
import dev.bobbin.cluster.report.EndedContainer;
import dev.bobbin.cluster.report.NodeReport;
import dev.bobbin.cluster.report.QueueActivity;
import dev.bobbin.kernel.ledger.Application;
import dev.bobbin.kernel.ledger.Container;
import dev.bobbin.kernel.ledger.Partition;
import dev.bobbin.kernel.ledger.Queue;
import dev.bobbin.kernel.protocol.KernelException;
import dev.bobbin.kernel.protocol.KernelException.Fault;
import dev.bobbin.kernel.protocol.NodeSpec;
import dev.bobbin.kernel.protocol.QueueKey;
import dev.bobbin.kernel.time.Timers;
import java.util.Collection;
import java.util.Collections;
import java.util.EnumMap;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.stream.Stream;

/** The live applications, and a bounded number of finished ones. Each change goes to the recorder. */
public final class ApplicationRecords {
    public final ContainerCounters counters = new ContainerCounters();
    public final Charges charges;
    final NodeChanges nodeChanges;

    private final Map<ApplicationId, ApplicationRecord> live = new LinkedHashMap<>();
    private final Map<ApplicationId, FinishedApplication> finished = new LinkedHashMap<>();
    /** The live applications, and all that have ever finished. */
    private final Map<ApplicationReport.State, Integer> byState = new EnumMap<>(ApplicationReport.State.class);

    private final int finishedLimit;
    private final Timers timers;
    private final ClusterListeners listeners;
    private final long startedAt;
    private int lastSequence;
    private Recorder recorder = Recorder.NONE;

    public ApplicationRecords(Timers timers, long startedAt, ClusterSettings settings, ClusterListeners listeners) {
        this.startedAt = startedAt;
        this.listeners = listeners;
        this.timers = timers;
        charges = new Charges(this, timers);
        finishedLimit = settings.finishedApplications();
        nodeChanges = new NodeChanges(settings.masterExpiry());
    }

    ApplicationId newId() {
        return new ApplicationId(startedAt, ++lastSequence);
    }

    void add(ApplicationRecord application) {
        live.put(application.id(), application);
        count(application.state, 1);
    }

    /** Changes the state of a live application. */
    void enter(ApplicationRecord application, ApplicationReport.State state) {
        count(application.state, -1);
        application.state = state;
        count(state, 1);
    }

    private void count(ApplicationReport.State state, int change) {
        byState.merge(state, change, Integer::sum);
    }

    void recordTo(Recorder next) {
        recorder = next;
    }

    /** Records a change to a live application. */
    void changed(ApplicationRecord application) {
        if (recorder != Recorder.NONE) {
            recorder.live(application.toRecord(timers.now()));
        }
    }

    /** Remembers a container's end. */
    void noteEnd(ApplicationRecord application, EndedContainer container) {
        if (application.history.add(container)) {
            changed(application);
        }
    }

    void retire(FinishedApplication application) {
        Optional<Charge> last = charges.take(application.report().id());
        long containers = live(application.report().id())
                .map(record -> record.containersGranted)
                .orElse(0L);
        recorder.ended(application.toRecord());
        addFinished(application);
        listeners.tell(listener -> listener.applicationSettled(application.report(), last, containers));
        listeners.tell(
                listener -> listener.applicationEnded(application.report().id()));
    }

    /** Like {@link #retire}, for one that is recorded as ended already. */
    void addFinished(FinishedApplication application) {
        ApplicationId id = application.report().id();
        Optional.ofNullable(live.remove(id)).ifPresent(record -> count(record.state, -1));
        finished.put(id, application);
        count(application.report().state(), 1);
        // What no queue took has whatever name its submitter wrote.
        counters.byQueue
                .of(
                        application.attempts().isEmpty()
                                ? QueueSpec.ROOT
                                : application.report().queue())
                .count(application.report().state());
        if (finished.size() > finishedLimit) {
            ApplicationId oldest = finished.keySet().iterator().next();
            finished.remove(oldest);
            recorder.forget(oldest);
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

    Collection<FinishedApplication> finished() {
        return finished.values();
    }

    Optional<FinishedApplication> finished(ApplicationId id) {
        return Optional.ofNullable(finished.get(id));
    }

    public void noteUpload(NodeId node, NodeStatus.Upload upload) {
        live(upload.application()).ifPresent(application -> application.logs.note(node, upload.status()));
        finished(upload.application()).ifPresent(application -> {
            application.logs().note(node, upload.status());
            if (application.logs().outcome().isPresent()) {
                recorder.ended(application.toRecord());
            }
        });
    }

    public Map<ApplicationReport.State, Integer> countByState() {
        Map<ApplicationReport.State, Integer> counts = new EnumMap<>(ApplicationReport.State.class);
        for (ApplicationReport.State state : ApplicationReport.State.values()) {
            counts.put(state, byState.getOrDefault(state, 0));
        }
        return Collections.unmodifiableMap(counts);
    }

    /** By path. A queue in which nothing has happened is left out. */
    public Map<String, QueueActivity> activityByQueue() {
        return counters.byQueue.report(live.values(), timers.now());
    }

    /** How many live applications each queue has in a partition, with those below it. A queue that has none is left out. */
    public Map<QueueKey, Integer> countByQueue(Partition partition) {
        Map<Queue, Integer> byLeaf = new HashMap<>();
        live.values().stream()
                .filter(application -> application.isIn(partition))
                .forEach(application -> byLeaf.merge(application.entry.queue(), 1, Integer::sum));
        Map<QueueKey, Integer> counts = new HashMap<>();
        byLeaf.forEach(
                (leaf, count) -> leaf.lineage().forEach(queue -> counts.merge(queue.key(), count, Integer::sum)));
        return counts;
    }

    /** Empty for an application that is not live. */
    public Blacklists blacklists(ApplicationId id) {
        return live(id).map(application -> new Blacklists(
                        application.entry.blacklist().stream().sorted().toList(),
                        List.copyOf(application.masterBlacklist)))
                .orElse(Blacklists.NONE);
    }

    public boolean isLive(ApplicationId id) {
        return live.containsKey(id);
    }

    /** A live application's entry in the ledger. */
    public Optional<Application> entry(ApplicationId id) {
        return live(id).map(application -> application.entry);
    }

    /** Notes that a node still holds files of an application. */
    public void noteFiles(NodeSpec node, ApplicationId id) {
        live(id).ifPresent(application -> application.nodesUsed.add(node));
    }

    /** The live applications that have had containers on a node. */
    public Stream<ApplicationId> thatUsed(NodeId node) {
        return live.values().stream()
                .filter(application -> application.nodesUsed.include(node))
                .map(ApplicationRecord::id);
    }

    /** The live applications whose submissions or asks name a partition. */
    public Stream<ApplicationId> thatName(Partition partition) {
        return live.values().stream()
                .filter(application -> application.names(partition))
                .map(ApplicationRecord::id);
    }

    /** Tells every registered master that a node has changed. */
    public void announce(NodeReport change) {
        nodeChanges.add(change, timers.now());
    }
}
