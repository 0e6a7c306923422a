package dev.bobbin.device.adapter;

import static dev.bobbin.testkit.conformance.DeviceBench.container;
import static dev.bobbin.testkit.conformance.DeviceBench.whole;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIOException;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.awaitility.Awaitility.await;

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
import java.util.spi.ToolProvider;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** With jars that are compiled against our types. The product tests compile one against Hadoop's. */
class HadoopAdapterPluginTest {
    private static final String PREFIX = "yarn.nodemanager.pluggable-device-framework.";
    private static final String SOURCE = """
            package com.example;
            import java.util.*;
            import org.apache.hadoop.yarn.server.nodemanager.api.deviceplugin.*;

            public class Cards implements DevicePlugin, DevicePluginScheduler {
                public DeviceRegisterRequest getRegisterRequestInfo() {
                    return DeviceRegisterRequest.Builder.newInstance().setResourceName("example.com/card").build();
                }
                public Set<Device> getDevices() throws Exception {
                    return Set.of(
                        Device.Builder.newInstance().setId(0).setDevPath("/dev/null").setHealthy(true).build(),
                        Device.Builder.newInstance().setId(1).setMajorNumber(1).setMinorNumber(5).build(),
                        Device.Builder.newInstance().setId(2).setHealthy(false).setStatus("too hot").build());
                }
                public Set<Device> allocateDevices(Set<Device> free, int count, Map<String, String> env) {
                    return new HashSet<>(new ArrayList<>(new TreeSet<>(free).descendingSet()).subList(0, count));
                }
                public DeviceRuntimeSpec onDevicesAllocated(Set<Device> cards, YarnRuntimeType runtime) {
                    return DeviceRuntimeSpec.Builder.newInstance()
                        .setContainerRuntime("card-runtime")
                        .addEnv("CARDS", "first " + cards.iterator().next().getId() + " " + runtime)
                        .addMountDeviceSpec(MountDeviceSpec.Builder.newInstance()
                            .setDevicePathInHost("/dev/full").setDevicePathInContainer("/dev/full").build())
                        .addMountVolumeSpec(MountVolumeSpec.Builder.newInstance()
                            .setHostPath("/opt/cards").setMountPath("/cards").setReadOnly(true).build())
                        .build();
                }
                public void onDevicesReleased(Set<Device> cards) throws Exception {}
            }
            """;

    private final HadoopAdapterPlugin plugin = new HadoopAdapterPlugin();
    private final Path folder;
    private final Path jar;
    private final DeviceBench bench;

    HadoopAdapterPluginTest(@TempDir Path folder) {
        this.folder = folder;
        bench = new DeviceBench(folder)
                .set("yarn.resource-types", "example.com/card")
                .set(PREFIX + "enabled", true)
                .set(PREFIX + "device-classes", "com.example.Cards")
                .set(ClassPath.KEY, folder + "/lib/*");
        jar = bench.write("lib/cards.jar", "");
    }

    /** Overwrites the jar in place, as {@code cp} does. Any class but the plugin's is left out. */
    private void ship(String source) throws IOException {
        Path draft = folder.resolve("draft.jar");
        run(
                "javac",
                "-proc:none",
                "-d",
                folder.toString(),
                bench.write("Cards.java", source).toString());
        run("jar", "cf", draft.toString(), "-C", folder.toString(), "com/example/Cards.class");
        Files.write(jar, Files.readAllBytes(draft));
    }

    private static void run(String tool, String... arguments) {
        assertThat(ToolProvider.findFirst(tool).orElseThrow().run(System.out, System.err, arguments))
                .isZero();
    }

    private DeviceDriver driver(String source) throws IOException {
        ship(source);
        return plugin.create(bench.context());
    }

    private static DeviceAccess prepareFirst(DeviceDriver driver, boolean isDocker) throws IOException {
        return driver.prepare(whole(driver.discover().subList(0, 1)), container(isDocker, true));
    }

    @Test
    void conforms() throws Exception {
        ship(SOURCE);

        assertThat(bench.checksNotPassed(plugin)).isEmpty();
    }

    @Test
    void aDeviceIsFoundByItsPathOrItsNumbersAndIsHealthyUnlessItsPluginDeniesIt() throws IOException {
        assertThat(driver(SOURCE).discover())
                .containsExactly(
                        Device.of("0", "example.com/card", List.of(Path.of("/dev/null"))),
                        Device.of("1", "example.com/card", List.of(Path.of("/dev/zero"))),
                        Device.of("2", "example.com/card", List.of())
                                .withheldBecause("its plugin calls it unhealthy: too hot"));
    }

    @Test
    void onlyDockerGetsMountsAndARuntime() throws IOException {
        DeviceDriver driver = driver(SOURCE);

        assertThat(prepareFirst(driver, false)).isEqualTo(DeviceAccess.of(Map.of("CARDS", "first 0 RUNTIME_DEFAULT")));
        assertThat(prepareFirst(driver, true))
                .isEqualTo(new DeviceAccess(
                        Map.of("CARDS", "first 0 RUNTIME_DOCKER"),
                        List.of(Path.of("/dev/full")),
                        List.of(new DeviceAccess.Mount(Path.of("/opt/cards"), Path.of("/cards"), true)),
                        Optional.of("card-runtime")));
    }

    @Test
    void theVendorChoosesUnlessItsChoiceIsImpossible() throws IOException {
        DeviceDriver driver = driver(SOURCE);
        assertThat(driver.choose(driver.discover(), 1, container(false, true)))
                .map(Device::id)
                .containsExactly("2");

        ship(SOURCE.replace("subList(0, count)", "subList(0, 2)"));

        assertThat(driver.choose(driver.discover(), 1, container(false, true)))
                .map(Device::id)
                .containsExactly("0");
        assertThat(bench.warnings()).last().asString().contains("was asked for 1", "chose [1, 2]");
    }

    @Test
    void aNewJarTakesOverAndReleasesWhatTheOldOnePrepared() throws IOException {
        DeviceDriver driver = driver(SOURCE);
        prepareFirst(driver, false);

        ship(SOURCE.replace(
                "throws Exception {}", "throws Exception { throw new Exception(\"second got \" + cards.size()); }"));
        List<DeviceShare> held = whole(driver.discover().subList(0, 1));

        assertThatIOException()
                .isThrownBy(() -> driver.release(held))
                .withMessageContainingAll("onDevicesReleased", "second got 1");
        assertThat(bench.warnings()).singleElement().asString().contains("loaded anew", jar.toString());
    }

    @Test
    void theOldVersionStaysWhileTheNewOneIsUnusable() throws IOException {
        DeviceDriver driver = driver(SOURCE);

        Files.writeString(jar, "PK, half copied");
        assertThat(prepareFirst(driver, false).environment()).containsEntry("CARDS", "first 0 RUNTIME_DEFAULT");
        ship(SOURCE.replace("setId(1)", "setId(0)").replace("first", "second"));
        assertThat(prepareFirst(driver, false).environment()).containsEntry("CARDS", "first 0 RUNTIME_DEFAULT");
        ship(SOURCE.replace("first", "third"));
        assertThat(prepareFirst(driver, false).environment()).containsEntry("CARDS", "third 0 RUNTIME_DEFAULT");

        assertThat(bench.warnings()).hasSize(3).element(1).asString().contains("stays", "two devices the same id");
    }

    @Test
    void aReplacedVersionLeavesNoCopyOfItsJar() throws IOException {
        DeviceDriver driver = driver(SOURCE.replace(
                "\"first \"", "getClass().getProtectionDomain().getCodeSource().getLocation().getPath() + \" \""));
        Path copy = Path.of(prepareFirst(driver, false)
                .environment()
                .getOrDefault("CARDS", "")
                .split(" ", -1)[0]);
        assertThat(copy).exists();

        ship(SOURCE);
        driver.discover();

        await().until(() -> {
            System.gc();
            return Files.notExists(copy);
        });
        assertThat(driver.discover()).hasSize(3);
    }

    @Test
    void aMissingLibraryIsNamedWithTheRemedy() throws IOException {
        DeviceDriver driver =
                driver(SOURCE.replace("return Set.of(", "new Library(); return Set.of(") + "class Library {}");

        assertThatIOException()
                .isThrownBy(driver::discover)
                .withMessageContainingAll("com/example/Library", ClassPath.KEY);
    }

    @ParameterizedTest
    @CsvSource(
            delimiter = '|',
            value = {
                PREFIX + "device-classes | com.example.Card | is in none of the 1 jars",
                PREFIX + "device-classes | java.lang.String | does not implement",
                PREFIX + "device-classes | ' ' | name the plugins",
                "yarn.resource-types | example.com/other | add that to yarn.resource-types"
            })
    void aBadSettingIsNamed(String key, String value, String cause) {
        bench.set(key, value);

        assertThat(plugin.isEnabled(bench.context().settings())).isTrue();
        assertThatThrownBy(() -> driver(SOURCE))
                .isInstanceOf(ConfigurationException.class)
                .hasMessageContaining(cause);
    }

    @Test
    void withoutTheSettingAPluginIsLookedForWhereHadoopWouldFindIt() {
        bench.set(ClassPath.KEY, "");

        assertThat(ClassPath.read(
                                bench.context().settings(),
                                Map.of("HADOOP_CLASSPATH", "/a.jar:/b/*", "HADOOP_HOME", "/h"))
                        .entries())
                .startsWith("/a.jar", "/b/*")
                .contains("/h/share/hadoop/common/*", "/h/share/hadoop/yarn/lib/*");
    }
}
