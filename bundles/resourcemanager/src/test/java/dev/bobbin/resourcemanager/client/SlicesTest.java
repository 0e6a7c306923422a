package dev.bobbin.resourcemanager.client;

import static org.assertj.core.api.Assertions.assertThat;

import dev.bobbin.cluster.Cluster;
import dev.bobbin.cluster.ClusterLoop;
import dev.bobbin.cluster.protocol.ClusterSettings;
import dev.bobbin.config.Configuration;
import dev.bobbin.kernel.KernelClock;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class SlicesTest {
    private final AtomicInteger turns = new AtomicInteger();
    private ClusterLoop loop;
    private Slices slices;

    @BeforeEach
    void start(@TempDir Path conf) {
        Configuration configuration = Configuration.load(conf);
        ClusterSettings settings = ClusterSettings.from(configuration.settings(), configuration.resourceTypes());
        loop = ClusterLoop.start(new Cluster(settings, KernelClock.system()));
        slices = new Slices(loop.fencedBy(turns::incrementAndGet));
    }

    @AfterEach
    void stop() {
        loop.close();
    }

    private static Stream<Integer> keys(int count) {
        return IntStream.range(0, count).boxed();
    }

    @Test
    void aLongListComesWholeAndInOrderInFewTurns() {
        Stream<Integer> even =
                slices.fetch(keys(5000), (cluster, key) -> Optional.of(key).filter(each -> each % 2 == 0));

        assertThat(even.toList()).isEqualTo(keys(2500).map(half -> 2 * half).toList());
        assertThat(turns.get()).isBetween(5, 500);
    }

    @Test
    void aSlowEntryEndsItsTurnAndNothingIsFetchedBeforeItIsRead() {
        Stream<Integer> slow = slices.fetch(keys(5000), (cluster, key) -> {
            long end = System.nanoTime() + Duration.ofMillis(3).toNanos();
            while (System.nanoTime() - end < 0) {
                Thread.onSpinWait();
            }
            return Optional.of(key);
        });

        assertThat(slow.limit(3).toList()).isEqualTo(List.of(0, 1, 2));
        assertThat(turns).hasValue(3);
    }
}
