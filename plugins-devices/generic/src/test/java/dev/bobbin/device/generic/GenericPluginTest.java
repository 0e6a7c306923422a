package dev.bobbin.device.generic;

import static dev.bobbin.testkit.conformance.DeviceBench.container;
import static dev.bobbin.testkit.conformance.DeviceBench.whole;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIOException;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.bobbin.api.device.Device;
import dev.bobbin.api.device.DeviceAccess;
import dev.bobbin.api.device.DeviceDriver;
import dev.bobbin.api.settings.ConfigurationException;
import dev.bobbin.testkit.TextFuzzer;
import dev.bobbin.testkit.conformance.DeviceBench;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class GenericPluginTest {
    private static final String PREFIX = "bobbin.nodemanager.generic-devices.";
    private static final String TPU = PREFIX + "example.com/tpu.";
    private static final String CAMERA = PREFIX + "camera.";

    private final GenericPlugin plugin = new GenericPlugin();
    private final Path folder;
    private final DeviceBench bench;

    GenericPluginTest(@TempDir Path folder) {
        this.folder = folder;
        bench = new DeviceBench(folder).set("yarn.resource-types", "example.com/tpu,camera");
        Stream.of("accel10", "accel2", "accel0", "control").forEach(name -> bench.write("dev/" + name, ""));
    }

    private DeviceDriver driver() {
        return plugin.create(bench.context());
    }

    private DeviceDriver printing(String output) {
        bench.write("output", output);
        bench.script("find", "cat output");
        bench.set(CAMERA + "script", "find");
        return driver();
    }

    @Test
    void conforms() throws Exception {
        bench.set(TPU + "files", folder + "/dev/accel*")
                .set(CAMERA + "script", bench.script("find", "echo front; echo back"));

        assertThat(bench.checksNotPassed(plugin)).isEmpty();
    }

    @Test
    void runsOnlyWhenATypeIsConfigured() {
        assertThat(plugin.isEnabled(bench.context().settings())).isFalse();
        assertThat(plugin.isEnabled(
                        bench.set(TPU + "files", "/dev/accel*").context().settings()))
                .isTrue();
    }

    @Test
    void eachFileIsOneDeviceHoweverManyNamesItHas() throws IOException {
        Files.createSymbolicLink(folder.resolve("dev/link"), Path.of("accel2"));
        Files.createDirectory(folder.resolve("dev/accel"));
        bench.set(TPU + "files", "\n %1$s/d?v/accel*,\n %1$s/dev/{link,missing}, %1$s/nowhere/*".formatted(folder));
        DeviceDriver driver = driver();
        assertThat(driver.discover())
                .flatMap(Device::nodes)
                .map(file -> file.getFileName().toString())
                .containsExactly("accel0", "accel2", "accel10");

        bench.write("dev/accel3", "");

        assertThat(driver.discover()).hasSize(4);
    }

    @Test
    void aHolderIsToldOfItsOwnAndOfNoneOfTheOtherType() throws IOException {
        bench.set(TPU + "files", folder + "/dev/accel[02]")
                .set(TPU + "shared-files", folder + "/dev/control")
                .set(CAMERA + "variable", "CAMERAS");
        DeviceDriver driver = printing("front");
        List<Device> tpus = driver.discover().stream()
                .filter(device -> !device.resourceType().equals("camera"))
                .toList();

        DeviceAccess access = driver.prepare(whole(tpus), container(false, true));

        assertThat(access.environment())
                .isEqualTo(Map.of(
                        "BOBBIN_DEVICES_EXAMPLE_COM_TPU",
                        "%1$s/dev/accel0,%1$s/dev/accel2".formatted(folder),
                        "CAMERAS",
                        ""));
        assertThat(access.sharedNodes()).containsExactly(folder.resolve("dev/control"));
    }

    @ParameterizedTest
    @ValueSource(strings = {"\n", "\r\n", " \t\n\n"})
    void aScriptGivesFilesAttributesAndHealth(String lineEnd) throws IOException {
        String output = String.join(
                lineEnd,
                "\ufeff# cameras",
                "front\t/dev/video0 /dev/media0 model=\"Eye #2\" # new",
                "back withheld=\"lens cracked\"",
                "/dev/video9");

        assertThat(printing(output).discover())
                .containsExactly(
                        new Device(
                                "front",
                                "camera",
                                List.of(Path.of("/dev/video0"), Path.of("/dev/media0")),
                                Map.of("model", "Eye #2"),
                                Optional.empty()),
                        Device.of("back", "camera", List.of()).withheldBecause("lens cracked"),
                        Device.of("/dev/video9", "camera", List.of(Path.of("/dev/video9"))));
    }

    @ParameterizedTest
    @CsvSource(
            delimiter = '|',
            value = {
                "front | same id",
                "a,b | must start with an id",
                "b model=Eye 2 | double quotes around",
                "b model=\"Eye | not closed",
                "b /dev/x,/dev/y | neither one absolute path",
                "No cameras found | neither one absolute path"
            })
    void aBadLineIsQuotedWithItsNumber(String line, String cause) {
        assertThatIOException()
                .isThrownBy(printing("front\n" + line)::discover)
                .withMessageContainingAll("Line 2", line, cause);
    }

    @Test
    void tooManyDevicesAreRefused() {
        String ids = IntStream.rangeClosed(0, GenericDriver.MOST_DEVICES)
                .mapToObj(Integer::toString)
                .collect(Collectors.joining("\n"));

        assertThatIOException().isThrownBy(printing(ids)::discover).withMessageContaining("4097 devices");
    }

    @Test
    void aScriptThatFailsFromTheStartShowsItsCause() throws IOException {
        bench.set(TPU + "files", folder + "/dev/accel0");
        DeviceDriver driver = printing("front");
        bench.script("find", "exit 3");
        assertThat(driver.discover().get(0).withheld().orElseThrow()).contains("exit code 3");
    }

    @Test
    void outputThatCouldGiveOutABadOrASharedDeviceIsRefused() {
        assertThatThrownBy(() -> printing("a /dev/card0\nb /dev/card0").discover())
                .hasMessageContaining("the same files");
        assertThatThrownBy(() -> printing("a Withheld=false").discover()).hasMessageContaining("takes the cause");
    }

    @Test
    void aFailingScriptWithholdsOnlyItsOwnTypeAndWarnsOnce() throws IOException {
        bench.set(TPU + "files", folder + "/dev/accel0");
        DeviceDriver driver = printing("front");
        driver.discover();
        bench.script("find", "echo unplugged >&2; exit 4");
        driver.discover();

        List<Device> devices = driver.discover();

        assertThat(devices.get(0).withheld().orElseThrow()).contains("exit code 4", "unplugged");
        assertThat(devices.get(1).withheld()).isEmpty();
        assertThat(bench.warnings()).singleElement().asString().contains("unplugged");
    }

    @ParameterizedTest
    @CsvSource(
            delimiter = '|',
            value = {
                "camera.file | /dev/x | files",
                "camara.files | /dev/x | camera",
                "vcores.files | /dev/x | no custom resource type",
                "camera.files | video* | not an absolute path",
                "camera.files | /dev/x /dev/y | put commas between",
                "camera.files | /dev/video[0 | not a valid pattern",
                "camera.variable | CAMERAS | set one of"
            })
    void aBadSettingIsNamed(String key, String value, String cause) {
        bench.set(PREFIX + key, value);

        assertThatThrownBy(this::driver)
                .isInstanceOf(ConfigurationException.class)
                .hasMessageContainingAll(PREFIX + key, cause);
    }

    @Test
    void anyOutputOfAScriptGivesDevicesOrAClearError() {
        TextFuzzer.check(
                1,
                new DiscoveryScript("tpu", Path.of("find-tpus"), Duration.ZERO)::parse,
                IOException.class,
                "a0 /dev/a0 model=\"T 1\" # first\n/dev/a1 withheld=hot\n");
    }
}
