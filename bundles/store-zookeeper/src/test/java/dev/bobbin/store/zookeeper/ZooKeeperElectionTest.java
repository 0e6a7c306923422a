package dev.bobbin.store.zookeeper;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.awaitility.Awaitility.await;

import dev.bobbin.daemon.store.LeaderElection;
import dev.bobbin.daemon.store.StateFolderMirror;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Map;
import java.util.Optional;
import java.util.Random;
import org.junit.jupiter.api.Test;

class ZooKeeperElectionTest extends ServerFixture {
    private LeaderElection join(String id) throws IOException {
        return join(id, Map.of());
    }

    private static Map<String, Optional<byte[]>> entry(String key, byte[] value) {
        return Map.of(key, Optional.of(value));
    }

    @Test
    void aLaterClaimFencesTheEarlierOne() throws IOException {
        try (LeaderElection.Claim earlier = join("rm1").claim()) {
            earlier.commit(entry("a/1", new byte[] {1}));
            LeaderElection second = join("rm2");
            try (LeaderElection.Claim later = second.claim()) {
                assertThatThrownBy(() -> earlier.commit(entry("a/2", new byte[] {2})))
                        .isInstanceOf(IOException.class);
                assertThat(earlier.isHeld()).isFalse();
                assertThat(earlier.isLost()).isTrue();
                assertThat(later.read("a/")).containsOnlyKeys("a/1");
                assertThat(second.lastClaimant()).contains("rm2");
            }
        }
    }

    @Test
    void leadershipPassesToTheNextInLineAndTheClaimEndsWithIt() throws IOException {
        LeaderElection first = join("rm1");
        LeaderElection second = join("rm2");
        first.stand(NO_PREPARATION);
        await().until(first::isElected);
        second.stand(NO_PREPARATION);
        try (LeaderElection.Claim claim = first.claim()) {
            assertThat(second.isElected()).isFalse();
            first.stand(NO_PREPARATION);
            await().until(second::isElected);
            await().until(claim::isLost);
        }
    }

    @Test
    void aMirrorCarriesAJarLargerThanAMessageAndItsRemoval() throws IOException {
        byte[] jar = new byte[3 << 20];
        new Random(1).nextBytes(jar);
        Path original = Files.write(
                Files.createDirectories(home.resolve("one/plugins-v1")).resolve("big.jar"), jar);
        StateFolderMirror leader = new StateFolderMirror(home.resolve("one"));
        StateFolderMirror standby = new StateFolderMirror(Files.createDirectories(home.resolve("two")));
        LeaderElection second = join("rm2");
        try (LeaderElection.Claim claim = join("rm1").claim()) {
            leader.push(claim);
            standby.pull(second.view());
            assertThat(home.resolve("two/plugins-v1/big.jar")).hasBinaryContent(jar);

            Files.delete(original);
            leader.push(claim);
            standby.pull(second.view());
            assertThat(home.resolve("two/plugins-v1")).isEmptyDirectory();
            assertThat(server.getZKDatabase().getDataTree().approximateDataSize())
                    .isLessThan(100_000);
        }
    }

    @Test
    void aLaterFormatIsRefused() throws Exception {
        LeaderElection member = join("rm1");
        member.claim().close();
        server.getZKDatabase()
                .getDataTree()
                .setData("/rmstore/bobbin/test", "bobbin store, format 5".getBytes(UTF_8), 1, server.getZxid(), 0);
        assertThatThrownBy(member::claim).hasMessageContaining("format 5, from a later version");
    }

    @Test
    void whatAManagerHadBeforeItJoinedIsSetAside() throws IOException {
        Path veteran = Files.createDirectories(home.resolve("veteran"));
        Files.writeString(veteran.resolve("labels.properties"), "its own");
        Files.writeString(Files.createDirectories(home.resolve("new")).resolve("policies.properties"), "defaults");
        try (LeaderElection.Claim claim = join("rm2").claim()) {
            new StateFolderMirror(home.resolve("new")).push(claim);
            new StateFolderMirror(veteran).pull(join("rm1").view());
        }
        assertThat(veteran.resolve("policies.properties")).hasContent("defaults");
        assertThat(veteran.resolve("before-ha/labels.properties")).hasContent("its own");
    }
}
