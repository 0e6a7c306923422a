package dev.bobbin.device.nvidia;

import static dev.bobbin.device.nvidia.Reports.gpu;
import static dev.bobbin.device.nvidia.Reports.partitioned;
import static dev.bobbin.testkit.conformance.DeviceBench.container;
import static dev.bobbin.testkit.conformance.DeviceBench.whole;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIOException;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import dev.bobbin.api.device.Device;
import dev.bobbin.api.device.DeviceAccess;
import dev.bobbin.api.device.DeviceDriver;
import dev.bobbin.api.device.DeviceShare;
import dev.bobbin.api.settings.ConfigurationException;
import dev.bobbin.testkit.conformance.DeviceBench;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class NvidiaDriverTest {
    private static final String PREFIX = "yarn.nodemanager.resource-plugins.gpu.";
    private static final String ALL = "-x -q";
    private static final String VISIBLE = "CUDA_VISIBLE_DEVICES";

    /** Two pairs: the first and third by four NVLinks, the second and fourth by two. */
    private static final String TOPOLOGY = """
            \t\033[4mGPU0\tGPU1\tGPU2\tGPU3\tNIC0\tCPU Affinity\033[0m
            GPU0\t X \tPIX\tNV4\tSYS\tPXB\t0-23
            GPU1\tPIX\t X \tSYS\tNV2\tPXB\t0-23
            GPU2\tNV4\tSYS\t X \tPHB\tSYS\t24-47
            GPU3\tSYS\tNV2\tPHB\t X \tSYS\t24-47
            NIC0\tPXB\tPXB\tSYS\tSYS\t X

            Legend:
              X    = Self
            """;

    private final Path folder;
    private final Path dev;
    private final DeviceBench bench;

    /** The stand-in prints the file that is named after its arguments, and exits as another says. */
    NvidiaDriverTest(@TempDir Path folder) {
        this.folder = folder;
        bench = new DeviceBench(folder);
        dev = bench.write("dev/nvidiactl", "").resolveSibling("");
        bench.script("bin/nvidia-smi", "cat \"answers/$*\" || exit 2\nexit $(cat \"exits/$*\")");
        bench.set("yarn.nodemanager.resource-plugins", "yarn.io/fpga, yarn.io/gpu")
                .set(PREFIX + "path-to-discovery-executables", folder.resolve("bin"))
                .set("bobbin.nodemanager.device-folder", dev);
    }

    private void answer(String arguments, int exitCode, String output) {
        bench.write("answers/" + arguments, output);
        bench.write("exits/" + arguments, Integer.toString(exitCode));
    }

    private void report(String... gpus) {
        answer(ALL, 0, Reports.of(gpus));
    }

    private DeviceDriver driver() {
        return new NvidiaDriver(GpuSettings.read(bench.context()), new GpuFiles(dev, folder.resolve("proc")));
    }

    private static List<String> offered(List<Device> devices) {
        return devices.stream()
                .filter(device -> device.withheld().isEmpty())
                .map(Device::id)
                .toList();
    }

    @Test
    void conforms() throws Exception {
        report(gpu(0), gpu(1), gpu(2), partitioned(3, 1, 2));

        assertThat(bench.checksNotPassed(new NvidiaGpuPlugin())).isEmpty();
    }

    @Test
    void runsOnlyWhereHadoopsSettingNamesIt() {
        assertThat(new NvidiaGpuPlugin().isEnabled(bench.context().settings())).isTrue();
        bench.set("yarn.nodemanager.resource-plugins", "yarn.io/fpga");
        assertThat(new NvidiaGpuPlugin().isEnabled(bench.context().settings())).isFalse();
    }

    @Test
    void aGpuIsKnownByItsMinorNumberAndNotByItsPlace() throws IOException {
        report(gpu(5), gpu(2));
        DeviceDriver driver = driver();

        assertThat(driver.discover())
                .hasSize(2)
                .first()
                .isEqualTo(new Device(
                        "nvidia2",
                        "yarn.io/gpu",
                        List.of(dev.resolve("nvidia2")),
                        Map.of("uuid", "GPU-2", "model", "Model T", "memory-mb", "16384"),
                        Optional.empty()));
        assertThat(driver.utilisation()).isEqualTo(Map.of("nvidia2", 0.2, "nvidia5", 0.5));
    }

    @ParameterizedTest
    @ValueSource(booleans = {true, false})
    void cudaIsToldUuidsWhateverTheContainerCanOpen(boolean isIsolated) throws IOException {
        report(gpu(0), gpu(1), gpu(2));
        DeviceDriver driver = driver();

        assertThat(driver.prepare(whole(driver.discover().subList(1, 3)), container(false, isIsolated)))
                .isEqualTo(new DeviceAccess(
                        Map.of(VISIBLE, "GPU-1,GPU-2"),
                        List.of(dev.resolve("nvidiactl")),
                        List.of(),
                        Optional.empty()));
        assertThat(driver.environmentOfOthers()).containsEntry(VISIBLE, "");
    }

    @Test
    void dockerGetsNvidiasRuntime() throws IOException {
        report(gpu(1));
        DeviceDriver driver = driver();

        DeviceAccess access = driver.prepare(whole(driver.discover()), container(true, true));

        assertThat(access.dockerRuntime()).contains("nvidia");
        assertThat(access.environment()).isEqualTo(Map.of(VISIBLE, "GPU-1", "NVIDIA_VISIBLE_DEVICES", "GPU-1"));
    }

    @Test
    void gpusThatTheOperatorLeavesOutAreListedSoThatTheyAreClosed() throws IOException {
        report(gpu(4), gpu(1), gpu(2));
        bench.set(PREFIX + "allowed-gpu-devices", " 0:4,\n 2 : 2, ");

        List<Device> devices = driver().discover();

        assertThat(offered(devices)).containsExactly("nvidia2", "nvidia4");
        assertThat(devices.get(0).withheld().orElseThrow()).contains("allowed-gpu-devices does not list it");
    }

    @Test
    void listedGpusWorkWithoutNvidiaSmiAndAreNumberedAsCudaWillCountThem() throws IOException {
        assumeTrue(
                Stream.of("/usr/bin", "/usr/local/nvidia/bin")
                        .noneMatch(bin -> Files.exists(Path.of(bin, "nvidia-smi"))),
                "nvidia-smi is installed");
        bench.set(PREFIX + "allowed-gpu-devices", "2:6,3:7").set(PREFIX + "path-to-discovery-executables", "");
        DeviceDriver driver = driver();
        List<DeviceShare> both = whole(driver.discover());

        assertThat(driver.prepare(both, container(false, true)).environment())
                .isEqualTo(Map.of(VISIBLE, "0,1", "CUDA_DEVICE_ORDER", "PCI_BUS_ID"));
        assertThat(driver.prepare(both, container(false, false)).environment()).containsEntry(VISIBLE, "2,3");
        assertThat(driver.utilisation()).isEmpty();
    }

    @Test
    void onceNvidiaSmiHasAnsweredItsFailureCountsEvenForListedGpus() throws IOException {
        bench.set(PREFIX + "allowed-gpu-devices", "0:0");
        report(gpu(0));
        DeviceDriver driver = driver();
        driver.discover();

        answer(ALL, 9, "NVIDIA-SMI has failed");

        assertThatIOException()
                .isThrownBy(driver::discover)
                .withMessageContainingAll("exit code 9", "NVIDIA-SMI has failed");
    }

    @Test
    void aToolThatFailsFromTheStartLeavesEveryGpuWithheldAndClosed() throws IOException {
        bench.write("dev/nvidia1", "");
        bench.set(PREFIX + "allowed-gpu-devices", "0:0");
        answer(ALL, 9, "NVIDIA-SMI has failed");
        assertThat(driver().discover())
                .hasSize(2)
                .allSatisfy(
                        device -> assertThat(device.withheld().orElseThrow()).contains("exit code 9"));
    }

    @Test
    void oneGpuOffTheBusCostsOnlyThatOne() throws IOException {
        String complaint = "Unable to determine the device handle for GPU1: 0000:01:00.0: Unknown Error";
        IntStream.range(0, 3).forEach(minor -> bench.write("dev/nvidia" + minor, ""));
        answer(ALL, 255, complaint);
        answer(ALL + " -i 0", 0, Reports.of(gpu(0)));
        answer(ALL + " -i 1", 255, complaint);
        answer(ALL + " -i 2", 0, Reports.of(gpu(2)));

        List<Device> devices = driver().discover();

        assertThat(offered(devices)).containsExactly("nvidia0", "nvidia2");
        assertThat(devices.get(1).withheld().orElseThrow()).contains(complaint);
    }

    @Test
    void aCorruptInfoRomIsOnlyAWarning() throws IOException {
        answer(ALL, 14, Reports.of(gpu(0)) + "WARNING: infoROM is corrupted at gpu 0000:00:00.0");

        assertThat(offered(driver().discover())).containsExactly("nvidia0");
    }

    @Test
    void aNewDriverOutlastsOneSlowCall() throws IOException {
        report(gpu(0));
        bench.write("dev/nvidia0", "");
        bench.script("bin/nvidia-smi", "[ -e called ] || { : >called; exec sleep 600; }\ncat \"answers/$*\"");
        bench.set(PREFIX + "discovery-timeout", "2s");

        assertThat(offered(driver().discover())).containsExactly("nvidia0");
    }

    @Test
    void aHungNvidiaSmiIsGivenUp() {
        bench.script("bin/nvidia-smi", "exec sleep 600");
        bench.set(PREFIX + "discovery-timeout", "50ms");

        assertThatIOException().isThrownBy(driver()::discover).withMessageContaining("within 50 ms");
    }

    @Test
    void migInstancesStandInForTheirGpu() throws IOException {
        report(partitioned(1, 7, 9), partitioned(2));
        answer("-L", 0, """
                GPU 0: Model T (UUID: GPU-1)
                  MIG 1g.5gb      Device  0: (UUID: MIG-aa)
                  MIG 1g.5gb+me   Device  1: (UUID: MIG-bb)
                GPU 1: Model T (UUID: GPU-2)
                """);
        bench.write("proc/nvidia-caps/mig-minors", "config 1\ngpu1/gi9/access 219\ngpu1/gi9/ci0/access 220\n");
        DeviceDriver driver = driver();

        List<Device> devices = driver.discover();

        assertThat(offered(devices)).containsExactly("nvidia1-gi7-ci0", "nvidia1-gi9-ci0");
        assertThat(devices.get(1).attributes())
                .isEqualTo(Map.of("uuid", "MIG-bb", "model", "Model T MIG 1g.5gb+me", "memory-mb", "4864"));
        assertThat(devices.get(1).nodes())
                .containsExactly(
                        dev.resolve("nvidia1"),
                        dev.resolve("nvidia-caps/nvidia-cap219"),
                        dev.resolve("nvidia-caps/nvidia-cap220"));
        assertThat(devices.get(2).withheld().orElseThrow()).contains("has no instance");
        assertThat(driver.utilisation()).isEmpty();
    }

    @Test
    void anInstanceWithoutAUuidIsNamedByItsPath() throws IOException {
        report(partitioned(1, 7));
        DeviceDriver driver = driver();

        assertThat(driver.prepare(whole(driver.discover()), container(false, true))
                        .environment())
                .containsEntry(VISIBLE, "MIG-GPU-1/7/0");
    }

    /** The matrix goes by index, and the minor numbers here run the other way. */
    @ParameterizedTest
    @CsvSource({"0123, 2, 13", "012, 2, 02", "023, 2, 02", "123, 1, 2", "0123, 4, 0123"})
    void theBestConnectedAreChosenAndNoPairIsBrokenWithoutNeed(String free, int count, String chosen)
            throws IOException {
        report(gpu(3), gpu(2), gpu(1), gpu(0));
        answer("topo -m", 0, TOPOLOGY);
        DeviceDriver driver = driver();
        List<Device> candidates = driver.discover().stream()
                .filter(device -> free.contains(minorOf(device)))
                .toList();

        assertThat(driver.choose(candidates, count, container(false, true)))
                .map(NvidiaDriverTest::minorOf)
                .containsExactly(chosen.split(""));
    }

    @Test
    void gpusThatAllHaveLinksToEachOtherFormAGroupAndEachHasItsNumaNode() throws IOException {
        report(gpu(0), gpu(1), gpu(2), gpu(3));
        answer("topo -m", 0, """
                \tGPU0\tGPU1\tGPU2\tGPU3\tNIC0\tCPU Affinity\tNUMA Affinity\tGPU NUMA ID
                GPU0\t X \tNV1\tNV2\tSYS\tPXB\t0-23,48-71\t0\t\tN/A
                GPU1\tNV1\t X \tNV1\tSYS\tPXB\t0-23,48-71\t0\t\tN/A
                GPU2\tNV2\tNV1\t X \tNV1\tSYS\t24-47\t1\t\tN/A
                GPU3\tSYS\tSYS\tNV1\t X \tSYS\t24-47\tN/A\t\tN/A
                """);

        assertThat(driver().discover())
                .map(gpu -> gpu.attributes().get("link-group") + " "
                        + gpu.attributes().get("numa-nodes"))
                .containsExactly("nvidia0 0", "nvidia0 0", "nvidia0 1", "null null");
    }

    private static String minorOf(Device device) {
        return device.id().substring("nvidia".length());
    }

    @Test
    void withoutATopologyGpusOfOneModelAreChosen() throws IOException {
        report(gpu(0), gpu(1, "<product_name>Model A</product_name>"), gpu(2));
        DeviceDriver driver = driver();

        assertThat(offered(driver.choose(driver.discover(), 2, container(false, true))))
                .containsExactly("nvidia0", "nvidia2");
    }

    @Test
    void aContainerOfSeveralGetsWholeGpusWhileThereAreEnough() throws IOException {
        report(partitioned(0, 1, 2), gpu(1), gpu(2, "<product_name>Model A</product_name>"));
        DeviceDriver driver = driver();

        assertThat(offered(driver.choose(driver.discover(), 2, container(false, true))))
                .containsExactly("nvidia1", "nvidia2");
    }

    @ParameterizedTest
    @CsvSource(
            delimiter = '|',
            value = {
                "allowed-gpu-devices | 0,1 | '0' is not INDEX:MINOR",
                "allowed-gpu-devices | 0:0;1:1 | is not INDEX:MINOR",
                "allowed-gpu-devices | 0:0,1:0 | repeats",
                "discovery-timeout | soon | is not a time"
            },
            quoteCharacter = '"')
    void aBadSettingIsNamed(String key, String value, String cause) {
        bench.set(PREFIX + key, value);

        assertThatThrownBy(this::driver)
                .isInstanceOf(ConfigurationException.class)
                .hasMessageContainingAll(PREFIX + key, cause);
    }

    @Test
    void settingsThatHaveNoEffectAreWarnedOf() {
        bench.set(PREFIX + "path-to-discovery-executables", folder.resolve("typo"));

        driver();

        assertThat(String.join("\n", bench.warnings())).contains("typo does not exist");
    }
}
