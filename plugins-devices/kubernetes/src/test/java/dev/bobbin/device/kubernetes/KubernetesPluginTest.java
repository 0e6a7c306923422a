package dev.bobbin.device.kubernetes;

import static dev.bobbin.testkit.conformance.DeviceBench.container;
import static dev.bobbin.testkit.conformance.DeviceBench.whole;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIOException;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import dev.bobbin.api.device.ContainerEdits;
import dev.bobbin.api.device.Device;
import dev.bobbin.api.device.DeviceAccess;
import dev.bobbin.api.device.DeviceDriver;
import dev.bobbin.api.device.DeviceHost;
import dev.bobbin.api.device.DeviceShare;
import dev.bobbin.api.settings.Settings;
import dev.bobbin.testkit.conformance.DeviceBench;
import java.io.IOException;
import java.net.StandardProtocolFamily;
import java.net.UnixDomainSocketAddress;
import java.nio.channels.ServerSocketChannel;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFilePermissions;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.stream.Collectors;
import org.awaitility.Awaitility;
import org.awaitility.core.ConditionFactory;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class KubernetesPluginTest {
    private static final String PREFIX = "bobbin.nodemanager.kubernetes.";
    private static final String TPU = "example.com/tpu";

    private final Path folder;
    private final Path sockets;
    private final DeviceBench bench;
    private final AtomicInteger changes = new AtomicInteger();
    private final List<DeviceDriver> drivers = new ArrayList<>();
    private final List<PythonPlugin> plugins = new ArrayList<>();

    KubernetesPluginTest(@TempDir Path folder) {
        this.folder = folder;
        sockets = folder.resolve("sockets");
        bench = new DeviceBench(folder)
                .set("yarn.resource-types", TPU + ",yarn.io/gpu")
                .set("bobbin.nodemanager.cdi.dirs", folder.resolve("cdi"))
                .set(PREFIX + "socket-dir", sockets);
    }

    private DeviceHost host() {
        return bench.host(changes::incrementAndGet);
    }

    @AfterEach
    void stop() throws Exception {
        for (PythonPlugin plugin : plugins) {
            plugin.kill();
        }
        for (DeviceDriver driver : drivers) {
            driver.stop(host());
        }
    }

    private DeviceDriver driver() throws IOException {
        DeviceDriver driver = new KubernetesPlugin().create(bench.context());
        driver.start(host());
        drivers.add(driver);
        return driver;
    }

    private PythonPlugin plugin(String resource, String... devices) throws IOException {
        PythonPlugin.assumeInstalled();
        PythonPlugin plugin =
                new PythonPlugin(sockets, resource, folder.resolve("control" + plugins.size())).lists(devices);
        plugins.add(plugin);
        return plugin;
    }

    private PythonPlugin twoCards() throws IOException {
        return plugin(TPU, "a Healthy /dev/null /dev/zero", "b Healthy /dev/null /dev/full");
    }

    private static ConditionFactory await() {
        return Awaitility.await().atMost(Duration.ofSeconds(60)).pollInterval(Duration.ofMillis(20));
    }

    /** Each device as its own id and files, with any cause after an exclamation mark, must match its pattern. */
    private static void awaitDevices(DeviceDriver driver, String... patterns) {
        await().untilAsserted(() -> assertThat(driver.discover())
                .zipSatisfy(
                        List.of(patterns),
                        (device, pattern) -> assertThat(device.id().replaceFirst(".*=", "")
                                        + device.nodes().stream()
                                                .map(file -> " " + file.getFileName())
                                                .collect(Collectors.joining())
                                        + device.withheld().map(" ! "::concat).orElse(""))
                                .matches(pattern)));
    }

    @Test
    void aPluginRegistersIsAskedWhatItPrefersAndReadiesAContainer() throws Exception {
        twoCards().start();
        DeviceDriver driver = driver();
        awaitDevices(driver, "a zero", "b full");
        List<Device> devices = driver.discover();

        assertThat(devices.get(1))
                .isEqualTo(new Device(
                        TPU + "=b", TPU, List.of(Path.of("/dev/full")), Map.of("numa-nodes", "1"), Optional.empty()));
        assertThat(driver.choose(devices, 1, container(false, true)))
                .as("the plugin prefers the last")
                .containsExactly(devices.get(1));

        ContainerEdits edits = driver.prepareEdits(whole(devices), container(true, true));
        assertThat(edits.access().environment())
                .isEqualTo(Map.of("CARDS", "a,b", "BOBBIN_DEVICES_EXAMPLE_COM_TPU", "a,b"));
        assertThat(edits.files())
                .map(file -> file.source().toString())
                .containsExactly("/dev/null", "/dev/zero", "/dev/full");
        assertThat(edits.access().mounts())
                .containsExactly(new DeviceAccess.Mount(folder.resolve("control0"), Path.of("/vendor"), true));
        assertThat(plugins.get(0).calls())
                .containsExactly("Allocate a", "Allocate b", "Allocate a b", "PreStartContainer a b");
    }

    @Test
    void healthAndDeathWithholdOnlyAPluginsOwnDevices() throws Exception {
        bench.set(PREFIX + "types", "vendor.com/gpu=yarn.io/gpu");
        PythonPlugin cards = twoCards().start();
        plugin("vendor.com/gpu", "g Healthy /dev/random").start();
        DeviceDriver driver = driver();
        awaitDevices(driver, "a zero", "b full", "g random");
        assertThat(driver.discover()).map(Device::resourceType).containsExactly(TPU, TPU, "yarn.io/gpu");

        changes.set(0);
        cards.lists("a Unhealthy /dev/null /dev/zero", "b Healthy /dev/null /dev/full");
        await().until(() -> changes.get() > 0);
        awaitDevices(driver, "a zero ! its plugin calls it 'Unhealthy'", "b full", "g random");

        cards.kill();
        String dead = " ! the plugin for example.com/tpu is out of service: .*";
        awaitDevices(driver, "a zero" + dead, "b full" + dead, "g random");

        cards.lists("a Healthy /dev/null /dev/zero", "c Healthy /dev/null /dev/urandom")
                .start();
        awaitDevices(driver, "a zero", "c urandom", "g random");
        // A check may reach the plugin before it has registered again. The registration cuts that call off.
        assertThat(String.join(", ", cards.calls())).matches("Allocate a, Allocate b(, Allocate c){1,2}");
    }

    @Test
    void aPluginThatHangsIsWithheldUntilItAnswers() throws Exception {
        bench.set(PREFIX + "call-timeout-ms", 1000);
        PythonPlugin cards = twoCards().start();
        DeviceDriver driver = driver();
        awaitDevices(driver, "a zero", "b full");

        cards.signal("STOP");
        awaitDevices(driver, "a zero ! .*no answer within 1000 ms", "b full ! .*");
        cards.signal("CONT");
        awaitDevices(driver, "a zero", "b full");
    }

    @Test
    void aLaterDriverTakesOverAndAllocatesNoKnownDevice() throws Exception {
        PythonPlugin cards = twoCards().start();
        DeviceDriver first = driver();
        awaitDevices(first, "a zero", "b full");

        DeviceDriver second = driver();
        awaitDevices(second, "a zero", "b full");
        first.stop(host());
        assertThat(sockets.resolve("kubelet.sock")).exists();

        second.stop(host());
        assertThat(sockets.resolve("kubelet.sock")).doesNotExist();
        awaitDevices(driver(), "a zero", "b full");
        assertThat(cards.calls()).containsExactly("Allocate a", "Allocate b");

        cards.kill();
        bench.set(PREFIX + "call-timeout-ms", 1);
        awaitDevices(driver(), "a zero ! .*it has not registered", "b full ! .*");
    }

    @ParameterizedTest
    @ValueSource(strings = {"cdi", "annotation"})
    void cdiNamesInAnAnswerAreLookedUp(String mode) throws Exception {
        twoCards().mode(mode).start();
        DeviceDriver driver = driver();
        awaitDevices(driver, "a ! no CDI file defines example.com/tpu=a", "b ! .*");

        bench.write("cdi/vendor.yaml", """
                cdiVersion: 0.7.0
                kind: example.com/tpu
                containerEdits: {additionalGids: [44], hooks: [{hookName: createContainer, path: /bin/hook}]}
                devices:
                - {name: a, containerEdits: {deviceNodes: [{path: /dev/zero}]}}
                - {name: b, containerEdits: {deviceNodes: [{path: /dev/full}]}}
                """);
        awaitDevices(driver, "a zero", "b full");

        ContainerEdits edits = driver.prepareEdits(whole(driver.discover().subList(1, 2)), container(true, true));
        assertThat(edits.groups()).containsExactly(44L);
        assertThat(edits.cdiNames()).containsExactly(TPU + "=b");

        List<DeviceShare> first = whole(driver.discover().subList(0, 1));
        bench.write("cdi/vendor.yaml", "kind: [");
        assertThatIOException().isThrownBy(() -> driver.prepare(first, container(false, true)));
        awaitDevices(driver, "a zero ! .*vendor.yaml: line 1.*", "b full");
    }

    @Test
    void aDeviceThatCannotBeIsolatedOrAllocatedIsWithheld() throws Exception {
        PythonPlugin card = plugin(TPU, "a Healthy /dev/zero").mode("fail").start();
        DeviceDriver driver = driver();
        awaitDevices(driver, "a ! Allocate failed with INTERNAL: the firmware is not loaded");

        card.mode("env");
        awaitDevices(driver, "a ! its plugin names no device file.*resources-without-files");

        bench.set(PREFIX + "resources-without-files", TPU);
        awaitDevices(driver(), "a");
    }

    @Test
    void anAnswerThatOpensAnotherDeviceFailsItsContainer() throws Exception {
        PythonPlugin cards = twoCards().start();
        DeviceDriver driver = driver();
        awaitDevices(driver, "a zero", "b full");
        List<DeviceShare> first = whole(driver.discover().subList(0, 1));

        cards.lists("a Healthy /dev/null /dev/full", "b Healthy /dev/null /dev/zero");

        assertThatIOException()
                .isThrownBy(() -> driver.prepare(first, container(false, true)))
                .withMessageContaining("named [/dev/full], and those were files of [b]");
        assertThat(driver.discover()).noneMatch(device -> device.nodes().isEmpty());
        awaitDevices(driver, "a full", "b zero");
    }

    @Test
    void anotherVersionOfTheApiIsRefused() throws Exception {
        twoCards().start("v2");
        DeviceDriver driver = driver();

        await().untilAsserted(() -> {
            assertThat(driver.discover()).isEmpty();
            assertThat(driver.faults(host())).singleElement().asString().contains(TPU, "not for version v1beta1");
        });
    }

    @Test
    void itRunsOnlyWhereItIsGivenAFolder() {
        assertThat(new KubernetesPlugin().isEnabled(Settings.of(Map.of("yarn.resource-types", TPU))))
                .isFalse();

        bench.set(PREFIX + "socket-dir", "").set(PREFIX + "types", "vendor.com/gpu=yarn.io/gpu");
        assertThat(new KubernetesPlugin().isEnabled(bench.context().settings())).isTrue();
        assertThatThrownBy(this::driver).hasMessageContaining("socket-dir");
    }

    @Test
    void theFolderOfAnotherKubeletIsLeftAloneWhileThatListens() throws Exception {
        Path kubelets = Files.createDirectory(sockets).resolve("kubelet.sock");
        Files.setPosixFilePermissions(sockets, PosixFilePermissions.fromString("rwxr-xr-x"));
        Path checkpoint = bench.write("sockets/kubelet_internal_checkpoint", "{}");
        DeviceDriver driver = driver();
        try (ServerSocketChannel kubelet = ServerSocketChannel.open(StandardProtocolFamily.UNIX);
                ServerSocketChannel vendor = ServerSocketChannel.open(StandardProtocolFamily.UNIX)) {
            kubelet.bind(UnixDomainSocketAddress.of(kubelets));
            vendor.bind(UnixDomainSocketAddress.of(sockets.resolve("vendor.sock")));
            Object inode = Files.getAttribute(kubelets, "unix:ino");

            driver.discover();
            driver().stop(host());

            assertThat(driver.faults(host())).singleElement().asString().contains("is listening on " + kubelets);
            assertThat(Files.getAttribute(kubelets, "unix:ino")).isEqualTo(inode);
            assertThat(sockets.resolve("vendor.sock")).exists();
        }

        driver.discover();
        assertThat(driver.faults(host())).isEmpty();
        assertThat(sockets.toFile().listFiles()).containsExactlyInAnyOrder(kubelets.toFile(), checkpoint.toFile());
        assertThat(PosixFilePermissions.toString(Files.getPosixFilePermissions(kubelets)))
                .isEqualTo("rw-------");
    }

    @Test
    void aFolderOfAnotherUserIsRefused() throws Exception {
        assumeTrue(Files.getAttribute(folder, "unix:uid").equals(0), "Only root can give a folder away");
        Files.setPosixFilePermissions(Files.createDirectory(sockets), PosixFilePermissions.fromString("rwx------"));
        Files.setAttribute(sockets, "unix:uid", 65_534);
        DeviceDriver driver = driver();

        driver.discover();

        assertThat(driver.faults(host())).singleElement().asString().contains("belongs to neither root nor the node");
        assertThat(sockets).isEmptyDirectory();
    }

    @Test
    void aFolderThatOthersCanWriteToIsRefused() throws Exception {
        Files.setPosixFilePermissions(Files.createDirectory(sockets), PosixFilePermissions.fromString("rwxrwxrwx"));
        DeviceDriver driver = driver();

        driver.discover();

        assertThat(driver.faults(host())).singleElement().asString().contains("could pose as a plugin");
        assertThat(sockets).isEmptyDirectory();
    }
}
