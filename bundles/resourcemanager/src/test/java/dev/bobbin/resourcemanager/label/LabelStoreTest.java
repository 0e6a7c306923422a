package dev.bobbin.resourcemanager.label;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.bobbin.api.cluster.NodeId;
import dev.bobbin.api.resource.ResourceTypes;
import dev.bobbin.api.settings.Settings;
import dev.bobbin.cluster.Cluster;
import dev.bobbin.cluster.ClusterLoop;
import dev.bobbin.cluster.protocol.ClusterSettings;
import dev.bobbin.cluster.protocol.Labelling;
import dev.bobbin.kernel.KernelClock;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Map;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class LabelStoreTest {
    @TempDir
    Path state;

    private ClusterLoop kernel;

    private LabelStore restart() throws IOException {
        stop();
        KernelClock clock = KernelClock.system();
        kernel = ClusterLoop.start(new Cluster(ClusterSettings.from(Settings.EMPTY, ResourceTypes.DEFAULT), clock));
        return new LabelStore(kernel, state);
    }

    @AfterEach
    void stop() {
        if (kernel != null) {
            kernel.close();
        }
    }

    private Labelling inForce() {
        return kernel.call(k -> k.labels().current());
    }

    @Test
    void everythingSurvivesARestartWhateverItsHostIsCalled() throws IOException {
        String host = "[::1], a=\u00e9";
        Labelling labelling = new Labelling(
                Map.of("gpu", true, "ssd", false),
                Map.of(new NodeId(host, 0), "gpu", new NodeId(host, 8041), ""),
                Map.of(host, Map.of("rm.yarn.io/os", "", "rm.yarn.io/cuda", "12.4")));
        restart().update(before -> labelling);
        restart();
        assertThat(inForce()).isEqualTo(labelling);
    }

    @Test
    void whatCannotBeWrittenIsNotInForce() throws IOException {
        LabelStore store = restart();
        Files.createDirectories(state.resolve("labels.properties.next/obstacle"));
        assertThatThrownBy(() -> store.update(before -> before.declaring("gpu", true)))
                .hasMessageContaining("Nothing has changed");
        assertThat(inForce()).isEqualTo(Labelling.NONE);
    }

    @Test
    void aDamagedFileStopsTheStart() throws IOException {
        Files.writeString(state.resolve("labels.properties"), "format=1\npartition,1,host=nowhere\n");
        assertThatThrownBy(this::restart).hasMessageContaining("labels.properties is damaged");
    }
}
