package dev.bobbin.resourcemanager.takeover;

import static dev.bobbin.resourcemanager.takeover.Records.endedAt;
import static dev.bobbin.resourcemanager.takeover.Records.state;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.catchThrowable;

import dev.bobbin.api.cluster.NodeId;
import dev.bobbin.api.queue.User;
import dev.bobbin.api.resource.ResourceTypes;
import dev.bobbin.api.resource.Resources;
import dev.bobbin.cluster.protocol.Labelling;
import dev.bobbin.cluster.protocol.Submission;
import dev.bobbin.cluster.recovery.KnownNode;
import dev.bobbin.config.AdminToken;
import dev.bobbin.config.Configuration;
import dev.bobbin.config.Endpoint;
import dev.bobbin.config.SiteFiles;
import dev.bobbin.daemon.security.Identities;
import dev.bobbin.daemon.store.Codec;
import dev.bobbin.daemon.store.Store;
import dev.bobbin.daemon.store.StoreCopy;
import dev.bobbin.kernel.protocol.NodeSpec;
import dev.bobbin.resourcemanager.MortalStore;
import dev.bobbin.resourcemanager.label.LabelStore;
import dev.bobbin.resourcemanager.port.HadoopStores;
import dev.bobbin.resourcemanager.recovery.Epochs;
import dev.bobbin.resourcemanager.recovery.StoredApplications;
import java.io.IOException;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.OptionalLong;
import java.util.function.Consumer;
import java.util.function.Function;
import java.util.stream.Stream;
import org.junit.jupiter.api.Assertions;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Each start is that of a new process. An application stands for the whole state, and has the name of whoever took it. */
class TakeOverTest {
    private static final Identities USERS = new Identities() {
        @Override
        public User user(String name) {
            return User.named(name);
        }

        @Override
        public String daemonUser() {
            return "yarn";
        }
    };

    @TempDir
    Path home;

    private final MortalStore store = new MortalStore();
    private final FakeStores hadoop = new FakeStores();
    private ServerSocket port;
    private Configuration configuration;

    private final class FakeStores implements HadoopStores {
        Optional<StoredApplications> applications = Optional.empty();
        Labelling labelling = Labelling.NONE;
        boolean recovers = true;
        boolean isUnfinished;
        boolean isDamaged;
        int readsUntilElected = Integer.MAX_VALUE;

        /** Hadoop starts, and its state becomes this. */
        void run(String name, long time) {
            assertThat(isUnfinished).isFalse();
            applications = Optional.of(state(
                            applications.map(StoredApplications::nextEpoch).orElse(0L) + 1, name, time))
                    .filter(kept -> recovers);
            labelling = Labelling.NONE.declaring(name, true);
        }

        @Override
        public boolean areNamed(Configuration configuration) {
            return true;
        }

        @Override
        public boolean keepApplications(Configuration configuration) {
            return recovers;
        }

        @Override
        public boolean keepLabels(Configuration configuration) {
            return true;
        }

        @Override
        public Optional<String> stamp(Configuration configuration) throws IOException {
            if (isDamaged) {
                throw new BadStoreException("It is damaged.");
            }
            return applications.filter(unused -> !isUnfinished).map(state -> "epoch " + state.nextEpoch());
        }

        @Override
        public boolean hasLeader(Configuration configuration) {
            return readsUntilElected <= 0;
        }

        @Override
        public Content read(Configuration configuration, Function<String, User> users, Consumer<String> notes)
                throws IOException {
            if (isDamaged || isUnfinished) {
                throw new BadStoreException("It is damaged.");
            }
            readsUntilElected--;
            return new Content(applications, Optional.of(labelling), Optional.empty());
        }

        @Override
        public Optional<String> write(Configuration configuration, Content content, Consumer<String> notes)
                throws IOException {
            store.step();
            isUnfinished = recovers;
            applications = content.applications().filter(kept -> recovers);
            store.step();
            labelling = content.labelling().orElseThrow();
            return applications.map(state -> "epoch " + state.nextEpoch());
        }

        @Override
        public void release(Configuration configuration) throws IOException {
            store.step();
            isUnfinished = false;
        }
    }

    @BeforeEach
    void configure() throws IOException {
        port = new ServerSocket(0, 1, InetAddress.getLoopbackAddress());
        port.close();
        SiteFiles.write(
                home.resolve("yarn-site.xml"),
                Map.of("bobbin.state-dir", home.toString(), Endpoint.CLIENT.key(), "127.0.0.1:" + port.getLocalPort()));
        configuration = Configuration.load(home);
    }

    private TakeOver takeOver() {
        return new TakeOver(hadoop, configuration, store);
    }

    /** Begins a term, and gives the names in its applications, keys and labels. */
    private List<String> start() throws IOException {
        takeOver().importIfDue(USERS);
        Epochs.setLast(store, Epochs.last(store) + 1);
        AdminToken.readOrCreate(home);
        StoredApplications state = StoredApplications.readFrom(store, ResourceTypes.DEFAULT);
        return Stream.of(
                        state.submissions().stream().map(Submission::name),
                        state.keys().keySet().stream().map(key -> key.replace("key/", "")),
                        LabelStore.read(home).exclusivity().keySet().stream())
                .flatMap(Function.identity())
                .toList();
    }

    private void assertStartsWith(String name) throws IOException {
        assertThat(start()).containsExactly(name, name, name);
    }

    private void work(String name, long time) throws IOException {
        state(0, name, time).writeTo(store, ResourceTypes.DEFAULT);
        LabelStore.write(home, Labelling.NONE.declaring(name, true));
    }

    @Test
    void theStateGoesBackAndForthAndNoEpochComesTwice() throws IOException {
        hadoop.run("first", 1);
        assertStartsWith("first");
        assertThat(Epochs.last(store)).isEqualTo(101);
        work("second", 2);
        assertStartsWith("second");

        takeOver().export(note -> {});
        assertThat(hadoop.applications.orElseThrow().nextEpoch()).isEqualTo(103);
        assertThat(hadoop.labelling.exclusivity()).containsOnlyKeys("second");
        hadoop.run("third", 3);
        takeOver().export(note -> assertThat(note).contains("already"));
        assertStartsWith("third");
        assertThat(Epochs.last(store)).isEqualTo(204);
    }

    @Test
    void anImportIsFinalOnlyOnceATermHasBegun() throws IOException {
        for (int changes = 0; changes < 8; changes++) {
            hadoop.run("early", 1);
            store.changesUntilCrash = changes;
            catchThrowable(() -> takeOver().importIfDue(USERS));
            store.changesUntilCrash = Integer.MAX_VALUE;
            hadoop.run("late", 2);
            assertStartsWith("late");
            takeOver().export(note -> {});
        }
    }

    @Test
    void anExportThatIsCutShortCanBeRepeatedAndLetsNobodyStartOnHalfOfIt() throws IOException {
        hadoop.run("first", 1);
        start();
        for (int changes = 0; changes < 4; changes++) {
            work("job" + changes, 2);
            store.changesUntilCrash = changes;
            assertThatThrownBy(() -> takeOver().export(note -> {})).hasMessage(MortalStore.CRASH);
            store.changesUntilCrash = Integer.MAX_VALUE;
            if (changes < 3) {
                assertStartsWith("job" + changes);
            } else {
                assertThatThrownBy(this::start).hasMessageContaining("does not start without it");
            }
            takeOver().export(note -> {});
            assertStartsWith("job" + changes);
        }
    }

    @Test
    void ifHadoopHasRunWithoutAnExportTheOperatorChooses() throws IOException {
        hadoop.run("first", 1);
        start();
        hadoop.run("second", 2);
        assertThatThrownBy(this::start).hasMessageContainingAll("bobbin store import", "bobbin store ignore-hadoop");
        assertThatThrownBy(() -> takeOver().export(note -> {})).hasMessageContaining("has run on its own store");
        takeOver().chooseOwn();
        assertStartsWith("first");
        assertThat(Epochs.last(store)).isGreaterThan(1000);

        hadoop.run("third", 3);
        assertThatThrownBy(this::start).hasMessageContaining("has run on its own store");
        takeOver().chooseHadoop(note -> {});
        assertStartsWith("third");
    }

    @Test
    void anOldStoreOfHadoopsIsNotImportedOverBobbinsState() throws IOException {
        start();
        work("own", 1);
        hadoop.run("old", 2);
        assertStartsWith("own");
        hadoop.isDamaged = true;
        assertStartsWith("own");
    }

    @Test
    void stateFromATrialOfBobbinDoesNotEndWhatHadoopHasStartedSince() throws IOException {
        start();
        hadoop.run("newer", Files.getLastModifiedTime(AdminToken.file(home)).toMillis() + 1);
        assertThatThrownBy(this::start).hasMessageContaining("newer than all that Bobbin remembers");
    }

    @Test
    void stateFromATrialDoesNotEndAnOlderJobWhereHadoopHasEndedOthersSince() throws IOException {
        start();
        long later = Files.getLastModifiedTime(AdminToken.file(home)).toMillis() + 1;
        StoredApplications streaming = state(1, "streaming", 1);
        hadoop.applications = Optional.of(new StoredApplications(
                1, streaming.submissions(), streaming.live(), List.of(endedAt(later)), Map.of()));
        assertThatThrownBy(this::start).hasMessageContaining("newer than all that Bobbin remembers");
    }

    @Test
    void aJobOfHadoopsCountsAsOldOnlyIfItsMastersNodeHasSinceWorkedForBobbin() throws IOException {
        start();
        NodeId tried = new NodeId("host", 9041);
        NodeSpec spec = new NodeSpec(tried, 9042, "/rack", "", Resources.of(1024, 1), "", Map.of(), false);
        KnownNode known = new KnownNode(spec, Optional.empty(), OptionalLong.empty(), Optional.empty());
        store.commit(Map.of("node/" + tried, Optional.of(new Codec(() -> ResourceTypes.DEFAULT).encode(known))));
        long later = Files.getLastModifiedTime(AdminToken.file(home)).toMillis() + 1;

        for (StoredApplications live :
                List.of(Records.runningOn(new NodeId("host", 8041), 1), Records.runningOn(tried, later))) {
            hadoop.applications = Optional.of(live);
            assertThatThrownBy(this::start).hasMessageContainingAll("may be running", "bobbin store import");
        }
        hadoop.applications = Optional.of(Records.runningOn(tried, 1));
        assertThat(start()).isEmpty();
    }

    /** What a check says, which must leave the store as it is. */
    private Optional<String> foreseen() {
        Map<String, byte[]> before = Map.copyOf(store.entries);
        Optional<String> objection = new ImportCheck(
                        hadoop, new NoKeytab(), unused -> new StoreCopy("a copy", store.entries))
                .preview(configuration, true, Assertions::fail)
                .objection();
        assertThat(store.entries).isEqualTo(before);
        return objection;
    }

    @Test
    void aCheckForeseesEachRefusalToGoOnAndNoOther() throws IOException {
        start();
        work("own", 1);
        hadoop.applications = Optional.of(Records.runningOn(new NodeId("host", 8041), 1));
        assertThatThrownBy(this::start).hasMessage(foreseen().orElseThrow());

        hadoop.run("old", 2);
        assertThat(foreseen()).isEmpty();
        assertStartsWith("own");

        hadoop.run("since", 3);
        assertThatThrownBy(this::start).hasMessage(foreseen().orElseThrow());
        takeOver().chooseOwn();
        assertThat(foreseen()).isEmpty();

        takeOver().export(note -> {});
        hadoop.run("last", 4);
        assertThat(foreseen()).isEmpty();
    }

    @Test
    void aStoreThatWasMovedAwayIsNotReplacedByHadoopsUnasked() throws IOException {
        hadoop.run("first", 1);
        start();
        store.entries.clear();
        assertThatThrownBy(this::start).hasMessageContaining("bobbin store import");
    }

    @Test
    void aStoreThatCannotBeReadStopsTheStartUntilTheOperatorDoesWithout() throws IOException {
        hadoop.isDamaged = true;
        assertThatThrownBy(this::start).hasMessageContainingAll("It is damaged.", "bobbin store ignore-hadoop");
        assertThat(store.entries).isEmpty();
        takeOver().chooseOwn();
        assertThat(start()).isEmpty();
    }

    @Test
    void aStoreThatHasGoneSinceTheExportStopsTheStart() throws IOException {
        start();
        takeOver().export(note -> {});
        hadoop.applications = Optional.empty();
        assertThatThrownBy(this::start).hasMessageContaining("now lead to none");
    }

    @Test
    void nothingIsImportedUnderARunningResourceManager() throws IOException {
        hadoop.run("first", 1);
        try (ServerSocket running = new ServerSocket(port.getLocalPort(), 1, InetAddress.getLoopbackAddress())) {
            assertThatThrownBy(this::start).hasMessageContaining("is running at 127.0.0.1:" + running.getLocalPort());
        }
    }

    @Test
    void nothingIsImportedWhileHadoopsStandbyTakesOver() {
        hadoop.run("first", 1);
        for (int reads = 0; reads <= 1; reads++) {
            hadoop.readsUntilElected = reads;
            assertThatThrownBy(this::start).hasMessageContaining("standbys too");
            assertThat(store.entries).isEmpty();
        }
    }

    @Test
    void liveApplicationsAreNotHandedToAHadoopThatWouldForgetThem() throws IOException {
        hadoop.recovers = false;
        start();
        work("own", 1);
        assertThatThrownBy(() -> takeOver().export(note -> {}))
                .hasMessageContaining("yarn.resourcemanager.recovery.enabled");
    }

    @Test
    void withoutRecoveryTheLabelsStillMove() throws IOException {
        TakeOver storeless = new TakeOver(hadoop, configuration, Store.NONE);
        hadoop.recovers = false;
        hadoop.run("first", 1);
        assertThat(storeless.importIfDue(USERS)).isTrue();
        AdminToken.readOrCreate(home);
        assertThat(storeless.importIfDue(USERS)).isFalse();

        storeless.export(note -> {});
        hadoop.run("second", 2);
        assertThat(storeless.importIfDue(USERS)).isTrue();
        assertThat(LabelStore.read(home).exclusivity()).containsOnlyKeys("second");
        assertThat(storeless.importIfDue(USERS)).isFalse();
    }
}
