package dev.bobbin.device.simulated;

import static dev.bobbin.testkit.conformance.DeviceBench.container;
import static dev.bobbin.testkit.conformance.DeviceBench.whole;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.entry;

import dev.bobbin.api.device.Device;
import dev.bobbin.api.device.DeviceDriver;
import dev.bobbin.api.settings.ConfigurationException;
import dev.bobbin.testkit.conformance.DeviceBench;
import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class SimulatedGpuPluginTest {
    private static final String COUNT = "bobbin.nodemanager.simulated-gpus";

    private final SimulatedGpuPlugin plugin = new SimulatedGpuPlugin();
    private final DeviceBench bench;

    SimulatedGpuPluginTest(@TempDir Path folder) {
        bench = new DeviceBench(folder);
    }

    @Test
    void conforms() throws Exception {
        assertThat(bench.set(COUNT, 4).checksNotPassed(plugin)).isEmpty();
    }

    @Test
    void runsOnlyWhenAskedFor() {
        assertThat(plugin.isEnabled(bench.context().settings())).isFalse();
        assertThat(plugin.isEnabled(bench.set(COUNT, 0).context().settings())).isFalse();
        assertThat(plugin.isEnabled(bench.set(COUNT, 1).context().settings())).isTrue();
    }

    @Test
    void theGpusAreLabelledAndNameNoRealOne() throws IOException {
        DeviceDriver driver = plugin.create(bench.set(COUNT, 3).context());
        List<Device> gpus = driver.discover();

        assertThat(gpus)
                .map(gpu -> gpu.attributes().get("model"))
                .containsExactly("simulated", "simulated", "simulated");
        assertThat(driver.prepare(whole(gpus.subList(1, 3)), container(false, true))
                        .environment())
                .containsExactly(entry("CUDA_VISIBLE_DEVICES", "simulated-1,simulated-2"));
    }

    @ParameterizedTest
    @ValueSource(strings = {"-1", "two", "1025"})
    void aBadCountIsRefused(String count) {
        assertThatThrownBy(() -> plugin.create(bench.set(COUNT, count).context()))
                .isInstanceOf(ConfigurationException.class)
                .hasMessageContainingAll(COUNT, count);
    }

    @Test
    void theyCannotBeMixedWithRealOnes() {
        bench.set(COUNT, 2).set("yarn.nodemanager.resource-plugins", "yarn.io/gpu");

        assertThatThrownBy(() -> plugin.create(bench.context())).hasMessageContaining("cannot mix");
    }
}
