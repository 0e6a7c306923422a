package dev.bobbin.store.zookeeper;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.awaitility.Awaitility.await;

import dev.bobbin.daemon.store.LeaderElection;
import dev.bobbin.daemon.store.SharedStoreFile;
import dev.bobbin.daemon.store.StoreKind;
import java.io.IOException;
import java.net.URLEncoder;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFilePermissions;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.SortedMap;
import java.util.TreeMap;
import java.util.stream.IntStream;
import org.apache.zookeeper.KeeperException;
import org.apache.zookeeper.ZKUtil;
import org.apache.zookeeper.ZooDefs;
import org.apache.zookeeper.data.ACL;
import org.junit.jupiter.api.Test;

/** What one who reaches ZooKeeper, and nothing else, can and cannot do. */
class SealedStoreTest extends ServerFixture {
    private static final Map<String, String> CLOSED =
            Map.of("hadoop.zk.acl", "auth::rwcda", "hadoop.zk.auth", "digest:yarn:password");

    private static String text(Map<String, byte[]> znodes) {
        StringBuilder all = new StringBuilder();
        znodes.forEach((path, data) -> all.append(path).append(new String(data, ISO_8859_1)));
        return all.toString();
    }

    private static void store(LeaderElection member, String key, String value) throws IOException {
        try (LeaderElection.Claim claim = member.claim()) {
            put(claim, key, value);
        }
    }

    private static Map<String, String> stored(LeaderElection member) throws IOException {
        try (LeaderElection.Claim claim = member.claim()) {
            return texts(claim);
        }
    }

    @Test
    void byDefaultAStrangerLearnsNothingAndChangesNothing() throws Exception {
        LeaderElection member = joinAsItIs("rm1", Map.of());
        store(member, "key/small", "a secret");
        store(member, "key/large", "a secret".repeat(100_000));

        String key = Files.readString(state("rm1").resolve("store-key")).strip();
        assertThat(text(dump())).doesNotContain("a secret", "small", "large", key);
        assertThat(dump().keySet())
                .allSatisfy(path -> assertThatThrownBy(() -> stranger.setData(path, new byte[1], -1))
                        .isInstanceOf(KeeperException.NoAuthException.class));
    }

    @Test
    void aStandbySaysWhatIsWrongWithItsKeyUntilItHasTheRightOne() throws Exception {
        store(joinAsItIs("rm1", Map.of()), "a", "1");
        LeaderElection standby = joinAsItIs("rm2", Map.of());
        assertThatThrownBy(standby::view).hasMessageContainingAll("rm2/store-key is missing", "Copy the file");
        assertThatThrownBy(standby::claim).hasMessageContaining("is missing");
        giveKey("rm2", "cd".repeat(32));
        assertThatThrownBy(standby::view).hasMessageContaining("it is another key");
        giveKey("rm2", "cd");
        assertThatThrownBy(standby::view).hasMessageContaining("holds no key");

        Path copy = giveKey(
                "rm2",
                "\uFEFF" + Files.readString(state("rm1").resolve("store-key")).strip() + " \r\n");
        assertThat(stored(standby)).containsEntry("a", "1");
        Files.setPosixFilePermissions(copy, PosixFilePermissions.fromString("rw-r--r--"));
        assertThatThrownBy(standby::view).hasMessageContaining("open to other users");
    }

    @Test
    void noZnodeCanBeChangedRemovedMovedOrPutBack() throws Exception {
        LeaderElection member = join("rm1", OPEN);
        store(member, "token", "old");
        store(member, "cancelled", "soon");
        SortedMap<String, byte[]> before = dump();
        try (LeaderElection.Claim claim = member.claim()) {
            put(claim, "token", "new");
            put(claim, "jar", "x".repeat(300_000));
            claim.commit(Map.of("cancelled", Optional.empty()));
        }
        SortedMap<String, byte[]> good = dump();
        List<String> sealed = good.keySet().stream()
                .filter(path -> path.contains("/sealed/") && good.get(path).length > 0)
                .toList();
        assertThat(sealed).as("the head, two entries and two parts").hasSize(5);

        List<SortedMap<String, byte[]>> forgeries = new ArrayList<>(List.of(before));
        for (String path : sealed) {
            byte[] flipped = good.get(path).clone();
            flipped[flipped.length / 2] ^= 1;
            forgeries.add(with(good, path, flipped));
            forgeries.add(with(good, path, good.get(sealed.get((sealed.indexOf(path) + 1) % sealed.size()))));
            forgeries.add(new TreeMap<>(good));
            forgeries.get(forgeries.size() - 1).remove(path);
        }
        before.forEach((path, old) -> {
            if (!Arrays.equals(old, good.get(path))) {
                forgeries.add(with(good, path, old));
            }
        });
        int newcomers = 0;
        for (SortedMap<String, byte[]> forgery : forgeries) {
            restore(forgery);
            // One who has seen a later write refuses the store for that alone.
            LeaderElection reader = forgery.equals(before) ? member : join("new" + newcomers++, OPEN);
            assertThatThrownBy(() -> stored(reader)).hasMessageMatching(".*(tampered with|gone back in time).*");
        }
        restore(good);
        assertThat(stored(member)).containsOnlyKeys("jar", "token").containsEntry("token", "new");
    }

    private static SortedMap<String, byte[]> with(SortedMap<String, byte[]> znodes, String path, byte[] data) {
        SortedMap<String, byte[]> changed = new TreeMap<>(znodes);
        changed.put(path, data);
        return changed;
    }

    @Test
    void anEntryThatIsPutBackAfterTheClaimIsNotRead() throws Exception {
        try (LeaderElection.Claim claim = join("rm1", OPEN).claim()) {
            put(claim, "token", "old");
            SortedMap<String, byte[]> before = dump();
            put(claim, "token", "new");
            String path = before.keySet().stream()
                    .filter(name -> name.matches(".*/bucket\\d+/.*"))
                    .findAny()
                    .orElseThrow();
            stranger.setData(path, before.get(path), -1);
            assertThatThrownBy(() -> claim.get("token")).hasMessageContaining("tampered with");
        }
    }

    @Test
    void anEarlierStoreIsRefusedAfterARestartUnlessTheOperatorVouchesForIt() throws Exception {
        LeaderElection member = join("rm1", OPEN);
        store(member, "token", "old");
        SortedMap<String, byte[]> backup = dump();
        stored(member);
        restore(backup);
        assertThatThrownBy(join("rm1", OPEN)::claim)
                .hasMessageContainingAll("gone back in time", "--keep-store zookeeper");

        vouch("rm1");
        assertThat(stored(join("rm1", OPEN))).containsEntry("token", "old");
    }

    private void vouch(String id) throws IOException {
        SharedStoreFile file = new SharedStoreFile(state(id));
        file.choose(StoreKind.ZOOKEEPER);
        file.save();
    }

    /** The paths and contents are those that format 1 has. */
    private static SortedMap<String, byte[]> formatOne() {
        SortedMap<String, byte[]> znodes = new TreeMap<>();
        IntStream.range(0, 64).forEach(number -> znodes.put(ROOT + "/bucket" + number, new byte[0]));
        Map.of(
                        "", "bobbin store, format 1",
                        "/fence", "rm2",
                        "/parts", "",
                        "/bucket9/epoch", "v3",
                        "/bucket11/key%2Flarge", "pfirst 2",
                        "/parts/first.0", "in two ",
                        "/parts/first.1", "parts")
                .forEach((path, text) -> znodes.put(ROOT + path, text.getBytes(UTF_8)));
        Map.of("manifest", "v{\"digests\":{\"admin-token\":\"1\"}}", "content/1", "vthe token")
                .forEach((key, text) -> znodes.put(
                        ROOT + "/bucket" + Math.floorMod(key.hashCode(), 64) + "/" + URLEncoder.encode(key, UTF_8),
                        text.getBytes(UTF_8)));
        return znodes;
    }

    private LeaderElection veteran(String id) throws IOException {
        Files.writeString(state(id).resolve("admin-token"), "the token");
        return joinAsItIs(id, OPEN);
    }

    @Test
    void formatOneIsSealedOnceAndNeverTakenAgain() throws Exception {
        // An earlier migration was interrupted.
        restore(with(with(formatOne(), ROOT + "/sealed", new byte[0]), ROOT + "/sealed/head", new byte[9]));
        LeaderElection first = veteran("rm1");
        assertThat(first.lastClaimant()).contains("rm2");
        assertThat(stored(first))
                .containsEntry("epoch", "3")
                .containsEntry("key/large", "in two parts")
                .hasSize(4);
        assertThat(text(dump())).doesNotContain("the token", "in two", "epoch").contains("format 4");
        assertThatThrownBy(veteran("rm2")::view).hasMessageContaining("store-key is missing");

        restore(formatOne());
        for (String id : List.of("rm1", "rm2")) {
            assertThatThrownBy(veteran(id)::claim).hasMessageContaining("was encrypted");
        }
    }

    private Map<String, String> copied(String id) throws Exception {
        String before = text(dump());
        Map<String, String> entries =
                texts(new ZooKeeperElections().copy(settings(OPEN), home, new SharedStoreFile(state(id))));
        assertThat(text(dump())).isEqualTo(before);
        return entries;
    }

    @Test
    void aCopyMigratesNothingAndDeposesNobody() throws Exception {
        restore(formatOne());
        assertThatThrownBy(() -> copied("rm1")).hasMessageContaining("has not used it");
        LeaderElection first = veteran("rm1");
        Map<String, String> unsealed = copied("rm1");
        assertThat(state("rm1").resolve("store-key")).doesNotExist();

        try (LeaderElection.Claim claim = first.claim()) {
            assertThat(unsealed).isEqualTo(texts(claim));
            put(claim, "large", "x".repeat(300_000));
            giveKey("rm2", Files.readString(state("rm1").resolve("store-key")));
            assertThat(copied("rm2")).isEqualTo(texts(claim));
            put(claim, "later", "1");
        }
        assertThat(state("rm2").resolve("zookeeper.properties")).doesNotExist();
    }

    @Test
    void formatTwoOpensAndItsFirstClaimKeepsEarlierVersionsOut() throws Exception {
        restore(formatOne());
        stored(veteran("rm1"));
        restore(with(dump(), ROOT, "bobbin store, format 2".getBytes(UTF_8)));

        LeaderElection upgraded = joinAsItIs("rm1", OPEN);
        upgraded.view();
        assertThat(dump().get(ROOT)).asString(UTF_8).endsWith("format 2");
        assertThat(stored(upgraded)).containsEntry("key/large", "in two parts");
        assertThat(dump().get(ROOT)).asString(UTF_8).endsWith("format 4");
    }

    @Test
    void aMigrationThatIsCutShortIsFinishedByAManagerWithAnotherKey() throws Exception {
        restore(formatOne());
        for (String id : List.of("rm1", "rm2")) {
            Files.writeString(state(id).resolve("admin-token"), "the token");
        }
        // All of the migration works but its last step, which writes the heading.
        int allButWriting = ZooDefs.Perms.ALL & ~ZooDefs.Perms.WRITE;
        stranger.setACL(ROOT, Arrays.asList(new ACL(allButWriting, ZooDefs.Ids.ANYONE_ID_UNSAFE)), -1);
        assertThatThrownBy(joinAsItIs("rm1", Map.of())::claim).hasMessageContaining("NoAuth");
        assertThat(dump()).containsKey(ROOT + "/sealed/head");
        stranger.setACL(ROOT, ZooDefs.Ids.OPEN_ACL_UNSAFE, -1);

        assertThat(stored(joinAsItIs("rm2", Map.of()))).containsEntry("key/large", "in two parts");
        assertThat(dump().keySet())
                .allSatisfy(path -> assertThatThrownBy(() -> stranger.setData(path, new byte[1], -1))
                        .isInstanceOf(KeeperException.NoAuthException.class));
    }

    @Test
    void formatOneIsNotTakenByAManagerThatNeverUsedIt() throws Exception {
        restore(formatOne());
        Files.writeString(state("rm1").resolve("admin-token"), "its own");
        assertThatThrownBy(join("rm1", OPEN)::claim).hasMessageContaining("has not used it");
        assertThatThrownBy(join("rm2", OPEN)::view).hasMessageContaining("has not used it");

        vouch("rm2");
        assertThat(stored(join("rm2", OPEN))).containsEntry("epoch", "3");
    }

    @Test
    void anAccessListThatIsSetLaterReachesEveryZnodeAndOneWhoLacksItsCredentialSaysSo() throws Exception {
        LeaderElection early = join("rm1", Map.of());
        early.stand(NO_PREPARATION);
        await().until(early::isElected);
        store(early, "large", "x".repeat(300_000));
        List<String> paths = new ArrayList<>(dump().keySet());
        paths.addAll(ZKUtil.listSubTreeBFS(stranger, "/yarn-leader-election/test/bobbin"));

        assertThat(stored(join("rm2", CLOSED))).containsOnlyKeys("large");

        assertThat(paths)
                .allSatisfy(path -> assertThatThrownBy(() -> stranger.getData(path, false, null))
                        .isInstanceOf(KeeperException.NoAuthException.class));
        assertThatThrownBy(join("rm3", OPEN)::view).hasMessageContainingAll("NoAuth", "hadoop.zk.auth");
        assertThat(stored(join("rm1", CLOSED))).containsOnlyKeys("large");
    }

    @Test
    void anAccessListThatIsSetWithTheUpgradeFromFormatOneClosesTheFenceToo() throws Exception {
        restore(formatOne());
        vouch("rm1");
        join("rm1", CLOSED).claim().close();

        assertThatThrownBy(() -> stranger.setData(ROOT + "/fence", new byte[0], -1))
                .isInstanceOf(KeeperException.NoAuthException.class);
    }

    @Test
    void anAccessListThatWouldLockItsManagerOutIsNotApplied() throws Exception {
        store(join("rm1", OPEN), "a", "1");
        assertThatThrownBy(join("rm1", Map.of("hadoop.zk.acl", "digest:other:AAAA:rwcda"))::claim)
                .hasMessageContaining("hadoop.zk.acl");
        assertThat(stored(join("rm1", OPEN))).containsOnlyKeys("a");
    }
}
