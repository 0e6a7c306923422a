package dev.bobbin.hadoop.rm.store;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.catchThrowable;

import dev.bobbin.api.cluster.NodeId;
import dev.bobbin.api.queue.AccessList;
import dev.bobbin.api.queue.User;
import dev.bobbin.api.resource.ResourceTypes;
import dev.bobbin.api.settings.Settings;
import dev.bobbin.cluster.protocol.Labelling;
import dev.bobbin.cluster.recovery.EndedApplication;
import dev.bobbin.cluster.recovery.LiveApplication;
import dev.bobbin.cluster.report.ApplicationReport;
import dev.bobbin.cluster.report.AttemptReport;
import dev.bobbin.daemon.store.Codec;
import dev.bobbin.hadoop.rm.calls.SubmissionContext;
import dev.bobbin.hadoop.rm.tokens.KeyEntries;
import dev.bobbin.resourcemanager.policy.StoredQueues;
import dev.bobbin.resourcemanager.port.HadoopStores;
import dev.bobbin.resourcemanager.recovery.StoredApplications;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Random;
import java.util.SortedMap;
import java.util.TreeMap;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class StockStoresTest {
    @TempDir
    Path folder;

    @ParameterizedTest
    @ValueSource(strings = {"fs", "leveldb", "zk"})
    void allThatHadoopWroteIsReadAndStaysAsItWas(String kind) throws IOException {
        StoreFixture fixture = StoreFixture.unpacked(folder, kind);
        SortedMap<String, byte[]> before = fixture.snapshot();
        HadoopStores.Content content = fixture.read();
        assertThat(fixture.stores.stamp(fixture.configuration)).isPresent();
        assertThat(fixture.snapshot()).containsExactlyEntriesOf(before);

        StoredApplications state = content.applications().orElseThrow();
        assertThat(state.nextEpoch()).isEqualTo(2);
        assertThat(state.ended())
                .map(ended -> ended.report().name() + " " + ended.report().finalStatus() + " "
                        + ended.attempts().size())
                .containsExactly("killed KILLED 1", "failed FAILED 2");
        assertThat(state.ended().get(0).ownership().viewers()).isEqualTo(AccessList.parse("bob staff"));
        assertThat(state.submissions())
                .map(each -> each.name() + " " + each.user() + " " + each.tags() + " "
                        + each.partition().orElse(""))
                .containsExactly("hadoops ann [chore] ", "waiting ann [chore] gpu");
        assertThat(state.live())
                .map(live -> live.attempts().get(0).state())
                .containsExactly(AttemptReport.State.LAUNCHED, AttemptReport.State.SCHEDULED);
        AttemptReport running = state.live().get(0).attempts().get(0);
        assertThat(running.master().orElseThrow().id().toString()).matches("container_e01_\\d+_0002_01_000001");
        assertThat(state.live().get(0).expiresAt() - state.live().get(0).submittedAt())
                .isEqualTo(2_000_000_000_000L);

        KeyEntries keys = new KeyEntries(Settings.EMPTY, state.keys());
        assertThat(keys.masterKeys()).hasSize(1);
        assertThat(keys.tokens()).map(KeyEntries.IssuedToken::number).containsExactly(1, 2);
        assertThat(keys.sequence()).isEqualTo(2);
        assertThat(keys.delegationKeys()).isNotEmpty();
        assertThat(keys.clientKeys().apply(running.id())).isPresent();

        assertThat(content.labelling())
                .contains(new Labelling(
                        Map.of("early", true, "gpu", true, "ssd", false),
                        Map.of(new NodeId("far", 0), "ssd", new NodeId("far", 1), "gpu"),
                        Map.of("far", Map.of("rm.yarn.io/os", "linux"), "localhost", Map.of("rm.yarn.io/java", "17"))));
        assertThat(content.queues().orElseThrow().version()).isEqualTo(2);
        assertThat(content.queues().orElseThrow().properties())
                .containsEntry("yarn.scheduler.capacity.maximum-applications", "777")
                .containsEntry("yarn.scheduler.capacity.root.queues", "default");
    }

    /** All that Hadoop's stores can say. The time of the next key is not among it, and counts from the import. */
    private static String text(HadoopStores.Content content) throws IOException {
        StoredApplications state = content.applications().orElseThrow();
        StringBuilder text = new StringBuilder(state.nextEpoch() + " " + state.live() + content.queues());
        state.ended()
                .forEach(ended -> text.append(List.of(
                        ended.report().id(),
                        ended.report().finalStatus(),
                        ended.report().resourceSeconds(),
                        ended.report().diagnostics(),
                        ended.ownership(),
                        ended.attempts())));
        state.submissions()
                .forEach(submission ->
                        text.append(SubmissionContext.of(submission).context()));
        new TreeMap<>(state.keys())
                .forEach((key, value) ->
                        text.append(key).append(new String(value, UTF_8).replaceAll("\"until\":\\d+", "")));
        Labelling labels = content.labelling().orElseThrow();
        labels.partitions().entrySet().stream().map(Object::toString).sorted().forEach(text::append);
        return text.append(new TreeMap<>(labels.exclusivity()))
                .append(new TreeMap<>(labels.attributes()))
                .toString();
    }

    @ParameterizedTest
    @CsvSource({"fs, 0", "leveldb, 0", "zk, 0", "zk, 1", "zk, 4"})
    void whatIsWrittenIsReadAgainInANewStoreAndOverAnOldOne(String kind, String split) throws IOException {
        HadoopStores.Content content = StoreFixture.unpacked(folder.resolve("source"), kind.equals("fs") ? "zk" : "fs")
                .read();
        StoreFixture fresh = new StoreFixture(
                folder.resolve("fresh"),
                kind,
                Map.of(
                        "yarn.resourcemanager.zk-appid-node.split-index",
                        split,
                        "yarn.resourcemanager.zk-delegation-token-node.split-index",
                        split));
        assertThat(fresh.read().isEmpty()).isTrue();
        assertThat(fresh.snapshot()).isEmpty();
        for (StoreFixture target : List.of(fresh, StoreFixture.unpacked(folder.resolve("old"), kind))) {
            Optional<String> stamp = target.stores.write(target.configuration, content, note -> {});
            assertThat(target.stores.stamp(target.configuration)).isEmpty();
            assertThatThrownBy(target::read).hasMessageContaining("was cut short");
            target.stores.release(target.configuration);
            assertThat(target.stores.stamp(target.configuration)).isEqualTo(stamp);
            assertThat(text(target.read())).isEqualTo(text(content));
        }
    }

    @Test
    void aWriteThatIsCutShortLeavesTheOldStateOrNoneThatCanBeUsed() throws IOException {
        HadoopStores.Content content =
                StoreFixture.unpacked(folder.resolve("source"), "fs").read();
        for (int changes = 1; changes < 60; changes += 7) {
            StoreFixture target = StoreFixture.unpacked(folder.resolve("target" + changes), "zk");
            target.znodesUntilCrash = changes;
            if (catchThrowable(() -> target.write(content)) != null) {
                assertThatThrownBy(target::read).hasMessageContaining("was cut short");
                target.znodesUntilCrash = Integer.MAX_VALUE;
                target.write(content);
            }
            assertThat(text(target.read())).isEqualTo(text(content));
        }
    }

    @Test
    void anApplicationTooLargeForAZnodeIsRefusedBeforeAnyChange() throws IOException {
        HadoopStores.Content content =
                StoreFixture.unpacked(folder.resolve("source"), "fs").read();
        StoreFixture target =
                new StoreFixture(folder, "zk", Map.of("yarn.resourcemanager.zk-max-znode-size.bytes", "100"));
        assertThatThrownBy(() -> target.write(content)).hasMessageContainingAll("application_", "zk-max-znode-size");
        assertThat(target.snapshot()).isEmpty();
    }

    @Test
    void anUpdateThatHadoopHadNotFinishedCountsAndADraftDoesNot() throws IOException {
        StoreFixture fixture = StoreFixture.unpacked(folder, "fs");
        String expected = text(fixture.read());
        String file = fixture.snapshot().keySet().stream()
                .filter(name -> name.matches(".*/application_\\d+_0001/application_\\d+_0001"))
                .findFirst()
                .orElseThrow();
        Files.move(fixture.data.resolve(file), fixture.data.resolve(file + ".new"));
        fixture.put(file + ".new.tmp", new byte[] {1});
        fixture.put(file.replaceFirst("RMAppRoot/.*", "RMDTSecretManagerRoot/RMDTSequenceNumber_9.tmp"), new byte[0]);
        assertThat(text(fixture.read())).isEqualTo(expected);
    }

    /**
     * Hadoop keeps no checksums of znodes, labels or attributes, and LevelDB cannot tell a log that is cut short from one that a crash has ended.
     * There, damage may read as another state. Everywhere else it is refused or makes no difference. {@code -Psoak} runs more rounds.
     */
    @ParameterizedTest
    @ValueSource(strings = {"fs", "leveldb", "zk"})
    void seededDamageIsRefusedByNameAndNothingIsChanged(String kind) throws IOException {
        StoreFixture fixture = StoreFixture.unpacked(folder, kind);
        String intact = text(fixture.read());
        SortedMap<String, byte[]> originals = fixture.snapshot();
        List<String> names = originals.keySet().stream()
                .filter(name -> originals.get(name).length > 0)
                .toList();
        Random random = new Random(kind.hashCode());
        int refusals = 0;
        int rounds = Integer.getInteger("rounds", 12);
        for (int round = 0; round < rounds; round++) {
            String name = names.get(random.nextInt(names.size()));
            byte[] bytes = originals.get(name).clone();
            int place = random.nextInt(bytes.length);
            boolean truncates = random.nextBoolean();
            bytes[place] ^= (byte) (1 + random.nextInt(255));
            fixture.put(name, truncates ? Arrays.copyOf(bytes, place) : bytes);
            SortedMap<String, byte[]> damaged = fixture.snapshot();
            try {
                HadoopStores.Content read = fixture.read();
                if (!name.startsWith("/")
                        && !name.startsWith("node-")
                        && !(truncates && name.matches(".*(\\.log|MANIFEST.*)"))) {
                    assertThat(text(read))
                            .as("%s at %d, cut %s", name, place, truncates)
                            .isEqualTo(intact);
                }
            } catch (HadoopStores.BadStoreException refusal) {
                assertThat(refusal).hasMessageMatching("Hadoop's store .*/.* is of no use: .+");
                refusals++;
            }
            assertThat(fixture.snapshot()).containsExactlyEntriesOf(damaged);
            fixture.put(name, originals.get(name));
        }
        assertThat(refusals).isGreaterThan(rounds / 4);
    }

    @Test
    void noTruncationBringsAnEndedApplicationBackToLife() throws IOException {
        StoreFixture fixture = StoreFixture.unpacked(folder, "zk");
        byte[] killed = fixture.znodes.entrySet().stream()
                .filter(znode -> znode.getKey().matches(".*/application_\\d+_0001"))
                .findFirst()
                .orElseThrow()
                .getValue();
        for (int length = 0; length < killed.length; length++) {
            try {
                assertThat(ApplicationEntry.parse(Arrays.copyOf(killed, length)).end())
                        .contains(ApplicationReport.State.KILLED);
            } catch (IOException refusal) {
                assertThat(refusal).hasMessageMatching("(?s)it lacks field.*|.*(ended unexpectedly|malformed).*");
            }
        }
    }

    @Test
    void aStateStoreThatIsNotThereIsNamed() throws IOException {
        StoreFixture fixture = new StoreFixture(folder, "fs", Map.of());
        List<String> notes = new ArrayList<>();
        fixture.stores.read(fixture.configuration, User::named, notes::add);
        assertThat(notes).singleElement().asString().contains("yarn/system/rmstore/FSRMStateRoot: no store");
    }

    @ParameterizedTest
    @CsvSource({
        "ActiveStandbyElectorLock, true",
        "_c_0a-latch-0000000001, true",
        "ActiveBreadCrumb, false",
        "bobbin/_c_0a-latch-0000000001, false"
    })
    void aLeaderOfEitherOfHadoopsElectorsIsSeen(String znode, boolean isLeader) throws IOException {
        StoreFixture fixture = new StoreFixture(
                folder,
                "zk",
                Map.of(
                        "yarn.resourcemanager.ha.enabled", "true",
                        "yarn.resourcemanager.ha.rm-ids", "rm1,rm2",
                        "yarn.resourcemanager.hostname.rm1", "127.0.0.1",
                        "yarn.resourcemanager.hostname.rm2", "127.0.0.2",
                        "yarn.resourcemanager.cluster-id", "prod"));
        fixture.put("/yarn-leader-election/prod/" + znode, new byte[0]);
        assertThat(fixture.stores.hasLeader(fixture.configuration)).isEqualTo(isLeader);
    }

    /** The stored applications are in {@code default}, which stands for any queue here. */
    private static HadoopStores.Content movedTo(String path, HadoopStores.Content content) throws IOException {
        Codec codec = new Codec(() -> ResourceTypes.DEFAULT);
        StoredApplications state = content.applications().orElseThrow();
        List<LiveApplication> live = new ArrayList<>();
        for (LiveApplication each : state.live()) {
            String json = new String(codec.encode(each), UTF_8).replace("\"default\"", '"' + path + '"');
            live.add(codec.decode(json.getBytes(UTF_8), LiveApplication.class));
        }
        return new HadoopStores.Content(
                Optional.of(
                        new StoredApplications(state.nextEpoch(), state.submissions(), live, List.of(), state.keys())),
                Optional.empty(),
                Optional.of(new StoredQueues(
                        1,
                        Map.of(
                                "yarn.scheduler.capacity.root.queues", "etl,ml,users",
                                "yarn.scheduler.capacity.root.etl.queues", "night,test",
                                "yarn.scheduler.capacity.root.ml.queues", "test",
                                "yarn.scheduler.capacity.root.users.auto-queue-creation-v2.enabled", "true"))));
    }

    @ParameterizedTest
    @CsvSource({
        "Capacity, root.etl.night, night",
        "Capacity, root.etl.test, root.etl.test",
        "Capacity, root.users.ann, root.users.ann",
        "Fair, root.etl.night, root.etl.night",
        "Fair, root.gone, root.gone"
    })
    void aQueueIsWrittenByANameThatHadoopFinds(String scheduler, String path, String name) throws IOException {
        StoreFixture target =
                new StoreFixture(folder, "zk", Map.of("yarn.resourcemanager.scheduler.class", scheduler + "Scheduler"));
        target.write(movedTo(
                path, StoreFixture.unpacked(folder.resolve("source"), "zk").read()));
        assertThat(target.read().applications().orElseThrow().live())
                .map(LiveApplication::queue)
                .containsOnly(name);
    }

    @ParameterizedTest
    @ValueSource(strings = {"root.gone", "root.etl"})
    void anApplicationThatHadoopWouldEndForItsQueueIsRefusedBeforeAnyChange(String path) throws IOException {
        StoreFixture fixture = StoreFixture.unpacked(folder, "zk");
        SortedMap<String, byte[]> before = fixture.snapshot();
        assertThatThrownBy(() -> fixture.write(movedTo(path, fixture.read())))
                .hasMessageContainingAll("would end application_", "no leaf " + path);
        assertThat(fixture.snapshot()).containsExactlyEntriesOf(before);
    }

    @Test
    void aStoreOfAnUnknownClassIsRefused() throws IOException {
        StoreFixture fixture =
                new StoreFixture(folder, "fs", Map.of("yarn.resourcemanager.store.class", "com.example.Store"));
        assertThatThrownBy(fixture::read)
                .hasMessageContainingAll("yarn.resourcemanager.store.class", "format is not known");
    }

    @Test
    void aBlankPlaceIsNamed() throws IOException {
        StoreFixture fixture = new StoreFixture(folder, "fs", Map.of("yarn.resourcemanager.fs.state-store.uri", " "));
        assertThatThrownBy(fixture::read)
                .isInstanceOf(HadoopStores.BadStoreException.class)
                .hasMessageContaining("yarn.resourcemanager.fs.state-store.uri is blank");
    }

    /** {@code -Dapplications=10000 -Dkeep=FOLDER} leaves stores on which to time a start. */
    @ParameterizedTest
    @ValueSource(strings = {"fs", "leveldb"})
    void manyApplicationsAreAllThere(String kind) throws IOException {
        StoreFixture source = StoreFixture.unpacked(folder.resolve("source"), "leveldb");
        StoredApplications few = source.read().applications().orElseThrow();
        Codec codec = new Codec(() -> ResourceTypes.DEFAULT);
        String template = new String(codec.encode(few.ended().get(0)), UTF_8);
        List<EndedApplication> many = new ArrayList<>();
        for (int number = 0; number < Integer.getInteger("applications", 200); number++) {
            many.add(codec.decode(
                    template.replace("\"sequence\":1}", "\"sequence\":" + (9_900 + number) + "}")
                            .getBytes(UTF_8),
                    EndedApplication.class));
        }
        StoreFixture target =
                new StoreFixture(Path.of(System.getProperty("keep", folder.toString()), kind), kind, Map.of());
        target.write(new HadoopStores.Content(
                Optional.of(new StoredApplications(few.nextEpoch(), few.submissions(), few.live(), many, few.keys())),
                Optional.empty(),
                Optional.empty()));
        assertThat(target.read().applications().orElseThrow().ended())
                .hasSameSizeAs(many)
                .allMatch(ended -> ended.attempts()
                        .get(0)
                        .id()
                        .application()
                        .equals(ended.report().id()));
    }
}
