package dev.bobbin.node.daemon;

import static org.assertj.core.api.Assertions.assertThat;

import dev.bobbin.api.cluster.ContainerId;
import dev.bobbin.api.cluster.ExitStatus;
import dev.bobbin.node.disk.FileTrees;
import dev.bobbin.node.port.Exit;
import java.io.IOException;
import java.io.RandomAccessFile;
import java.lang.ref.Reference;
import java.nio.MappedByteBuffer;
import java.nio.channels.FileChannel;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.stream.Stream;
import org.junit.jupiter.api.Assumptions;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** What a container is charged for, and what it is not. */
class MemoryCheckTest extends NodeFixture {
    private static final String NO_CGROUPS = "bobbin.nodemanager.cgroups=none";
    /** Leaves bash with some 20 MB. */
    private static final String HOLD = "printf -v held %20000000s; ";

    private static final String FORKS = "for each in 1 2 3 4 5 6 7 8 9 10; do (sleep 100; :) & done; ";
    private static final String STAY = "echo ready; sleep 100; :";

    /** Maps 200 MB of a file, and touches every page. */
    public static final class Mapper {
        private Mapper() {}

        public static void main(String[] arguments) throws IOException, InterruptedException {
            try (RandomAccessFile file = new RandomAccessFile(arguments[0], "rw")) {
                MappedByteBuffer pages = file.getChannel().map(FileChannel.MapMode.READ_WRITE, 0, 200 << 20);
                pages.load();
                System.out.println("ready");
                Thread.sleep(100_000);
                Reference.reachabilityFence(pages);
            }
        }
    }

    private void startWatching(String... settings) throws IOException {
        startNode(Stream.concat(Stream.of(NM + "container-monitor.interval-ms=50"), Stream.of(settings))
                .toArray(String[]::new));
    }

    private static Job mapping(Path file) throws Exception {
        Path classes = Path.of(
                Mapper.class.getProtectionDomain().getCodeSource().getLocation().toURI());
        return Job.script("'%s/bin/java' -Xmx16m -Xint -cp '%s' '%s' '%s'"
                        .formatted(System.getProperty("java.home"), classes, Mapper.class.getName(), file))
                .memory(128);
    }

    /** Once it has ended another container for being too large, the monitor has looked at this one too. */
    private void assertSurvives(ContainerId container) throws Exception {
        awaitReady(container);
        for (int round = 0; round < 2; round++) {
            assertThat(run(Job.script(HOLD + STAY).memory(12)).status())
                    .isIn(ExitStatus.PHYSICAL_MEMORY_EXCEEDED, ExitStatus.VIRTUAL_MEMORY_EXCEEDED);
        }
        assertThat(ports.manager.status(container).exit()).isNull();
    }

    @Test
    void pagesThatForksShareCountOnce() throws Exception {
        startWatching();

        assertSurvives(start(Job.script(HOLD + FORKS + STAY).memory(100)));
        await().untilAsserted(() -> assertThat(
                        lastHeartbeat().utilisation().containers().physicalMemory())
                .isBetween(19L, 80L));
    }

    @Test
    void addressesThatForksShareCountOnce() throws Exception {
        startWatching(NM + "vmem-check-enabled=true", NM + "pmem-check-enabled=false");

        assertSurvives(start(Job.script(HOLD + FORKS + STAY).memory(100)));
    }

    @Test
    void whatForksHoldOfTheirOwnAddsUp() throws Exception {
        startWatching();

        Exit exit = run(Job.script("for each in 1 2 3 4 5 6; do (" + HOLD + "sleep 100; :) & done; wait")
                .memory(100));

        assertThat(exit.status()).isEqualTo(ExitStatus.PHYSICAL_MEMORY_EXCEEDED);
    }

    @Test
    void aMappedFileDoesNotCount() throws Exception {
        Assumptions.assumeFalse(Files.getFileStore(home).type().equals("tmpfs"), "the temporary folder is in memory");
        startWatching();

        assertSurvives(start(mapping(home.resolve("data"))));
    }

    @Test
    void sharedMemoryCounts() throws Exception {
        startWatching();
        Path shared = Files.createTempFile(Path.of("/dev/shm"), "bobbin-test", "");
        try {
            Assumptions.assumeTrue(Files.getFileStore(shared).getUsableSpace() > 256 << 20, "/dev/shm is too small");

            assertThat(run(mapping(shared)).status()).isEqualTo(ExitStatus.PHYSICAL_MEMORY_EXCEEDED);
        } finally {
            Files.delete(shared);
        }
    }

    @Test
    void aDaemonThatIsKnownByItsMarkAloneCounts() throws Exception {
        startWatching(NO_CGROUPS);

        Exit exit = run(Job.script("(setsid bash -c '" + HOLD + "sleep 100; :' &); sleep 100")
                .memory(12));

        assertThat(exit.status()).isEqualTo(ExitStatus.PHYSICAL_MEMORY_EXCEEDED);
    }

    @ParameterizedTest
    @ValueSource(strings = {"auto", "none"})
    void aCopiedMarkChargesNothingToItsOwner(String cgroups) throws Exception {
        startWatching("bobbin.nodemanager.cgroups=" + cgroups);
        ContainerId owner = start(Job.script("ulimit -x; " + STAY).memory(12));

        awaitReady(start(Job.script("ulimit -S -x " + awaitReady(owner).get(0) + "; " + HOLD + STAY)
                .of("eve", 2)));

        assertSurvives(owner);
    }

    @Test
    void norDoesItOnAnotherAccountsProcessOutsideAnyContainer() throws Exception {
        Host.assumeRoot();
        FileTrees.permit(home, "rwxr-xr-x");
        startWatching(NO_CGROUPS, "bobbin.nodemanager.container-user=");
        ContainerId owner = start(Job.script("ulimit -x; " + STAY).memory(12));

        Process stranger = new ProcessBuilder(
                        "bash", "-c", "ulimit -S -x " + awaitReady(owner).get(0) + "; " + HOLD + "echo; read")
                .start();
        try {
            assertThat(stranger.getInputStream().read()).isEqualTo('\n');
            assertSurvives(owner);
        } finally {
            stranger.destroyForcibly();
        }
    }
}
