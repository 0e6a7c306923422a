package dev.bobbin.node.device;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.within;

import dev.bobbin.api.device.Device;
import dev.bobbin.node.DeviceStatus;
import java.io.IOException;
import java.nio.file.Path;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.function.Supplier;
import org.junit.jupiter.api.Test;

class DiscoveryTest extends DevicesFixture {
    private static final FakePlugin.Hook WORKS = () -> {};
    private static final FakePlugin.Hook TOOL_FAILS = () -> {
        throw new IOException("exit code 9: no driver");
    };

    @Test
    void devicesGoWhileDiscoveryFailsAndComeBack() throws IOException {
        FakePlugin plugin = start(gpus(2));
        assertThat(offered()).isEqualTo(2);

        plugin.onDiscover = TOOL_FAILS;
        check();
        assertThat(offered()).isZero();
        assertThat(faults()).contains("acme 1 failed to find its devices: exit code 9: no driver");
        assertThat(grantOf(whole(0)).denied()).containsExactlyInAnyOrder(FILES.get(0), FILES.get(1));

        plugin.onDiscover = WORKS;
        check();
        assertThat(offered()).isEqualTo(2);
        assertThat(faults()).isEmpty();
    }

    @Test
    void aContainerThatStartedEarlierIsDeniedDevicesFoundLater() throws IOException {
        FakePlugin plugin = start(gpus(1));
        DeviceLease early = whole(1);
        assertThat(grantOf(early).denied()).isEmpty();
        List<List<Path>> heard = new CopyOnWriteArrayList<>();
        early.onDenied(heard::add);

        plugin.devices = gpus(2);
        check();
        check();
        early.close();
        plugin.devices = gpus(3);
        check();

        assertThat(heard).containsExactly(List.of(FILES.get(1)));
    }

    @Test
    void withoutIsolationDevicesAreWithheldUnlessTheyHaveNoFiles() throws IOException {
        whyOpen = Optional.of("no cgroup is mounted");
        start(List.of(gpus(1).get(0), Device.of("simulated", GPU, List.of())));

        assertThat(offered()).isEqualTo(1);
        assertThat(faults()).contains("1 of yarn.io/gpu withheld", "no cgroup is mounted", "device-isolation to none");
        assertThat(devices.status().isolation()).isEqualTo(DeviceStatus.Isolation.UNAVAILABLE);
    }

    @Test
    void aWaiverOffersThemAndDeniesNothing() throws IOException {
        whyOpen = Optional.of("no cgroup is mounted");
        set("bobbin.nodemanager.device-isolation", " None ");
        start(List.of(gpus(1).get(0), Device.of("absent", GPU, List.of(conf.resolve("nvidia0")))));

        assertThat(offered()).isEqualTo(2);
        assertThat(grantOf(whole(0)).denied()).isEmpty();
    }

    @Test
    void aMisspeltWaiverIsRefused() throws IOException {
        set("bobbin.nodemanager.device-isolation", "off");
        assertThatThrownBy(() -> start(gpus(1))).hasMessageContainingAll("yarn-site.xml", "neither required nor none");
    }

    @Test
    void theNodeWithholdsWhatItCannotCountFenceOrAllow() throws IOException {
        forbidden = Set.of("gpu0");
        start(List.of(
                gpus(1).get(0),
                Device.of("plain", GPU, List.of(conf.resolve("yarn-site.xml"))),
                Device.of("tape0", "com.acme/tape", List.of()),
                Device.of("core", "vcores", List.of())));

        assertThat(devices.inventory().counts()).isEqualTo(Map.of(GPU, 0L, "com.acme/tape", 0L));
        assertThat(faults())
                .contains("the host forbids it", "no device file", "add com.acme/tape to", "vcores cannot be");

        set("yarn.resource-types", GPU + ",com.acme/tape");
        check();
        assertThat(devices.inventory().counts()).containsEntry("com.acme/tape", 1L);
    }

    @Test
    void aTypeStaysWithThePluginThatHadItFirst() throws IOException {
        FakePlugin first = start(gpus(2));
        install(new FakePlugin("aardvark", "1", gpus(3)));
        assertThat(offered()).isEqualTo(2);
        assertThat(faults()).contains("aardvark offers this type, which acme does already");

        remove(first);
        assertThat(offered()).isEqualTo(3);
    }

    @Test
    void aFileStaysWithThePluginThatHadItFirstWhateverTypeAnotherGivesIt() throws IOException {
        FakePlugin first = start(gpus(1));
        set("yarn.resource-types", GPU + ",com.acme/card");
        install(new FakePlugin(
                "aardvark",
                "1",
                gpus(2).stream()
                        .map(gpu -> Device.of(gpu.id(), "com.acme/card", gpu.nodes()))
                        .toList()));
        assertThat(devices.inventory().counts()).isEqualTo(Map.of(GPU, 1L, "com.acme/card", 1L));
        assertThat(faults()).contains("acme offers its files already, as " + GPU);

        remove(first);
        assertThat(devices.inventory().counts()).containsEntry("com.acme/card", 2L);
    }

    @Test
    void changedSettingsReachThePluginAndBadOnesLeaveItRunning() throws IOException {
        FakePlugin plugin = start(gpus(1));
        set("acme.flavour", "7");
        check();
        assertThat(plugin.flavour).isEqualTo("7");

        set("acme.flavour", "seven");
        check();
        assertThat(offered()).isEqualTo(1);
        assertThat(faults()).contains("acme.flavour", "earlier settings");

        set("acme.enabled", "false");
        check();
        assertThat(devices.inventory().counts()).isEqualTo(Map.of(GPU, 0L));
        assertThat(faults()).isEmpty();
    }

    @Test
    void twoDevicesWithOneIdAreAFault() throws IOException {
        start(List.of(gpus(1).get(0), gpus(1).get(0)));
        assertThat(offered()).isZero();
        assertThat(faults()).contains("two of yarn.io/gpu have the id gpu0");
    }

    @Test
    void modelAndMemoryBecomeAttributesThatHadoopAccepts() throws IOException {
        start(List.of(described("a", "40960"), described("b", "81920")));

        assertThat(devices.inventory().attributes())
                .isEqualTo(Map.of("gpu-model", "NVIDIA-A100-R-PCIe", "gpu-memory-mb", "mixed"));
    }

    private static Device described(String id, String memory) {
        Map<String, String> facts = Map.of("model", " NVIDIA A100(R) PCIe!", "memory-mb", memory, "uuid", id);
        return new Device(id, GPU, List.of(), facts, Optional.empty());
    }

    @Test
    void aHolderIsIdleFromTheFirstCheckThatFindsItsDeviceSo() throws IOException {
        FakePlugin plugin = start(gpus(1));
        grantOf(whole(1));
        Supplier<DeviceStatus.Holder> holder =
                () -> devices.status().devices().get(0).holders().get(0);

        plugin.utilisation = Map.of("gpu0", 0.9);
        check();
        assertThat(holder.get().idleSince()).isEmpty();

        plugin.utilisation = Map.of("gpu0", 0.0);
        check();
        Instant first = holder.get().idleSince().orElseThrow();
        check();
        plugin.utilisation = Map.of("gpu0", Double.NaN);
        check();
        assertThat(holder.get().idleSince()).hasValue(first);
        assertThat(holder.get().meanUtilisation()).hasValueCloseTo(0.3, within(1e-9));
    }
}
