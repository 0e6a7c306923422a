package dev.bobbin.node.daemon;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.bobbin.api.cluster.ContainerId;
import dev.bobbin.api.cluster.ExitStatus;
import dev.bobbin.daemon.store.LocalStores;
import dev.bobbin.daemon.store.Store;
import dev.bobbin.daemon.store.StoreCopy;
import dev.bobbin.node.NodeManager;
import dev.bobbin.node.disk.FileTrees;
import dev.bobbin.node.port.Exit;
import dev.bobbin.node.port.RefusedException;
import dev.bobbin.store.sqlite.SqliteStores;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.SortedMap;
import java.util.concurrent.ConcurrentHashMap;
import org.junit.jupiter.api.Test;

/** A node goes on without any one of its data disks, and starts nothing that it cannot record. */
class DiskLossTest extends NodeFixture {
    private static final String SUPERVISED = NM + "recovery.supervised=";
    private static final String DEFAULT_FOLDER = NM + "recovery.dir=";

    private final Set<String> committed = ConcurrentHashMap.newKeySet();
    private volatile boolean isFull;

    private final class FillableStores implements LocalStores {
        @Override
        public Store open(Path directory) throws IOException {
            return new FillableStore(directory);
        }

        @Override
        public StoreCopy copy(Path directory) {
            throw new UnsupportedOperationException();
        }
    }

    private final class FillableStore implements Store {
        private final Store real;

        FillableStore(Path directory) throws IOException {
            real = new SqliteStores().open(directory);
        }

        @Override
        public SortedMap<String, byte[]> read(String prefix) throws IOException {
            return real.read(prefix);
        }

        @Override
        public void commit(Map<String, Optional<byte[]>> changes) throws IOException {
            if (isFull) {
                throw new IOException("Its disk is full.");
            }
            real.commit(changes);
            committed.addAll(changes.keySet());
        }

        @Override
        public String place() {
            return real.place();
        }

        @Override
        public void close() {
            real.close();
        }
    }

    private String directories(String kind, String... names) {
        return NM + kind + "-dirs=" + home + "/" + String.join("," + home + "/", names);
    }

    /** Nothing under a plain file can be read or written, even by root. */
    private void lose(String disk) throws IOException {
        FileTrees.delete(home.resolve(disk));
        Files.createFile(home.resolve(disk));
    }

    private ContainerId held() throws RefusedException {
        return start(Job.script("echo $PWD; echo ready; until [ -e " + home + "/go ]; do sleep 0.05; done; exit 5"));
    }

    @Test
    void everyContainerOutlivesARestartWithoutTheFirstDisk() throws Exception {
        startNode(SUPERVISED, DEFAULT_FOLDER, directories("local", "a", "b"));
        List<ContainerId> containers = List.of(held(), held());
        assertThat(containers).flatMap(this::awaitReady).anyMatch(work -> work.startsWith(home + "/a/"));
        node.close();
        lose("a");

        startNode(SUPERVISED, DEFAULT_FOLDER, directories("local", "a", "b"));
        assertThat(node.status().isHealthy()).isTrue();
        node.close();
        startNode(DEFAULT_FOLDER, directories("local", "b"));
        Files.createFile(home.resolve("go"));

        assertThat(containers).map(container -> exitOf(container).status()).containsExactly(5, 5);
    }

    @Test
    void launchesAvoidDisksThatHaveJustFailed() throws Exception {
        startNode(directories("local", "a", "b"), directories("log", "c", "d"));
        lose("a");
        lose("c");

        for (int turn = 0; turn < 2; turn++) {
            assertThat(output(Job.script("echo $PWD $LOG_DIRS")).split(" "))
                    .satisfiesExactly(
                            work -> assertThat(work).startsWith(home + "/b/"),
                            logs -> assertThat(logs).startsWith(home + "/d/"));
        }
        assertThat(node.status().isHealthy()).isTrue();
    }

    @Test
    void aStoreInALocalDirectoryIsCarriedOverWithItsContainers() throws Exception {
        startNode(SUPERVISED, NM + "recovery.dir=" + local());
        ContainerId container = held();
        awaitReady(container);
        node.close();

        startNode(SUPERVISED, DEFAULT_FOLDER);
        assertThat(local().resolve("bobbin-store")).isSymbolicLink();
        assertThat(local().resolve("bobbin-store/store.db")).exists();
        node.close();
        startNode(DEFAULT_FOLDER);
        Files.createFile(home.resolve("go"));

        assertThat(exitOf(container).status()).isEqualTo(5);
    }

    @Test
    void nodesThatShareAStateDirectoryKeepTheirOwnContainers() throws Exception {
        startNode(SUPERVISED, DEFAULT_FOLDER);
        ContainerId container = held();
        awaitReady(container);
        node.close();

        try (NodeManager other = RunningNodeManager.start(
                configuration(DEFAULT_FOLDER, directories("local", "a"), directories("log", "b")),
                0,
                new FakePorts(),
                stores,
                plugins)) {
            assertThat(other.containers()).isEmpty();
            startNode(DEFAULT_FOLDER);
        }
        Files.createFile(home.resolve("go"));

        assertThat(exitOf(container).status()).isEqualTo(5);
    }

    @Test
    void aRecoveryFolderThatCannotBeUsedIsNamed() throws Exception {
        lose("state");
        assertThatThrownBy(() -> startNode(DEFAULT_FOLDER))
                .hasMessageContainingAll(home + "/state", "yarn.nodemanager.recovery.dir");
    }

    @Test
    void aFailedStoreRefusesStartsSparesWhatRunsAndRecovers() throws Exception {
        stores = new FillableStores();
        startNode();
        ContainerId running = held();
        awaitReady(running);

        isFull = true;
        for (int attempt = 0; attempt < 2; attempt++) {
            assertThatThrownBy(() -> start(Job.script("touch " + home + "/unrecorded")))
                    .isInstanceOf(RefusedException.class)
                    .hasMessage("The node cannot record containers. Its disk is full.");
        }
        assertThat(node.status().isHealthy()).isFalse();
        await().until(() -> lastHeartbeat().health().report().contains("disk is full"));
        assertThat(ports.heartbeats).allMatch(beat -> beat.health().healthy());
        await().until(() -> !lastHeartbeat().takesContainers());

        Files.createFile(home.resolve("go"));
        assertThat(exitOf(running).status()).isEqualTo(5);
        await().until(() -> !lastHeartbeat().health().healthy());

        isFull = false;
        await().until(() ->
                lastHeartbeat().health().healthy() && lastHeartbeat().takesContainers());
        assertThat(output(Job.script("echo again"))).isEqualTo("again");
        assertThat(home.resolve("unrecorded")).doesNotExist();
    }

    @Test
    void aStopIsRecordedBeforeItIsAnswered() throws Exception {
        stores = new FillableStores();
        startNode();
        ContainerId container = held();
        awaitReady(container);

        ports.manager.stop(container, new Exit(ExitStatus.STOPPED_BY_MASTER, "Enough"));

        assertThat(committed).contains("stop/" + container);
    }

    @Test
    void anIdleNodeNoticesThatItsStoreHasFailed() throws Exception {
        stores = new FillableStores();
        startNode(NM + "disk-health-checker.interval-ms=20");
        isFull = true;
        await().until(() -> !lastHeartbeat().health().healthy());
    }
}
