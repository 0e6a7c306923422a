package dev.bobbin.node.recovery;

import dev.bobbin.api.cluster.ApplicationId;
import dev.bobbin.api.cluster.ContainerId;
import dev.bobbin.api.resource.ResourceTypes;
import dev.bobbin.daemon.store.Codec;
import dev.bobbin.daemon.store.Journal;
import dev.bobbin.daemon.store.Store;
import dev.bobbin.node.port.Bytes;
import dev.bobbin.node.port.Exit;
import dev.bobbin.node.port.Launch;
import dev.bobbin.node.port.Program;
import dev.bobbin.node.port.RetryContext;
import dev.bobbin.node.process.Execution;
import dev.bobbin.node.process.Sandbox;
import java.io.IOException;
import java.time.Instant;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.locks.ReadWriteLock;
import java.util.concurrent.locks.ReentrantReadWriteLock;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** A node's record of its containers and applications. A store that cannot be written lets none start, and holds up no other. Thread-safe. */
public final class NodeStateStore implements AutoCloseable {
    private static final String APPLICATION = "application/";
    private static final String LAUNCH = "launch/";
    private static final String STARTED = "footing/";
    private static final String STOP = "stop/";
    private static final String EXIT = "exit/";
    private static final String UPLOAD = "upload/";
    private static final Program NOTHING = new Program(List.of(), Map.of(), Map.of(), RetryContext.NEVER);

    private final Journal journal;
    private final Map<ApplicationId, Map<String, Bytes>> serviceData = new ConcurrentHashMap<>();
    private final Set<String> running = ConcurrentHashMap.newKeySet();
    private final Map<String, Long> failingUploads = new ConcurrentHashMap<>();
    private final ReadWriteLock starts = new ReentrantReadWriteLock();
    private volatile boolean isHandedOver;

    /** The store stays the caller's to close. */
    public NodeStateStore(Store store) {
        journal = new Journal(
                store,
                new Codec(() -> ResourceTypes.DEFAULT).storing(Bytes.class, byte[].class, Bytes::toArray, Bytes::new));
    }

    /** For the node's link, whose keys start with {@code link/}. */
    public Journal journal() {
        return journal;
    }

    public RecoveredContainers read() throws IOException {
        List<Launch> applications =
                List.copyOf(journal.read(APPLICATION, Launch.class).values());
        Map<String, LaunchRecord> launchRecords = journal.read(STARTED, LaunchRecord.class);
        Map<String, Exit> stops = journal.read(STOP, Exit.class);
        Map<String, Exit> exits = journal.read(EXIT, Exit.class);
        List<RecoveredContainers.Entry> containers = new ArrayList<>();
        journal.read(LAUNCH, Launch.class)
                .forEach((id, launch) -> containers.add(new RecoveredContainers.Entry(
                        launch,
                        Optional.ofNullable(launchRecords.get(id)),
                        Optional.ofNullable(stops.get(id)),
                        Optional.ofNullable(exits.get(id)))));
        applications.forEach(launch -> serviceData.put(launch.id().application(), launch.serviceData()));
        running.addAll(launchRecords.keySet());
        failingUploads.putAll(journal.read(UPLOAD, Long.class));
        return new RecoveredContainers(applications, containers);
    }

    /** The ids of the containers that may have processes. */
    public Set<String> running() {
        return Set.copyOf(running);
    }

    /** Calls must take turns. */
    public Journal.Receipt accepted(Launch launch) {
        ApplicationId application = launch.id().application();
        Map<String, Bytes> known = serviceData.get(application);
        if (known == null || !known.keySet().containsAll(launch.serviceData().keySet())) {
            Map<String, Bytes> all = new HashMap<>(known == null ? Map.of() : known);
            all.putAll(launch.serviceData());
            serviceData.put(application, all);
            journal.put(
                    APPLICATION + application,
                    new Launch(
                            launch.id(),
                            launch.token(),
                            launch.submitter(),
                            launch.size(),
                            launch.extras(),
                            launch.master(),
                            NOTHING,
                            all,
                            launch.logRules()));
        }
        return journal.put(LAUNCH + launch.id(), launch);
    }

    /**
     * Starts a command once it is on record, so that none runs of which the next NodeManager would not know.
     *
     * @throws StoreFailedException if it could not be recorded
     */
    public Execution start(ContainerId container, LaunchRecord started, Sandbox sandbox) throws IOException {
        starts.readLock().lock();
        try {
            if (isHandedOver) {
                throw new IOException("The NodeManager is stopping.");
            }
            running.add(container.toString());
            await(journal.put(STARTED + container, started));
            return sandbox.start();
        } finally {
            starts.readLock().unlock();
        }
    }

    /** Waits until a change is durable. */
    public static void await(Journal.Receipt receipt) throws StoreFailedException {
        try {
            receipt.await();
        } catch (IOException e) {
            throw new StoreFailedException(describe(e.getMessage()), e);
        }
    }

    /** Why the store cannot be written, until it can. */
    public Optional<String> fault() {
        return journal.fault().map(NodeStateStore::describe);
    }

    private static String describe(@Nullable String cause) {
        return "The node cannot record containers. " + cause;
    }

    /** Commits a change of nothing, so that an idle node learns of a {@link #fault} too. */
    public void probe() {
        journal.remove("probe");
    }

    public Journal.Receipt stopping(ContainerId container, Exit reason) {
        return journal.put(STOP + container, reason);
    }

    /** False if it is too late, and the next NodeManager must find the end in the container's files. */
    public boolean ended(ContainerId container, Exit exit) {
        if (isHandedOver) {
            return false;
        }
        journal.put(EXIT + container, exit);
        journal.remove(STARTED + container).awaitOrDefer();
        running.remove(container.toString());
        return true;
    }

    public void forget(ContainerId container) {
        Stream.of(LAUNCH, STOP, EXIT).forEach(kind -> journal.remove(kind + container));
    }

    public void forget(ApplicationId application) {
        serviceData.remove(application);
        journal.remove(APPLICATION + application);
        if (failingUploads.remove(application.toString()) != null) {
            journal.remove(UPLOAD + application);
        }
    }

    /** Notes that the last upload of an application's logs has failed, and returns when it first did, under any NodeManager. */
    public Instant uploadFailed(ApplicationId application) {
        return Instant.ofEpochMilli(failingUploads.computeIfAbsent(application.toString(), id -> {
            long now = System.currentTimeMillis();
            journal.put(UPLOAD + id, now);
            return now;
        }));
    }

    /** From now on no command starts and no end is recorded: the containers are the next NodeManager's. */
    public void handOver() {
        starts.writeLock().lock();
        try {
            isHandedOver = true;
        } finally {
            starts.writeLock().unlock();
        }
    }

    @Override
    public void close() {
        isHandedOver = true;
        journal.close();
    }
}
