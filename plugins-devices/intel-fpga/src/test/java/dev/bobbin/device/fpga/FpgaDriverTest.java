package dev.bobbin.device.fpga;

import static dev.bobbin.testkit.conformance.DeviceBench.container;
import static dev.bobbin.testkit.conformance.DeviceBench.whole;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatCode;
import static org.assertj.core.api.Assertions.assertThatIOException;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.bobbin.api.device.Device;
import dev.bobbin.api.device.DeviceAccess;
import dev.bobbin.api.device.DeviceDriver;
import dev.bobbin.api.device.DeviceShare;
import dev.bobbin.api.device.DeviceUser;
import dev.bobbin.api.settings.ConfigurationException;
import dev.bobbin.testkit.conformance.DeviceBench;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class FpgaDriverTest {
    private static final String PREFIX = "yarn.nodemanager.resource-plugins.fpga.";

    private final Path folder;
    private final DeviceBench bench;

    /** The stand-in fails to program a file that says "bad", and notes each call. */
    FpgaDriverTest(@TempDir Path folder) {
        this.folder = folder;
        bench = new DeviceBench(folder);
        Path aocl = bench.script("sdk/bin/aocl", """
                if [ "$1" = diagnose ]; then cat diagnosis; exit 1; fi
                echo "$2 ${3##*/}" >>programmed
                if grep -q bad "$3"; then echo "Reprogramming $2"; echo "CRC mismatch" >&2; exit 3; fi
                """);
        bench.write("programmed", "");
        diagnose("Passed", "Passed", "Passed");
        bench.set("yarn.nodemanager.resource-plugins", "yarn.io/fpga")
                .set(PREFIX + "path-to-discovery-executables", aocl)
                .set("bobbin.nodemanager.device-folder", folder);
    }

    private void diagnose(String... states) {
        bench.write(
                "diagnosis",
                IntStream.range(0, states.length)
                        .mapToObj(n -> "--- acl%1$d ---\ncard%1$d %2$s Example (card%1$d)\nDIAGNOSTIC_PASSED\n"
                                .formatted(n, states[n]))
                        .collect(Collectors.joining()));
    }

    private DeviceDriver driver() {
        return started(new IntelFpgaPlugin().create(bench.context()));
    }

    private DeviceDriver started(DeviceDriver driver) {
        assertThatCode(() -> driver.start(bench.host(() -> {}))).doesNotThrowAnyException();
        return driver;
    }

    private DeviceUser wanting(String id, String bytes) {
        return container(
                Map.of("REQUESTED_FPGA_IP_ID", id),
                Map.of(id + ".aocx", bench.write(bytes + "/" + id + ".aocx", bytes)));
    }

    /** Takes one container through its life, and gives its board. */
    private static String run(DeviceDriver driver, DeviceUser user) throws IOException {
        List<DeviceShare> shares = whole(driver.choose(driver.discover(), 1, user));
        DeviceAccess access = driver.prepare(shares, user);
        driver.release(shares);
        return access.environment().getOrDefault("BOBBIN_FPGA_DEVICES", "");
    }

    private List<String> programmed() throws IOException {
        return Files.readAllLines(folder.resolve("programmed"));
    }

    @Test
    void conforms() throws Exception {
        assertThat(bench.checksNotPassed(new IntelFpgaPlugin())).isEmpty();
    }

    @Test
    void aoclIsFoundThroughTheSdksVariableAndItsExitCodeIsNoFault() throws IOException {
        bench.set(PREFIX + "path-to-discovery-executables", "");
        FpgaSettings settings = FpgaSettings.read(bench.context(), Map.of("ALTERAOCLSDKROOT", folder + "/sdk"));

        assertThat(started(new FpgaDriver(settings)).discover())
                .hasSize(3)
                .last()
                .isEqualTo(new Device(
                        "acl2",
                        "yarn.io/fpga",
                        List.of(folder.resolve("card2")),
                        Map.of("model", "Example"),
                        Optional.empty()));
    }

    @Test
    void aDiagnosisWithoutBoardsIsQuoted() {
        bench.write("diagnosis", "Found no active device");

        assertThatIOException().isThrownBy(driver()::discover).withMessageContaining("Found no active device");
    }

    @Test
    void aBoardThatHoldsTheBytesIsPreferredAndNotProgrammedAgain() throws IOException {
        DeviceDriver driver = driver();

        assertThat(run(driver, wanting("gzip", "one"))).isEqualTo("acl0");
        assertThat(run(driver, wanting("fft", "two"))).isEqualTo("acl1");
        assertThat(run(driver, wanting("renamed", "two"))).isEqualTo("acl1");
        assertThat(run(driver, wanting("gzip", "three"))).isEqualTo("acl2");
        assertThat(programmed()).containsExactly("acl0 gzip.aocx", "acl1 fft.aocx", "acl2 gzip.aocx");
    }

    @Test
    void aLaterDriverKnowsWhatEachBoardHoldsUnlessTheBoardHasFailedSince() throws IOException {
        run(driver(), wanting("gzip", "one"));
        run(driver(), wanting("fft", "two"));

        assertThat(run(driver(), wanting("fft", "two"))).isEqualTo("acl1");
        assertThat(programmed()).containsExactly("acl0 gzip.aocx", "acl1 fft.aocx");

        diagnose("Passed", "Failed", "Passed");
        driver().discover();
        diagnose("Passed", "Passed", "Passed");
        run(driver(), wanting("fft", "two"));
        assertThat(programmed()).hasSize(3);
    }

    @Test
    void failedProgrammingFailsTheContainerWithTheToolsOutputAndVoidsWhatTheBoardHeld() throws IOException {
        diagnose("Passed");
        DeviceDriver driver = driver();
        run(driver, wanting("gzip", "good"));

        assertThatIOException()
                .isThrownBy(() -> run(driver, wanting("fft", "bad")))
                .withMessageContainingAll("exit code 3", "Reprogramming acl0", "CRC mismatch");

        run(driver, wanting("gzip", "good"));
        assertThat(programmed()).containsExactly("acl0 gzip.aocx", "acl0 fft.aocx", "acl0 gzip.aocx");
    }

    @Test
    void aContainerThatNamesNoBitstreamMayHaveLoadedItsOwn() throws IOException {
        diagnose("Passed");
        DeviceDriver driver = driver();

        run(driver, wanting("gzip", "good"));
        run(driver, container(false, true));
        run(driver, wanting("gzip", "good"));

        assertThat(programmed()).containsExactly("acl0 gzip.aocx", "acl0 gzip.aocx");
    }

    @Test
    void theFileIsFoundInAnyCaseAndUnderAnotherLink() throws IOException {
        Map<String, Path> files = Map.of("design", bench.write("GZIP.aocx", "good"));
        run(driver(), container(Map.of("REQUESTED_FPGA_IP_ID", "gzip"), files));

        assertThat(programmed()).containsExactly("acl0 GZIP.aocx");
        assertThatIOException()
                .isThrownBy(() -> run(driver(), container(Map.of("REQUESTED_FPGA_IP_ID", "zip"), files)))
                .withMessageContainingAll("no file zip.aocx", "[design]");
    }

    @Test
    void noBoardIsDiagnosedWhileOneIsInUse() throws IOException {
        DeviceDriver driver = driver();
        List<DeviceShare> first = whole(driver.discover().subList(0, 1));
        driver.prepare(first, container(false, true));
        diagnose("Passed", "Failed", "Passed");
        assertThat(driver.discover().get(1).withheld()).isEmpty();

        driver.release(first);

        assertThat(driver.discover().get(1).withheld()).isPresent();
    }

    @Test
    void aListComesBeforeAScriptAndAScriptBeforeAocl() throws IOException {
        bench.set(PREFIX + "device-discovery-script", bench.script("find", "echo acl7/1:3"));
        assertThat(driver().discover()).map(Device::id).containsExactly("acl7");

        bench.set(PREFIX + "available-devices", "acl4/1:3,\n acl5 / 1:5,")
                .set(PREFIX + "allowed-fpga-devices", "5")
                .set("bobbin.nodemanager.device-folder", "/dev");
        List<Device> boards = driver().discover();

        assertThat(boards).flatMap(Device::nodes).containsExactly(Path.of("/dev/null"), Path.of("/dev/zero"));
        assertThat(boards.get(0).withheld().orElseThrow()).contains("does not list its minor number, 3");
        assertThat(boards.get(1).withheld()).isEmpty();
    }

    @Test
    void aScriptsMistakeIsQuoted() {
        bench.set(PREFIX + "device-discovery-script", bench.script("find", "echo acl0:243:0"));

        assertThatIOException()
                .isThrownBy(driver()::discover)
                .withMessageContainingAll("/find", "'acl0:243:0' is not NAME/MAJOR:MINOR");
    }

    @ParameterizedTest
    @CsvSource(
            delimiter = '|',
            value = {
                "available-devices | acl0/243:0 acl1/243:1 | is not NAME/MAJOR:MINOR",
                "available-devices | acl0/243:0,acl1/243:0 | repeats",
                "allowed-fpga-devices | acl0 | neither auto nor",
                "vendor-plugin.class | com.example.Other | only Intel"
            })
    void aBadSettingIsNamed(String key, String value, String cause) {
        bench.set(PREFIX + key, value);

        assertThatThrownBy(this::driver)
                .isInstanceOf(ConfigurationException.class)
                .hasMessageContainingAll(PREFIX + key, cause);
    }
}
