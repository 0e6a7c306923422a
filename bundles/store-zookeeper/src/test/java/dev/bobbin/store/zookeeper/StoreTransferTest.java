package dev.bobbin.store.zookeeper;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.catchThrowable;

import dev.bobbin.api.settings.Settings;
import dev.bobbin.daemon.store.LeaderElection;
import dev.bobbin.daemon.store.SharedStoreFile;
import dev.bobbin.daemon.store.StateFolderMirror;
import dev.bobbin.daemon.store.Store;
import dev.bobbin.daemon.store.StoreCopy;
import dev.bobbin.daemon.store.StoreKind;
import dev.bobbin.resourcemanager.recovery.StoreTransfer;
import java.io.IOException;
import java.lang.reflect.InvocationTargetException;
import java.lang.reflect.Proxy;
import java.nio.file.Files;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** High availability is turned on and off. Each start is that of a new process, which has only what earlier ones made durable. */
class StoreTransferTest extends ServerFixture {
    private static final List<String> IDS = List.of("rm1", "rm2");
    private static final String CRASH = "Killed";

    private final Map<String, Store> disks = new HashMap<>();
    private int commitsUntilCrash = Integer.MAX_VALUE;

    /** Has the commits of a store, or of an ensemble's claims, count towards the crash. That leaves half of a commit made. */
    private <T> T mortal(Class<T> type, T real) {
        return type.cast(Proxy.newProxyInstance(type.getClassLoader(), new Class<?>[] {type}, (proxy, method, args) -> {
            try {
                if (method.getName().equals("commit") && commitsUntilCrash-- <= 0) {
                    Map<Object, Object> half = new LinkedHashMap<>();
                    Map<?, ?> all = (Map<?, ?>) args[0];
                    all.entrySet().stream()
                            .limit(all.size() / 2)
                            .forEach(change -> half.put(change.getKey(), change.getValue()));
                    method.invoke(real, half);
                    throw new IOException(CRASH);
                }
                Object result = method.invoke(real, args);
                return result instanceof LeaderElection.Claim claim
                        ? mortal(LeaderElection.Claim.class, claim)
                        : result;
            } catch (InvocationTargetException e) {
                throw e.getCause();
            }
        }));
    }

    private Store disk(String id) {
        return disks.computeIfAbsent(id, same -> new StoreCopy("its disk", Map.of()));
    }

    private StoreTransfer transfer(String id, SharedStoreFile file, Settings settings) throws IOException {
        giveKey(id, "ab".repeat(32));
        return new StoreTransfer(mortal(Store.class, disk(id)), file, settings, id);
    }

    private LeaderElection connect(Settings settings, SharedStoreFile file, String id) {
        LeaderElection member = new ZooKeeperElections().join(settings, home, file, id, () -> {});
        members.add(member);
        return mortal(LeaderElection.class, member);
    }

    /** Its configuration has no word of ZooKeeper. */
    private Store alone(String id) throws IOException {
        return alone(id, Settings.EMPTY);
    }

    private Store alone(String id, Settings own) throws IOException {
        SharedStoreFile file = new SharedStoreFile(state(id));
        transfer(id, file, own).toLocal(settings -> connect(settings, file, id));
        return disk(id);
    }

    private LeaderElection.Claim active(String id) throws IOException {
        SharedStoreFile file = new SharedStoreFile(state(id));
        StoreTransfer transfer = transfer(id, file, settings(OPEN));
        LeaderElection member = connect(settings(OPEN), file, id);
        member.awaitConnection();
        transfer.follow(member, IDS);
        LeaderElection.Claim claim = member.claim();
        transfer.toShared(member, claim, IDS);
        new StateFolderMirror(state(id)).pull(claim);
        return claim;
    }

    private void keep(String id, StoreKind kind) throws IOException {
        transfer(id, new SharedStoreFile(state(id)), Settings.EMPTY).keep(kind);
    }

    private void work(Store store, String id, String name) throws IOException {
        put(store, "epoch", "" + (Long.parseLong(texts(store).getOrDefault("epoch", "-1")) + 1));
        store.commit(Map.of("live/first", Optional.empty()));
        put(store, "live/" + name, name);
        Files.writeString(state(id).resolve("labels.properties"), name);
        if (store instanceof LeaderElection.Claim) {
            new StateFolderMirror(state(id)).push(store);
        }
    }

    private void assertHas(Store store, String id, String... names) throws IOException {
        assertThat(store.read("live/").values())
                .map(value -> new String(value, UTF_8))
                .containsExactlyInAnyOrder(names);
        assertThat(state(id).resolve("labels.properties")).hasContent(names[names.length - 1]);
    }

    @Test
    void theStateFollowsTheSwitchBackAndForthWhoeverStartsFirst() throws IOException {
        work(alone("rm1"), "rm1", "first");
        assertThatThrownBy(() -> active("rm2")).hasMessageContaining("rm1 may have one to bring");
        assertHas(active("rm1"), "rm1", "first");
        work(active("rm2"), "rm2", "second");

        assertHas(alone("rm2"), "rm2", "second");
        work(alone("rm2"), "rm2", "third");
        assertThatThrownBy(() -> alone("rm1")).hasMessageContainingAll("has moved", "to rm2");
        assertThatThrownBy(() -> active("rm1")).hasMessageContainingAll("has moved", "to rm2");

        assertHas(active("rm2"), "rm2", "second", "third");
        assertHas(alone("rm1"), "rm1", "second", "third");
        assertThat(texts(alone("rm1"))).containsEntry("epoch", "2").doesNotContainKey("manifest");
    }

    private Store inForce(String id, boolean isHighlyAvailable) throws IOException {
        SharedStoreFile file = new SharedStoreFile(state(id));
        return transfer(id, file, isHighlyAvailable ? settings(OPEN) : Settings.EMPTY)
                .inForce(isHighlyAvailable, settings -> new ZooKeeperElections().copy(settings, home, file));
    }

    @Test
    void theStoreInForceIsFoundOnEitherSideOfASwitch() throws IOException {
        work(alone("rm1"), "rm1", "first");
        assertHas(inForce("rm1", false), "rm1", "first");
        assertHas(inForce("rm1", true), "rm1", "first");

        work(active("rm1"), "rm1", "second");
        assertHas(inForce("rm1", true), "rm1", "second");
        assertHas(inForce("rm1", false), "rm1", "second");
    }

    /** Each move is cut short at each of its commits, and then the switch is either kept or taken back. */
    @ParameterizedTest
    @CsvSource({"true, true", "true, false", "false, true", "false, false"})
    void aCrashAtAnyPointOfAMoveLosesNothing(boolean turnsOn, boolean endsOn) throws IOException {
        work(alone("rm1"), "rm1", "first");
        active("rm1").close();
        List<String> names = new ArrayList<>();
        for (int commits = 0; ; commits++) {
            names.add("job" + commits);
            work(turnsOn ? alone("rm1") : active("rm1"), "rm1", "job" + commits);
            String[] all = names.toArray(String[]::new);

            commitsUntilCrash = commits;
            Throwable crash = catchThrowable(() -> (turnsOn ? active("rm1") : alone("rm1")).close());
            commitsUntilCrash = Integer.MAX_VALUE;
            try (Store others = active("rm2")) {
                assertHas(others, "rm2", all);
            } catch (IOException refusal) {
                assertThat(refusal).hasMessageMatching("The store (is on its way|has moved).* rm1.*");
            }
            assertHas(endsOn ? active("rm1") : alone("rm1"), "rm1", all);
            if (crash == null) {
                break;
            }
            assertThat(crash).hasMessageContaining(CRASH);
        }
        assertThat(names).hasSizeGreaterThan(4);
    }

    @Test
    void aNewClusterBeginsWhenAllHaveSaidThatTheyAreEmptyOrTheOperatorSaysSo() throws Exception {
        assertThatThrownBy(() -> active("rm1")).hasMessageContainingAll("rm2 may have", "--keep-store zookeeper");
        work(active("rm2"), "rm2", "first");

        restore(new TreeMap<>());
        assertThatThrownBy(() -> active("rm2")).hasMessageContaining("there is none at");
        keep("rm2", StoreKind.ZOOKEEPER);
        assertThat(active("rm2").read("live/")).isEmpty();
    }

    @Test
    void ofTwoStoresThatHaveBothBeenInUseTheOperatorChooses() throws IOException {
        work(alone("rm1"), "rm1", "first");
        work(active("rm1"), "rm1", "shared");
        keep("rm1", StoreKind.SQLITE);
        work(alone("rm1"), "rm1", "local");
        assertThat(texts(disk("rm1"))).containsEntry("epoch", "1001");

        assertThatThrownBy(() -> active("rm1")).hasMessageContainingAll("Both", "--keep-store sqlite");
        assertHas(alone("rm1"), "rm1", "local");
        keep("rm1", StoreKind.SQLITE);
        assertHas(active("rm1"), "rm1", "local");

        work(alone("rm2"), "rm2", "another");
        assertThatThrownBy(() -> active("rm2")).hasMessageContaining("Both");
        keep("rm2", StoreKind.ZOOKEEPER);
        assertHas(active("rm2"), "rm2", "local");
        assertThat(state("rm2").resolve("before-ha/labels.properties")).hasContent("another");
    }

    @Test
    void withoutZooKeeperTheWayBackStopsAndNamesAWayOut() throws IOException {
        work(alone("rm1"), "rm1", "first");
        active("rm1").close();
        cutOff();
        assertThatThrownBy(() -> alone("rm1", Settings.of(Map.of("hadoop.zk.timeout-ms", "100"))))
                .hasMessageContainingAll("no connection to ZooKeeper", "--keep-store sqlite");

        keep("rm1", StoreKind.SQLITE);
        assertHas(alone("rm1"), "rm1", "first");
    }
}
