package dev.bobbin.node.executor;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.nio.charset.StandardCharsets.UTF_16;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.bobbin.api.device.DeviceNumber;
import dev.bobbin.api.settings.ConfigurationException;
import dev.bobbin.api.settings.Setting;
import dev.bobbin.api.settings.Settings;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.List;
import java.util.Optional;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class ExecutorFileTest {

    @TempDir
    Path folder;

    private static Settings settings(String... assignments) {
        return new Settings(Arrays.stream(assignments)
                .map(each -> each.split("=", 2))
                .map(pair -> new Setting(pair[0], pair[1], "yarn-site.xml:1"))
                .toList());
    }

    private static Optional<String> objection(String text, String type, int major, int minor) {
        return DeviceRules.of(new ExecutorFile(Path.of("container-executor.cfg"), text))
                .get(type)
                .objection(List.of(new DeviceNumber(false, major, minor)));
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "[gpu]\nmodule.enabled=true\ngpu.allowed-device-minor-numbers=0,2\n",
                "\uFEFF[gpu]\r\nmodule.enabled=true\r\ngpu.allowed-device-minor-numbers=0,2",
                "min.user.id=1000#no system users\n\n[ GPU ]\n  Module.Enabled = TRUE\n\tgpu.allowed-device-minor-numbers = 0, 2, # not 1",
                "[gpu]\nmodule.enabled=1\nmodule.enabled=0\n[docker]\n[gpu]\ngpu.allowed-device-minor-numbers=\u00A00,2"
            })
    void oneFileReadsTheSameHoweverItIsTyped(String text) {
        assertThat(objection(text, "yarn.io/gpu", 195, 0)).isEmpty();
        assertThat(objection(text, "yarn.io/gpu", 195, 2)).isEmpty();
        assertThat(objection(text, "yarn.io/gpu", 195, 1).orElseThrow()).contains("Minor number 1", "[gpu]");
        assertThat(objection(text, "yarn.io/fpga", 246, 0).orElseThrow()).contains("module.enabled", "[fpga]");
    }

    @Test
    void aMajorNumberCountsOnceTheOperatorGivesNumbers() {
        String enabled = "[fpga]\nmodule.enabled=true\n";

        assertThat(objection(enabled, "yarn.io/fpga", 240, 0)).isEmpty();
        assertThat(objection(enabled + "fpga.major-device-number=240", "yarn.io/fpga", 240, 0))
                .isEmpty();
        assertThat(objection(enabled + "fpga.allowed-device-minor-numbers=0", "yarn.io/fpga", 240, 0)
                        .orElseThrow())
                .contains("Major number 240", "fpga.major-device-number");
    }

    @Test
    void aMistakeIsNamedWithItsLine() {
        assertThatThrownBy(() -> objection("[gpu\nmodule.enabled: true", "yarn.io/gpu", 195, 0))
                .isInstanceOf(ConfigurationException.class)
                .hasMessageContainingAll("container-executor.cfg:1: '[gpu'", "container-executor.cfg:2:");
        assertThatThrownBy(() -> objection("[gpu]\nmodule.enabled=yes", "yarn.io/gpu", 195, 0))
                .hasMessageContainingAll("container-executor.cfg:2", "'yes' is neither true nor false");
        assertThatThrownBy(() -> objection("[gpu]\ngpu.allowed-device-minor-numbers=0-3", "yarn.io/gpu", 195, 0))
                .hasMessageContainingAll("container-executor.cfg:2", "'0-3' is not a valid number");
        assertThatThrownBy(() -> objection("[gpu]\ngpu.allowed-devices-minor-numbers=0", "yarn.io/gpu", 195, 0))
                .hasMessageContainingAll("container-executor.cfg:2", "did you mean gpu.allowed-device-minor-numbers?");
    }

    @Test
    void aFileThatCannotBeReadIsNeverIgnored() throws IOException {
        assertThat(ExecutorFile.find(settings(), folder)).isEmpty();
        assertThatThrownBy(() -> ExecutorFile.find(settings("bobbin.nodemanager.container-executor-cfg=gone"), folder))
                .hasMessageContaining(folder.resolve("gone") + " does not exist");

        Path file = Files.writeString(folder.resolve("container-executor.cfg"), "[gpu]", UTF_16);
        assertThatThrownBy(() -> ExecutorFile.find(settings(), folder)).hasMessageContaining("is not UTF-8");

        Files.writeString(file, "# für Zoë\n[gpu]\nmodule.enabled=true", ISO_8859_1);
        assertThat(ExecutorFile.find(settings(), folder)
                        .orElseThrow()
                        .section("gpu")
                        .isOn("module.enabled"))
                .isTrue();
    }

    @Test
    void anExecutorThatIsNotHadoopsIsRefused() {
        assertThatThrownBy(() ->
                        LinuxExecutor.isConfigured(settings("yarn.nodemanager.container-executor.class=com.acme.Jail")))
                .hasMessageContaining("'com.acme.Jail' is not supported");
    }
}
