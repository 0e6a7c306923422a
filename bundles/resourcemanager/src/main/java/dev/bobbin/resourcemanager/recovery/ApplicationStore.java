package dev.bobbin.resourcemanager.recovery;

import dev.bobbin.api.cluster.ApplicationId;
import dev.bobbin.api.cluster.NodeId;
import dev.bobbin.api.resource.ResourceTypes;
import dev.bobbin.cluster.Cluster;
import dev.bobbin.cluster.ClusterLoop;
import dev.bobbin.cluster.protocol.ClusterListener;
import dev.bobbin.cluster.protocol.Payload;
import dev.bobbin.cluster.protocol.Submission;
import dev.bobbin.cluster.recovery.EndedApplication;
import dev.bobbin.cluster.recovery.KnownNode;
import dev.bobbin.cluster.recovery.LiveApplication;
import dev.bobbin.cluster.recovery.Recorder;
import dev.bobbin.cluster.recovery.RecoveredState;
import dev.bobbin.cluster.recovery.ServiceShard;
import dev.bobbin.daemon.store.Codec;
import dev.bobbin.daemon.store.Journal;
import dev.bobbin.daemon.store.Store;
import dev.bobbin.kernel.policy.PolicyRecord;
import dev.bobbin.kernel.policy.QueueRecord;
import dev.bobbin.kernel.protocol.KernelException;
import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.UUID;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.function.Supplier;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Keeps what a kernel must remember in a store, and gives it to the next kernel. Thread-safe. */
public final class ApplicationStore implements AutoCloseable {
    private static final Logger LOG = LoggerFactory.getLogger(ApplicationStore.class);
    static final String EPOCH = "epoch";
    static final String SUBMISSION = "submission/";
    static final String LIVE = "live/";
    static final String ENDED = "ended/";
    static final String NODE = "node/";
    private static final String QUEUE = "queue/";
    private static final String POLICY = "policy-state/";
    private static final String SERVICE = "service/";

    /** What is known of applications, and of the nodes and queues that they are in. */
    static final List<String> RECORDS = List.of(SUBMISSION, LIVE, ENDED, NODE, QUEUE);

    /** Names the backup that is being restored. */
    static final String RESTORING = "restoring";

    private final Store store;
    private final ClusterLoop loop;
    private final Journal journal;
    private final Set<ApplicationId> applications = ConcurrentHashMap.newKeySet();

    private final List<Saver> savers = new CopyOnWriteArrayList<>();

    /** Makes durable what is kept outside the journal, unless it is already. */
    @FunctionalInterface
    public interface Saver {
        void save() throws IOException;
    }

    /** The store stays the caller's to close. */
    public ApplicationStore(Store store, ClusterLoop loop) {
        this.store = store;
        this.loop = loop;
        journal = new Journal(store, codec(() -> loop.settings().resourceTypes()));
    }

    static Codec codec(Supplier<ResourceTypes> types) {
        return new Codec(types).storing(Payload.class, byte[].class, Payload::bytes, Payload::new);
    }

    static void requireWhole(Store store) throws IOException {
        Optional<byte[]> backup = store.get(RESTORING);
        if (backup.isPresent()) {
            throw new IOException(
                    "The store " + store.place() + " is only partly restored. Run again: bobbin store restore "
                            + new String(backup.get(), StandardCharsets.UTF_8));
        }
    }

    /** What makes backups of it, and of the files of a state directory. */
    public StateBackup backup(Path stateDirectory) {
        return new StateBackup(store, stateDirectory);
    }

    /** For what the kernel does not know of, such as keys. */
    public Journal journal() {
        return journal;
    }

    /** Gives the cluster what its policies have kept. Call it before they are put in force. */
    public void loadPolicyStates() throws IOException {
        List<PolicyRecord> states =
                List.copyOf(journal.read(POLICY, PolicyRecord.class).values());
        loop.run(cluster -> cluster.policies().restore(states));
    }

    /**
     * Reads the store, and begins a new epoch in it. Nothing is written unless all of it can be read.
     *
     * @return what hands it to the cluster; see {@link Cluster#resume}
     */
    public Runnable load() throws IOException {
        requireWhole(store);
        long epoch = journal.find(EPOCH, Long.class).orElse(-1L) + 1;
        Map<String, Submission> submissions = journal.read(SUBMISSION, Submission.class);
        Map<String, LiveApplication> live = journal.read(LIVE, LiveApplication.class);
        Map<String, EndedApplication> ended = journal.read(ENDED, EndedApplication.class);
        List<KnownNode> nodes = List.copyOf(journal.read(NODE, KnownNode.class).values());
        List<QueueRecord> queues =
                List.copyOf(journal.read(QUEUE, QueueRecord.class).values());
        List<ServiceShard> service =
                List.copyOf(journal.read(SERVICE, ServiceShard.class).values());
        List<String> halfEnded =
                ended.keySet().stream().filter(submissions::containsKey).toList();
        submissions.keySet().removeAll(ended.keySet());
        live.keySet().removeAll(ended.keySet());
        for (String id : live.keySet()) {
            if (!submissions.containsKey(id)) {
                throw Store.damaged(store.place(), "it lacks the submission of " + id);
            }
        }
        submissions.values().forEach(submission -> applications.add(submission.id()));
        ended.values()
                .forEach(application -> applications.add(application.report().id()));
        halfEnded.forEach(this::removeLive);
        journal.put(EPOCH, epoch).await();
        if (epoch > 0) {
            LOG.info(
                    "Epoch {} begins with {} live and {} ended applications and {} nodes from {}",
                    epoch,
                    submissions.size(),
                    ended.size(),
                    nodes.size(),
                    store.place());
        }
        RecoveredState recovered = new RecoveredState(
                epoch,
                List.copyOf(submissions.values()),
                List.copyOf(live.values()),
                List.copyOf(ended.values()),
                nodes,
                queues,
                service);
        return () -> loop.run(cluster -> cluster.resume(recovered, new JournalRecorder()));
    }

    /** Whether it has an application, live or ended. It has all that the cluster knows, and answers at once. */
    public boolean has(ApplicationId id) {
        return applications.contains(id);
    }

    /**
     * Returns once a submission is durable, and fit to be given to the cluster.
     *
     * @throws KernelException if the store has no room for it, or cannot be written
     */
    public void add(Submission submission) {
        requireHeld(store);
        String key = SUBMISSION + submission.id();
        try {
            requireRoom();
            journal.put(key, submission).await();
            // This very commit may have been the first to need the reserve.
            requireRoom();
        } catch (IOException e) {
            // A crash must not bring back what was refused.
            journal.remove(key).awaitOrDefer();
            requireHeld(store);
            throw new KernelException(
                    KernelException.Fault.INVALID_REQUEST,
                    "The ResourceManager takes no new applications while it cannot store them. " + e.getMessage());
        }
        applications.add(submission.id());
    }

    /** Takes back a submission that the cluster has refused. */
    public void withdraw(ApplicationId id) {
        applications.remove(id);
        journal.remove(SUBMISSION + id);
        sync();
    }

    private void requireRoom() throws IOException {
        Optional<String> shortage = store.shortage();
        if (shortage.isPresent()) {
            throw new IOException(shortage.get());
        }
    }

    /**
     * Waits until all that the kernel has answered is durable.
     *
     * @throws KernelException as unavailable if it is not. The journal goes on trying, so the caller may ask again
     */
    public void sync() {
        require(journal::flush);
    }

    /** Like {@link #sync}, for acting on a {@link ClusterListener}'s event, whose turn may not have been recorded yet. */
    public void syncAfterEvent() {
        loop.run(cluster -> {});
        sync();
    }

    /**
     * Like {@link #sync}, but returns all the same if the store cannot be written. It is for what a running job needs, and what the
     * next ResourceManager would be told again.
     */
    public void trySync() {
        try {
            journal.flush();
        } catch (IOException e) {
            requireHeld(store);
        }
    }

    /** Has {@link #syncAll} run a saver, after those that were added before. */
    public void addSaver(Saver saver) {
        savers.add(saver);
    }

    /** Like {@link #sync}, for after an administrator's change, which may be in a file of the state directory. */
    public void syncAll() {
        sync();
        savers.forEach(this::require);
    }

    private void require(Saver saver) {
        try {
            saver.save();
        } catch (IOException e) {
            requireHeld(store);
            throw new KernelException(
                    KernelException.Fault.UNAVAILABLE,
                    "The change is in force, but a crash would undo it until it can be stored. " + e.getMessage());
        }
    }

    /** A way into a kernel that gives no answer unless its store is held, so that a leader that was paused cannot act on its past. */
    public static ClusterLoop fenced(ClusterLoop loop, Store store) {
        return loop.fencedBy(() -> requireHeld(store));
    }

    private static void requireHeld(Store store) {
        if (!store.isHeld()) {
            throw new KernelException(
                    KernelException.Fault.UNAVAILABLE, "This ResourceManager may no longer be the active one.");
        }
    }

    private void removeLive(String id) {
        journal.remove(LIVE + id);
        journal.remove(SUBMISSION + id);
    }

    /** Each order of keys is such that a crash between two of them leaves something that {@link #load} understands. */
    private final class JournalRecorder implements Recorder {
        @Override
        public void live(LiveApplication application) {
            journal.put(LIVE + application.id(), application);
        }

        @Override
        public void ended(EndedApplication application) {
            journal.put(ENDED + application.report().id(), application);
            removeLive(application.report().id().toString());
        }

        @Override
        public void node(KnownNode node) {
            journal.put(NODE + node.reported().id(), node);
        }

        @Override
        public void forget(ApplicationId application) {
            removeLive(application.toString());
            journal.remove(ENDED + application);
            applications.remove(application);
        }

        @Override
        public void forget(NodeId node) {
            journal.remove(NODE + node);
        }

        @Override
        public void queue(QueueRecord leaf) {
            journal.put(keyOf(QUEUE, leaf.path()), leaf);
        }

        @Override
        public void forgetQueue(String path) {
            journal.remove(keyOf(QUEUE, path));
        }

        @Override
        public void policy(PolicyRecord policy) {
            keepUnless(policy.state().isEmpty(), keyOf(POLICY, policy.kind().label() + " " + policy.name()), policy);
        }

        @Override
        public void service(ServiceShard shard) {
            keepUnless(shard.records().isEmpty(), SERVICE + shard.index(), shard);
        }

        private void keepUnless(boolean isEmpty, String key, Object record) {
            if (isEmpty) {
                journal.remove(key);
            } else {
                journal.put(key, record);
            }
        }

        /** Users choose names, and a store takes only some characters in a key. */
        private static String keyOf(String prefix, String name) {
            return prefix + UUID.nameUUIDFromBytes(name.getBytes(StandardCharsets.UTF_8));
        }
    }

    @Override
    public void close() {
        journal.close();
    }
}
