package dev.bobbin.resourcemanager.recovery;

import dev.bobbin.api.settings.ConfigurationException;
import dev.bobbin.api.settings.Settings;
import dev.bobbin.daemon.store.LeaderElection;
import dev.bobbin.daemon.store.SharedStoreFile;
import dev.bobbin.daemon.store.StateFolderMirror;
import dev.bobbin.daemon.store.Store;
import dev.bobbin.daemon.store.StoreKind;
import dev.bobbin.daemon.store.StoreView;
import dev.bobbin.resourcemanager.recovery.TransferMark.State;
import java.io.IOException;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.UUID;
import java.util.function.Function;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Carries the cluster's state between a ResourceManager's local store and the shared one, to wherever its configuration wants
 * it. It never guesses: unless {@link TransferMark} shows which has the state, it refuses, and says how the operator can choose. The stores
 * stay the caller's to close.
 */
public final class StoreTransfer {
    private static final Logger LOG = LoggerFactory.getLogger(StoreTransfer.class);

    private final Store local;
    private final SharedStoreFile file;
    private final Settings settings;
    private final String self;
    private final StateFolderMirror mirror;
    private TransferMark localMark;

    /** Reads the shared store to which some settings lead. */
    public interface SharedReader {
        Store read(Settings settings) throws IOException;
    }

    /** @param self names this ResourceManager in the others' messages */
    public StoreTransfer(Store local, SharedStoreFile file, Settings settings, String self) throws IOException {
        this.local = local;
        this.file = file;
        this.settings = settings;
        this.self = self;
        mirror = new StateFolderMirror(file.stateDirectory());
        localMark = TransferMark.of(local);
    }

    /** Notes the operator's choice for the next start. */
    public void keep(StoreKind kind) throws IOException {
        if (kind == StoreKind.SQLITE) {
            if (localMark.is(State.ARRIVING)) {
                throw new IOException(
                        "The store " + local.place()
                                + " is an unfinished copy of ZooKeeper's. To start without either, move its folder away first.");
            }
            Epochs.skip(local);
            markLocal(State.HELD, newMove());
        }
        file.choose(kind);
        file.save();
    }

    /**
     * For a start without high availability: returns once the local store has the state.
     *
     * @param elections asked only if the shared store may have it
     */
    public void toLocal(Function<Settings, LeaderElection> elections) throws IOException {
        if (mayBeShared()) {
            try (LeaderElection election = elections.apply(file.beneath(settings))) {
                election.awaitConnection();
                fetch(election);
            } catch (IOException | ConfigurationException e) {
                throw new IOException(
                        "This ResourceManager has run with high availability, and cannot take its store back from ZooKeeper. "
                                + e.getMessage() + "\nTo go on with " + local.place()
                                + " as it is, without what has happened under high availability, run "
                                + StoreKind.SQLITE.command() + ".",
                        e);
            }
        } else if (localMark.is(State.UNMARKED) && mirror.hasPulled()) {
            LOG.warn("This ResourceManager goes on with {}. What it once kept in ZooKeeper stays there", local.place());
        }
        if (!localMark.is(State.HELD)) {
            markLocal(State.HELD, localMark.is(State.ARRIVING) ? localMark.move() : newMove());
        }
        file.leave();
        file.save();
    }

    /** The store whose state a start would go on with. It moves and marks nothing. */
    public Store inForce(boolean isHighlyAvailable, SharedReader reader) throws IOException {
        if (!isHighlyAvailable && !mayBeShared()) {
            return local;
        }
        Store shared = reader.read(isHighlyAvailable ? settings : file.beneath(settings));
        return holder(TransferMark.of(shared), shared.place()).equals(Optional.of(StoreKind.ZOOKEEPER))
                ? shared
                : local;
    }

    private boolean mayBeShared() {
        return file.isMember()
                || file.choice().equals(Optional.of(StoreKind.ZOOKEEPER))
                || switch (localMark.state()) {
                    case HELD -> false;
                    case ARRIVING, LEFT -> true;
                    case UNMARKED -> file.lastWrite() > 0;
                    // Under format 1, high availability left no more than these traces.
                    case EMPTY ->
                        file.lastWrite() > 0
                                || mirror.hasPulled()
                                || (mirror.hasToken()
                                        && settings.text("yarn.resourcemanager.ha.rm-ids")
                                                .isPresent());
                };
    }

    private void fetch(LeaderElection election) throws IOException {
        TransferMark seen = TransferMark.of(election.view());
        if (!holder(seen, election.place()).equals(Optional.of(StoreKind.ZOOKEEPER))) {
            return;
        }
        try (LeaderElection.Claim shared = election.claim()) {
            TransferMark sharedMark = TransferMark.of(shared);
            if (!sharedMark.equals(seen)) {
                throw new IOException("Another ResourceManager is moving the store. Start this one again.");
            }
            if (sharedMark.is(State.EMPTY)) {
                throw new IOException("There is no store at " + shared.place() + ".");
            }
            adopt(shared, sharedMark);
            String move = newMove();
            markLocal(State.ARRIVING, move);
            copy(shared, local);
            mirror.pull(shared);
            new TransferMark(State.LEFT, move, self).writeTo(shared);
            LOG.info("The store has moved from {} to {}", shared.place(), local.place());
        }
    }

    /**
     * A standby's regular step. It hands over the local store if that has the state, and otherwise makes the files like the active one's.
     *
     * @param ids of all the cluster's ResourceManagers
     * @throws IOException if this one could not take over now
     */
    public void follow(LeaderElection election, List<String> ids) throws IOException {
        StoreView view = election.view();
        TransferMark sharedMark = TransferMark.of(view);
        Optional<StoreKind> holder = holder(sharedMark, election.place());
        election.declareEmpty(holder.isEmpty());
        if (holder.isEmpty()) {
            requireAllEmpty(election, ids);
        } else if (holder.get() == StoreKind.SQLITE || file.choice().isPresent() || sharedMark.is(State.ARRIVING)) {
            try (LeaderElection.Claim claim = election.claim()) {
                toShared(election, claim, ids);
            }
        } else {
            retireLocal(election.place());
            mirror.pull(view);
        }
    }

    /** For a takeover: returns once the claimed store has the state. */
    public void toShared(LeaderElection election, Store shared, List<String> ids) throws IOException {
        TransferMark sharedMark = TransferMark.of(shared);
        Optional<StoreKind> holder = holder(sharedMark, shared.place());
        if (holder.isEmpty()) {
            requireAllEmpty(election, ids);
            new TransferMark(State.HELD, newMove(), self).writeTo(shared);
        } else if (holder.get() == StoreKind.SQLITE) {
            handOver(shared);
        } else {
            adopt(shared, sharedMark);
        }
        retireLocal(shared.place());
        election.declareEmpty(false);
    }

    private void handOver(Store shared) throws IOException {
        String move = localMark.move().isEmpty() ? newMove() : localMark.move();
        markLocal(State.HELD, move);
        new TransferMark(State.ARRIVING, move, self).writeTo(shared);
        file.leave();
        file.save();
        copy(local, shared);
        new StateFolderMirror(file.stateDirectory()).push(shared);
        markLocal(State.LEFT, move);
        new TransferMark(State.HELD, move, self).writeTo(shared);
        LOG.info("The store has moved from {} to {}", local.place(), shared.place());
    }

    /** Finishes a move to the shared store, or acts on the operator's choice of it. */
    private void adopt(Store shared, TransferMark sharedMark) throws IOException {
        if (file.choice().isPresent()) {
            Epochs.skip(shared);
        }
        if (!sharedMark.is(State.HELD) && !sharedMark.is(State.UNMARKED)) {
            new TransferMark(State.HELD, newMove(), self).writeTo(shared);
        }
    }

    private void retireLocal(String place) throws IOException {
        if (localMark.is(State.HELD) || localMark.is(State.UNMARKED)) {
            LOG.warn("The store in force is {}. What {} has stays there, unused", place, local.place());
            markLocal(State.LEFT, newMove());
        }
        file.join(settings);
        file.save();
    }

    /** Which store has the state; neither, for a cluster that this ResourceManager knows nothing of. */
    private Optional<StoreKind> holder(TransferMark sharedMark, String place) throws IOException {
        boolean isHere = localMark.isInForceBeside(sharedMark);
        boolean isThere = sharedMark.isInForceBeside(localMark);
        boolean isUnfinished = sharedMark.is(State.ARRIVING) && !isThere;
        if (file.choice().isPresent() && !(isUnfinished && file.choice().get() == StoreKind.ZOOKEEPER)) {
            return file.choice();
        }
        // A site that turned high availability on under format 1 has left its local store behind, unmarked.
        if (isThere && (!isHere || (localMark.is(State.UNMARKED) && sharedMark.is(State.UNMARKED)))) {
            return Optional.of(StoreKind.ZOOKEEPER);
        }
        if (isThere) {
            throw new IOException("Both " + local.place() + " and " + place
                    + " have been in use, and each may have applications that the other lacks. Stop this ResourceManager, and choose one: "
                    + StoreKind.SQLITE.command() + " or " + StoreKind.ZOOKEEPER.command() + ".");
        }
        if (isHere && (sharedMark.is(State.EMPTY) || localMark.isOfSameMove(sharedMark))) {
            return Optional.of(StoreKind.SQLITE);
        }
        if (isUnfinished) {
            throw new IOException("The store is on its way to " + place + " from " + sharedMark.by()
                    + ". If that ResourceManager has stopped, start it again.");
        }
        if (sharedMark.is(State.LEFT)) {
            throw new IOException("The store has moved from " + place + " to " + sharedMark.by()
                    + ", which was started without high availability. Start that one with it to bring the store back. To go on"
                    + " without what has happened there, stop this one and run " + StoreKind.ZOOKEEPER.command() + ".");
        }
        if (file.isMember() || !localMark.is(State.EMPTY)) {
            throw new IOException("This ResourceManager's store was in ZooKeeper, but there is none at " + place
                    + ". Restore it, or correct the settings. To start with an empty one, stop this ResourceManager and run "
                    + StoreKind.ZOOKEEPER.command() + ".");
        }
        return Optional.empty();
    }

    /** An empty store would have the nodes end all containers, so it is not begun while one who is absent may have the real one. */
    private static void requireAllEmpty(LeaderElection election, List<String> ids) throws IOException {
        Set<String> empty = election.emptyMembers();
        List<String> unheard = ids.stream().filter(id -> !empty.contains(id)).toList();
        if (!unheard.isEmpty()) {
            throw new IOException("There is no store at " + election.place() + " yet, and " + String.join(", ", unheard)
                    + " may have one to bring. Start every ResourceManager. To begin a new cluster without the others, stop this one and run "
                    + StoreKind.ZOOKEEPER.command() + ".");
        }
    }

    /** Makes the target's records those of the source. Files go by a mirror. */
    private static void copy(Store source, Store target) throws IOException {
        Map<String, Optional<byte[]>> changes = new LinkedHashMap<>();
        target.read("").keySet().forEach(key -> changes.put(key, Optional.empty()));
        source.read("").forEach((key, value) -> {
            if (!StateFolderMirror.owns(key)) {
                changes.put(key, Optional.of(value));
            }
        });
        changes.remove(TransferMark.KEY);
        target.commit(changes);
    }

    private void markLocal(State state, String move) throws IOException {
        TransferMark next = new TransferMark(state, move, self);
        next.writeTo(local);
        localMark = next;
    }

    private static String newMove() {
        return UUID.randomUUID().toString();
    }
}
