package dev.bobbin.device.cdi;

import static dev.bobbin.testkit.conformance.DeviceBench.container;
import static dev.bobbin.testkit.conformance.DeviceBench.whole;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIOException;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.bobbin.api.device.ContainerEdits;
import dev.bobbin.api.device.Device;
import dev.bobbin.api.device.DeviceAccess;
import dev.bobbin.api.device.DeviceDriver;
import dev.bobbin.api.device.DeviceShare;
import dev.bobbin.testkit.conformance.DeviceBench;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class CdiPluginTest {
    private static final String HEAD = "cdiVersion: 0.7.0\nkind: example.com/tpu\n";

    private final Path folder;
    private final DeviceBench bench;

    CdiPluginTest(@TempDir Path folder) {
        this.folder = folder;
        bench = new DeviceBench(folder)
                .set("yarn.resource-types", "example.com/tpu,yarn.io/gpu")
                .set("bobbin.nodemanager.cdi.dirs", folder + "/etc," + folder + "/run");
    }

    private DeviceDriver driver() throws IOException {
        DeviceDriver driver = new CdiPlugin().create(bench.context());
        driver.start(bench.host(() -> {}));
        return driver;
    }

    /** Each entry is its name, and then its files in {@code /cards}. */
    private static String spec(String... entries) {
        return HEAD + "devices:\n"
                + Stream.of(entries)
                        .map(entry -> List.of(entry.split(" ")))
                        .map(words -> "- name: " + words.get(0) + "\n  containerEdits:\n    deviceNodes: ["
                                + words.stream()
                                        .skip(1)
                                        .map(file -> "{path: /cards/" + file + "}")
                                        .collect(Collectors.joining(", "))
                                + "]\n")
                        .collect(Collectors.joining());
    }

    /** In the form of {@link #spec}, with any cause after an exclamation mark. */
    private List<String> found(DeviceDriver driver) throws IOException {
        return driver.discover().stream()
                .map(device -> device.id().replace("example.com/tpu=", "")
                        + device.nodes().stream()
                                .map(file -> " " + file.getFileName())
                                .collect(Collectors.joining())
                        + device.withheld()
                                .map(cause -> " ! " + cause.replace(folder + "/", ""))
                                .orElse(""))
                .toList();
    }

    private List<String> foundIn(String text) throws IOException {
        bench.write("etc/a.yaml", text);
        return found(driver());
    }

    @Test
    void conforms() throws Exception {
        bench.write("etc/a.yaml", spec("0 a", "1 b"));

        assertThat(bench.checksNotPassed(new CdiPlugin())).isEmpty();
    }

    @Test
    void otherNamesPartsAndGroupsOfADeviceAreNoDevices() throws IOException {
        assertThat(foundIn(
                        spec("all a b", "part0 a cap1 cap2", "0 a", "010 b", "GPU-a a", "GPU-b b", "pair a b", "mode")))
                .containsExactly("0 a", "010 b");
        assertThat(foundIn(spec("all a", "0 a", "part0 a cap1", "part1 a cap2", "GPU-a a")))
                .containsExactly("0 a");
    }

    @Test
    void aFileThatEveryEntryHasIsSharedAndOneThatSomeHaveIsNot() throws IOException {
        assertThat(foundIn(spec("0 kfd a", "1 kfd b", "all kfd a b"))).containsExactly("0 a", "1 b");
        assertThat(foundIn(spec("0:0 a cap1", "0:1 a cap2", "1 b")))
                .containsExactly("0:0 a cap1", "0:1 a cap2 ! it shares a file with example.com/tpu=0:0", "1 b");
    }

    @Test
    void twoLinksToOneFileAreOneDevice() throws IOException {
        Path link = Files.createSymbolicLink(folder.resolve("link"), Path.of("/dev/zero"));

        assertThat(foundIn(spec("0 a", "1 b", "2 c")
                        .replace("/cards/a", link.toString())
                        .replace("/cards/b", "/dev/zero")))
                .containsExactly("0 zero", "2 c");
    }

    @Test
    void onlyDeclaredAndMappedKindsAreOffered() throws IOException {
        bench.write("etc/b.yaml", spec("x x").replace("example.com/tpu", "nvidia.com/gpu"));
        assertThat(foundIn(spec("0 a"))).containsExactly("0 a");

        bench.set(
                "bobbin.nodemanager.cdi.types",
                "nvidia.com/gpu = yarn.io/gpu, example.com/tpu=none, amd.com/gpu=yarn.io/gpu");
        DeviceDriver driver = driver();
        assertThat(driver.discover())
                .containsExactly(Device.of("nvidia.com/gpu=x", "yarn.io/gpu", List.of(Path.of("/cards/x"))));
        assertThat(driver.faults(bench.host(() -> {})))
                .singleElement()
                .asString()
                .contains("has the kind amd.com/gpu");

        bench.set("bobbin.nodemanager.cdi.types", "nvidia.com/gpu=yarn.io/gpus");
        assertThatThrownBy(this::driver)
                .hasMessageContainingAll("cdi.types", "'yarn.io/gpus' is no custom resource type");
    }

    @Test
    void theLaterFolderWinsAndOneFolderCannotNameADeviceTwice() throws IOException {
        bench.write("run/a.json", """
                {
                \t"cdiVersion": "0.5.0",\t"kind": "example.com\\/tpu",
                \t"devices": [{"name":"0", "containerEdits": {"deviceNodes": [{"path": "/cards/new"}], "env": null}}]
                }
                """);
        bench.write("etc/b.yaml", spec("2 d"));

        assertThat(foundIn(spec("0 a", "1 b", "2 c")))
                .containsExactly("0 new", "1 b", "2 c d ! both etc/a.yaml and etc/b.yaml define it");
    }

    @Test
    void aFileThatGoesBadWithholdsItsOwnDevicesEvenAfterARestart() throws IOException {
        DeviceDriver driver = driver();
        bench.write("etc/a.yaml", spec("0 a"));
        bench.write("etc/b.yaml", spec("1 b"));
        assertThat(found(driver)).containsExactly("0 a", "1 b");

        bench.write("etc/b.yaml", spec("1 b").replace("deviceNodes", "deviceNode"));
        for (DeviceDriver each : List.of(driver, driver())) {
            assertThat(found(each))
                    .satisfiesExactly(
                            good -> assertThat(good).isEqualTo("0 a"),
                            bad -> assertThat(bad)
                                    .startsWith("1 b ! etc/b.yaml: line 6: deviceNode is no key")
                                    .contains("deviceNodes"));
            assertThat(each.faults(bench.host(() -> {}))).hasSize(1);
        }

        bench.write("etc/b.yaml", spec("1 b", "2 c"));
        Files.delete(folder.resolve("etc/a.yaml"));
        assertThat(found(driver)).containsExactly("1 b", "2 c");
        assertThat(driver.faults(bench.host(() -> {}))).isEmpty();
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            0.7.0      | 2.0.0        | line 1: cdiVersion must be a version from 0.3.0
            example.com/ | ''         | line 2: kind must be like vendor.com/class
            name: 1    | name: 0      | line 7: name 0 is given twice
            name: 1    | name: a,b    | name must be of letters
            /cards/a   | cards/a      | line 6: path must be an absolute path
            /cards/a   | /a, path: /b | path is given twice
            /cards/b}] | /cards/b}    | line 10:
            """)
    void aBadFileIsNamedWithItsLine(String good, String bad, String cause) throws IOException {
        bench.write("etc/a.yaml", spec("0 a", "1 b").replace(good, bad));
        DeviceDriver driver = driver();

        assertThat(driver.discover()).isEmpty();
        assertThat(driver.faults(bench.host(() -> {})))
                .singleElement()
                .asString()
                .contains("a.yaml: ", cause);
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            intelRdt: {closID: a}                                | it needs intelRdt
            netDevices: [{hostInterfaceName: a, name: b}]        | it needs netDevices
            env: [a.b=c]                                         | variable 'a.b'
            deviceNodes: [{path: /dev/zero, permissions: r}]     | the permissions 'r'
            deviceNodes: [{path: /dev/zero, major: 1, minor: 3}] | is not the device 1:3
            """)
    void whatCannotBeAppliedWithholdsTheDevice(String edit, String cause) throws IOException {
        assertThat(foundIn(HEAD + "devices: [{name: a, containerEdits: {" + edit + "}}]"))
                .singleElement()
                .asString()
                .contains(" ! ", cause);
    }

    private static final String EDITS = HEAD + """
            containerEdits:
              env: [MODE=top, "TEXT=$(a) b=c"]
              deviceNodes: [{path: /cards/control}]
              mounts: [{hostPath: /opt/lib.so, containerPath: /lib/lib.so, options: [ro, nosuid, bind]}]
              additionalGids: [0, 44]
            devices:
            - name: a
              containerEdits:
                env: [MODE=own, CARD=/dev/card]
                deviceNodes: [{path: /dev/card, hostPath: /cards/a, permissions: rw}]
            - name: b
              containerEdits:
                deviceNodes: [{path: /cards/b}]
                hooks: [{hookName: createContainer, path: /bin/hook, args: [hook, x]}]
            """;

    @Test
    void aContainerGetsTheFilesEditsOnceAndThenItsDevicesOwn() throws IOException {
        bench.write("etc/a.yaml", EDITS);
        DeviceDriver driver = driver();
        List<Device> devices = driver.discover();

        ContainerEdits both = driver.prepareEdits(whole(devices), container(true, true));
        ContainerEdits onHost = driver.prepareEdits(whole(devices.subList(0, 1)), container(false, true));

        assertThat(both.access().environment())
                .isEqualTo(Map.of(
                        "MODE",
                        "own",
                        "TEXT",
                        "$(a) b=c",
                        "CARD",
                        "/dev/card",
                        "BOBBIN_DEVICES_EXAMPLE_COM_TPU",
                        "a,b"));
        assertThat(both.files())
                .map(file -> file.source() + ":" + file.target())
                .containsExactly("/cards/control:/cards/control", "/cards/a:/dev/card", "/cards/b:/cards/b");
        assertThat(both.access().mounts())
                .containsExactly(new DeviceAccess.Mount(Path.of("/opt/lib.so"), Path.of("/lib/lib.so"), true));
        assertThat(both.groups()).containsExactly(44L);
        assertThat(both.cdiNames()).as("for the hook").containsExactly("example.com/tpu=a", "example.com/tpu=b");
        assertThat(onHost.access().environment()).containsEntry("CARD", "/cards/a");
        assertThat(onHost.cdiNames()).isEmpty();
    }

    @Test
    void aNameThatNowStandsForAnotherDeviceIsNotGiven() throws IOException {
        bench.write("etc/a.yaml", spec("0 a", "1 b"));
        DeviceDriver driver = driver();
        List<DeviceShare> first = whole(driver.discover().subList(0, 1));

        bench.write("etc/a.yaml", spec("0 b", "1 a"));

        assertThatIOException()
                .isThrownBy(() -> driver.prepare(first, container(false, true)))
                .withMessageContaining("have changed");
    }
}
