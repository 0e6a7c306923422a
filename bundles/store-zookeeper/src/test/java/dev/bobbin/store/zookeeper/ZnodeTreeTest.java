package dev.bobbin.store.zookeeper;

import static org.assertj.core.api.Assertions.assertThat;

import dev.bobbin.daemon.store.Store;
import java.io.IOException;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.Optional;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

class ZnodeTreeTest extends ServerFixture {
    private Store open() throws IOException {
        return new ZooKeeperTrees().open(settings(Map.of("yarn.resourcemanager.cluster-id", "")), home, "/some/root");
    }

    @Test
    void readingMakesNothing() throws Exception {
        try (Store tree = open()) {
            assertThat(tree.read("")).isEmpty();
            assertThat(tree.get("a")).isEmpty();
        }
        assertThat(stranger.exists("/some", false)).isNull();
    }

    @Test
    void aCommitMakesParentsWithoutDataAndMayBeLargerThanARequest() throws Exception {
        Map<String, Optional<byte[]>> changes = new LinkedHashMap<>();
        IntStream.range(0, 30).forEach(index -> changes.put("a/" + index + "/b", Optional.of(new byte[100_000])));
        changes.put("a/0/b", Optional.of(new byte[1_000_000]));
        try (Store tree = open()) {
            tree.commit(changes);
            assertThat(stranger.getData("/some/root/a/7", false, null)).isNull();
            assertThat(tree.read("a/")).hasSize(60);

            changes.clear();
            changes.put("a/7/b", Optional.empty());
            changes.put("a/7", Optional.empty());
            changes.put("never", Optional.empty());
            changes.put("a/8", Optional.of(new byte[] {8}));
            tree.commit(changes);
            assertThat(tree.read("")).hasSize(59).doesNotContainKey("a/7").containsEntry("a/8", new byte[] {8});
        }
    }
}
