package dev.bobbin.resourcemanager.takeover;

import dev.bobbin.api.cluster.ApplicationId;
import dev.bobbin.api.cluster.NodeId;
import dev.bobbin.api.queue.User;
import dev.bobbin.cluster.protocol.Labelling;
import dev.bobbin.cluster.recovery.LiveApplication;
import dev.bobbin.cluster.report.AttemptReport;
import dev.bobbin.config.AdminToken;
import dev.bobbin.config.AtomicFiles;
import dev.bobbin.config.Configuration;
import dev.bobbin.daemon.security.Identities;
import dev.bobbin.daemon.store.StateFolderMirror;
import dev.bobbin.daemon.store.Store;
import dev.bobbin.kernel.protocol.Grant;
import dev.bobbin.resourcemanager.label.LabelStore;
import dev.bobbin.resourcemanager.policy.StoredQueues;
import dev.bobbin.resourcemanager.port.HadoopStores;
import dev.bobbin.resourcemanager.recovery.Epochs;
import dev.bobbin.resourcemanager.recovery.StoredApplications;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Consumer;
import java.util.stream.Stream;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Moves the cluster's state between Hadoop's stores and a ResourceManager's own, while no term runs on that. It never guesses: where both have
 * been in use, it refuses, and says how the operator can choose. The store stays the caller's to close.
 */
public final class TakeOver {
    private static final Logger LOG = LoggerFactory.getLogger(TakeOver.class);

    /** How long a start that has its own state waits to learn whether Hadoop has run since. */
    private static final Duration PATIENCE = Duration.ofSeconds(10);

    /** Hadoop may be started again on its unchanged store, and must not then give out container ids that were given here. */
    private static final long EPOCHS_LEFT_TO_HADOOP = 100;

    private static final String CHOICE =
            " To go on with Hadoop's state, run 'bobbin store import'. To go on with Bobbin's, run"
                    + " 'bobbin store ignore-hadoop'. Applications that only the other one knows are then ended.";

    private final HadoopStores hadoop;
    private final Configuration configuration;
    private final Store store;
    private final Path state;

    /** Does for a ResourceManager without recovery what {@link HadoopMark} does for the others. */
    private final Path importNext;

    /** @param store {@link Store#NONE} without recovery, when only labels, attributes and queues move */
    public TakeOver(HadoopStores hadoop, Configuration configuration, Store store) {
        this.hadoop = hadoop;
        this.configuration = configuration;
        this.store = store;
        state = configuration.stateDirectory();
        importNext = state.resolve("import-from-hadoop");
    }

    /**
     * Call it before each term. It imports Hadoop's stores if they have the cluster's state, and returns whether it did.
     *
     * @throws IOException if a term would begin without applications that may be running
     */
    public boolean importIfDue(Identities identities) throws IOException {
        Optional<HadoopMark> mark = HadoopMark.of(store);
        if (isImportDue(mark)) {
            return importAll(mark, identities);
        }
        Optional<String> objection = Optional.empty();
        try {
            objection = objection();
        } catch (IOException e) {
            if (mark.isEmpty() && Epochs.last(store) == Epochs.NONE) {
                throw new IOException(refusal(e), e);
            }
            LOG.warn(
                    "It is not known whether Hadoop's ResourceManager has run since this one, which goes on with its own state. {}",
                    e.getMessage());
        }
        if (objection.isPresent()) {
            throw new IOException(objection.get());
        }
        return false;
    }

    private boolean isImportDue(Optional<HadoopMark> mark) throws IOException {
        return isWithHadoop(mark) || (mark.isEmpty() && !hasServed());
    }

    /** Why a start would refuse to go on with its own state. It writes to nothing but the store. */
    Optional<String> objection() throws IOException {
        Optional<HadoopMark> mark = HadoopMark.of(store);
        if (isImportDue(mark)
                || !hadoop.keepApplications(configuration)
                || stampIn(mark).equals(HadoopMark.ANY_STAMP)) {
            return Optional.empty();
        }
        return laterUse(mark, TimeLimit.call(PATIENCE, () -> hadoop.stamp(configuration)));
    }

    static String refusal(IOException cause) {
        return cause.getMessage()
                + " Bobbin does not start without it, since nodes would end the containers of its applications."
                + " Nothing in it has been changed. To do without, run 'bobbin store ignore-hadoop'.";
    }

    private boolean isWithHadoop(Optional<HadoopMark> mark) throws IOException {
        return mark.isPresent() ? Epochs.last(store) <= mark.get().hadoopUntil() : Files.exists(importNext);
    }

    /** The token is there for one that has no recovery, or whose store was moved away. */
    private boolean hasServed() throws IOException {
        return Epochs.last(store) != Epochs.NONE || new StateFolderMirror(state).hasToken();
    }

    private static String stampIn(Optional<HadoopMark> mark) {
        return mark.map(HadoopMark::stamp).orElse("");
    }

    private boolean importAll(Optional<HadoopMark> mark, Identities identities) throws IOException {
        List<String> notes = new ArrayList<>();
        Map<String, User> users = new HashMap<>();
        Optional<String> stamp;
        HadoopStores.Content content;
        requireHadoopStopped();
        try {
            stamp = hadoop.stamp(configuration);
            content = hadoop.read(configuration, name -> users.computeIfAbsent(name, identities::user), notes::add);
        } catch (IOException e) {
            throw new IOException(refusal(e), e);
        }
        // A standby may have taken over during the reading.
        requireHadoopStopped();
        if (content.applications().isPresent()) {
            StoredApplications applications = content.applications().get();
            long last = Math.max(Epochs.last(store), applications.nextEpoch() + EPOCHS_LEFT_TO_HADOOP - 1);
            new HadoopMark(stamp.orElse(""), last).writeTo(store);
            applications.writeTo(store, configuration.resourceTypes());
            Epochs.setLast(store, last);
        } else if (!stampIn(mark).isEmpty()) {
            throw new IOException(
                    "Hadoop's store had the cluster's state, but the settings now lead to none. Correct them. To go on with"
                            + " what Bobbin last had, run 'bobbin store ignore-hadoop'.");
        }
        if (content.labelling().isPresent()) {
            LabelStore.write(state, content.labelling().get());
        }
        if (content.queues().isPresent()) {
            content.queues().get().write(state);
        }
        Files.deleteIfExists(importNext);
        notes.forEach(note -> LOG.info("Imported from Hadoop: {}", note));
        return !content.isEmpty();
    }

    /** One that is becoming active has no port open while it loads its store, which can take minutes. */
    private void requireHadoopStopped() throws IOException {
        if (hadoop.keepApplications(configuration)) {
            RunningManagers.requireNoneActive(configuration);
            if (hadoop.hasLeader(configuration)) {
                throw new IOException(
                        "One of Hadoop's ResourceManagers holds their election in ZooKeeper, and would go on changing its state."
                                + " Stop all of them, standbys too. One that was killed holds it until its session ends.");
            }
        }
    }

    /** Why Hadoop's state store may have what this store lacks. One that is found to be merely old is noted, and not read again. */
    private Optional<String> laterUse(Optional<HadoopMark> mark, Optional<String> stamp) throws IOException {
        String known = stampIn(mark);
        if (stamp.isEmpty() || known.equals(stamp.get()) || known.equals(HadoopMark.ANY_STAMP)) {
            return Optional.empty();
        }
        if (!known.isEmpty()) {
            return Optional.of(
                    "Hadoop's ResourceManager has run on its own store since Bobbin took over, and each of the two may have"
                            + " applications that the other lacks." + CHOICE);
        }
        long lastWork = lastWork();
        Set<NodeId> ownNodes = StoredApplications.nodesIn(store, configuration.resourceTypes());
        Optional<StoredApplications> theirs =
                hadoop.read(configuration, User::named, note -> {}).applications();
        boolean isNewer = theirs.filter(applications -> lastEventIn(applications) > lastWork)
                .isPresent();
        Optional<ApplicationId> later = theirs.stream()
                .flatMap(applications -> applications.live().stream())
                .filter(application -> isNewer || mayHaveOutlasted(application, lastWork, ownNodes))
                .map(LiveApplication::id)
                .findFirst();
        if (later.isEmpty()) {
            LOG.info(
                    "Hadoop's stores are not imported, since Bobbin has state of its own. See: bobbin store import --help");
            HadoopMark.seen(stamp.get()).writeTo(store);
        }
        return later.map(id -> "Bobbin has run here before, but Hadoop's store "
                + (isNewer ? "is newer than all that Bobbin remembers, and " : "") + "has " + id
                + ", which may be running." + CHOICE);
    }

    /** A master that was started is known to be dead only if its node has since worked for Bobbin. A trial on other nodes ends nothing. */
    private static boolean mayHaveOutlasted(LiveApplication application, long lastWork, Set<NodeId> ownNodes) {
        return application.attempts().stream()
                .filter(attempt -> !attempt.state().isFinal())
                .anyMatch(attempt -> attempt.startedAt() > lastWork
                        || (attempt.state() != AttemptReport.State.SCHEDULED
                                && attempt.master()
                                        .map(Grant::node)
                                        .filter(ownNodes::contains)
                                        .isEmpty()));
    }

    /** A time at which Bobbin is known to have been the ResourceManager. */
    private long lastWork() throws IOException {
        if (Epochs.last(store) == Epochs.NONE) {
            return 0;
        }
        return Math.max(
                AdminToken.file(state).toFile().lastModified(),
                lastEventIn(StoredApplications.readFrom(store, configuration.resourceTypes())));
    }

    private static long lastEventIn(StoredApplications applications) {
        return Stream.concat(
                        applications.live().stream().map(LiveApplication::submittedAt),
                        applications.ended().stream()
                                .map(application -> application.report().finishedAt()))
                .reduce(0L, Math::max);
    }

    /** Writes the state to Hadoop's stores, from which the next start then imports it. If this is cut short, it can be run again. */
    public void export(Consumer<String> notes) throws IOException {
        Optional<HadoopMark> mark = HadoopMark.of(store);
        Optional<String> stamp = hadoop.stamp(configuration);
        boolean wasCutShort = stamp.isEmpty() && !stampIn(mark).isEmpty();
        if (isWithHadoop(mark) && !wasCutShort) {
            notes.accept("Hadoop's stores have the cluster's state already, and are left as they are.");
            return;
        }
        if (!hasServed()) {
            throw new IOException("No ResourceManager has run with the state directory " + state
                    + ", so there is nothing to export.");
        }
        Optional<String> objection = laterUse(mark, stamp);
        if (objection.isPresent()) {
            throw new IOException(objection.get());
        }
        StoredApplications applications = StoredApplications.readFrom(store, configuration.resourceTypes());
        if (!hadoop.keepApplications(configuration)
                && !applications.submissions().isEmpty()) {
            throw new IOException(
                    "Under these settings Hadoop keeps no applications, and would end the "
                            + applications.submissions().size()
                            + " that are live. Set yarn.resourcemanager.recovery.enabled to true, with a store that lasts in yarn.resourcemanager.store.class.");
        }
        Labelling labelling = LabelStore.read(state);
        if (!hadoop.keepLabels(configuration) && !labelling.exclusivity().isEmpty()) {
            throw new IOException(
                    "Under these settings Hadoop has no labels, and the cluster has some. Set yarn.node-labels.enabled to true.");
        }
        handOver(hadoop.write(
                configuration,
                new HadoopStores.Content(Optional.of(applications), Optional.of(labelling), StoredQueues.read(state)),
                notes));
        hadoop.release(configuration);
    }

    private void handOver(Optional<String> stamp) throws IOException {
        if (store == Store.NONE) {
            AtomicFiles.write(importNext, "");
        } else {
            new HadoopMark(stamp.orElse(""), Epochs.last(store)).writeTo(store);
        }
    }

    /** Has the next start import Hadoop's stores in the place of its own state. They must be readable now. */
    public void chooseHadoop(Consumer<String> notes) throws IOException {
        if (hadoop.read(configuration, User::named, notes).isEmpty()) {
            throw new IOException(
                    "The settings in " + configuration.directory() + " lead to no store of Hadoop's that exists.");
        }
        handOver(hadoop.stamp(configuration));
    }

    /** Has the next start go on with its own state, even if it has none. */
    public void chooseOwn() throws IOException {
        String stamp;
        try {
            stamp = TimeLimit.call(PATIENCE, () -> hadoop.stamp(configuration)).orElse(HadoopMark.ANY_STAMP);
        } catch (IOException e) {
            stamp = HadoopMark.ANY_STAMP;
        }
        HadoopMark.seen(stamp).writeTo(store);
        Epochs.skip(store);
        AdminToken.readOrCreate(state);
        Files.deleteIfExists(importNext);
    }
}
