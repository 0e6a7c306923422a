package dev.bobbin.node.device;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.bobbin.api.device.Device;
import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.atomic.AtomicInteger;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class UpgradeTest extends DevicesFixture {
    private String running() {
        return devices.status().drivers().get(0).version().orElseThrow();
    }

    @Test
    void assignmentsOutlastTheVersionThatMadeThem() throws IOException {
        FakePlugin first = start(gpus(2));
        DeviceLease early = whole(1);
        assertThat(visible(early)).isEqualTo("gpu0");

        FakePlugin second = install(new FakePlugin("acme", "2", gpus(2)));
        assertThat(grantOf(whole(1)).environment()).isEqualTo(Map.of("VISIBLE", "gpu1", "VERSION", "2"));

        early.close();
        await().until(() -> second.released.equals(List.of("gpu0")));
        assertThat(first.released).isEmpty();
    }

    @Test
    void aRemovedPluginsDevicesStayHeldAndDenied() throws IOException {
        FakePlugin plugin = start(gpus(2));
        assertThat(visible(whole(1))).isEqualTo("gpu0");

        remove(plugin);
        assertThat(devices.inventory().counts())
                .as("only the one that is granted")
                .isEqualTo(Map.of(GPU, 1L));
        assertThat(grantOf(whole(0)).denied()).containsExactly(FILES.get(0), FILES.get(1));
        assertThat(devices.status().devices())
                .singleElement()
                .satisfies(unit -> assertThat(unit.holders()).hasSize(1));
        assertThatThrownBy(() -> grantOf(whole(1))).hasMessageContaining("the node now has 0");

        install(new FakePlugin("acme", "2", gpus(2)));
        assertThat(visible(whole(1))).isEqualTo("gpu1");
    }

    @Test
    void aRemovedPluginStillReleasesItsHoldersAndThenStops() throws IOException {
        FakePlugin plugin = start(gpus(2));
        DeviceLease holder = whole(1);
        assertThat(visible(holder)).isEqualTo("gpu0");

        remove(plugin);
        assertThat(plugin.running).hasValue(1);
        holder.close();
        await().until(() -> devices.status().devices().isEmpty());
        check();

        assertThat(plugin.released).containsExactly("gpu0");
        assertThat(plugin.running).hasValue(0);
    }

    @Test
    void devicesStayClosedThroughARemovalAndARestart() throws IOException {
        remove(start(gpus(2)));
        restart();

        assertThat(grantOf(whole(0)).denied()).containsExactly(FILES.get(0), FILES.get(1));
    }

    @Test
    void devicesThatAPluginNoLongerListsStayClosedUntilItsSettingsChange() throws IOException {
        start(gpus(2)).devices = List.of();
        set("yarn.nodemanager.resource.memory-mb", "2048");
        restart();
        assertThat(grantOf(whole(0)).denied()).containsExactly(FILES.get(0), FILES.get(1));

        set("acme.enabled", "false");
        restart();
        assertThat(grantOf(whole(0)).denied()).isEmpty();
    }

    @ParameterizedTest
    @ValueSource(ints = {0, 1})
    void anUpgradeThatFindsFewerDevicesRunsOnlyIfThatIsAllowed(int found) throws IOException {
        start(gpus(2));
        FakePlugin second = install(new FakePlugin("acme", "2", gpus(found)));
        restart();
        assertThat(running()).isEqualTo("1");
        assertThat(offered()).isEqualTo(2);
        assertThat(faults()).contains("acme 2 offers fewer devices than 1: " + found + " of " + GPU);

        devices.allowFewerDevices(second.offer);
        check();
        restart();
        assertThat(running()).isEqualTo("2");
        assertThat(offered()).isEqualTo(found);
    }

    @Test
    void anUpgradeIsNotBlamedForADeviceThatHasJustFailed() throws IOException {
        start(gpus(2)).devices = gpus(1);
        install(new FakePlugin("acme", "2", gpus(1)));

        assertThat(running()).isEqualTo("2");
        assertThat(faults()).isEmpty();
    }

    @Test
    void aPassingFaultOfTheEarlierVersionDoesNotLetARefusedOneIn() throws IOException {
        FakePlugin first = start(gpus(2));
        install(new FakePlugin("acme", "2", gpus(0)));
        first.onDiscover = () -> {
            throw new IOException("acme-smi is busy");
        };
        check();
        first.onDiscover = () -> {};
        check();

        assertThat(running()).isEqualTo("1");
        assertThat(offered()).isEqualTo(2);
    }

    @Test
    void anUpgradeThatFailsContainersWhichTheProvenVersionServesCostsNone() throws IOException {
        FakePlugin first = start(gpus(4));
        install(new FakePlugin("acme", "2", gpus(4))).onPrepare = () -> {
            throw new IOException("no handle");
        };

        for (DeviceLease lease : List.of(whole(1), whole(1), whole(1), whole(1))) {
            assertThat(grantOf(lease).environment()).containsEntry("VERSION", "1");
        }
        assertThat(running()).isEqualTo("1");
        assertThat(faults()).contains("acme 2", "no handle");
        assertThat(first.running).hasValue(1);
    }

    @Test
    void theProvenVersionIsNeededUntilAnUpgradeHasReadiedTenContainers() throws IOException {
        FakePlugin first = start(gpus(1));
        install(new FakePlugin("acme", "2", gpus(1)));
        FakePlugin third = install(new FakePlugin("acme", "3", gpus(1)));
        for (int container = 0; container < 10; container++) {
            check();
            assertThat(devices.status().needs(first.offer)).isTrue();
            try (DeviceLease lease = whole(1)) {
                grantOf(lease);
            }
        }
        check();
        assertThat(devices.status().needs(first.offer)).isFalse();

        third.onPrepare = () -> {
            throw new IOException("this user may not");
        };
        assertThatThrownBy(() -> grantOf(whole(1))).hasMessageContaining("this user may not");
        assertThat(running()).isEqualTo("3");
    }

    @Test
    void aHeldDeviceThatGetsAnotherIdIsStillHeld() throws IOException {
        start(gpus(2));
        DeviceLease early = whole(1);
        assertThat(visible(early)).isEqualTo("gpu0");
        List<Path> denied = new CopyOnWriteArrayList<>();
        early.onDenied(denied::addAll);

        install(new FakePlugin(
                "acme",
                "2",
                List.of(Device.of("A", GPU, List.of(FILES.get(0))), Device.of("B", GPU, List.of(FILES.get(1))))));

        assertThat(visible(whole(1))).isEqualTo("B");
        assertThat(denied).isEmpty();
    }

    @Test
    void aHeldDeviceThatSwapsIdsWithAnotherIsStillHeld() throws IOException {
        start(gpus(3));
        assertThat(visible(whole(1))).isEqualTo("gpu0");

        install(new FakePlugin(
                "acme",
                "2",
                List.of(
                        Device.of("gpu0", GPU, List.of(FILES.get(1))),
                        Device.of("gpu1", GPU, List.of(FILES.get(0))),
                        Device.of("gpu2", GPU, List.of(FILES.get(2))))));

        assertThat(visible(whole(1))).isEqualTo("gpu2");
    }

    @Test
    void aVersionWhoseToolFailsGivesWayUntilTheToolWorks() throws IOException {
        start(gpus(2));
        FakePlugin second = new FakePlugin("acme", "2", gpus(2));
        second.onDiscover = () -> {
            throw new IOException("acme-smi is too old");
        };
        install(second);
        assertThat(running()).isEqualTo("1");
        assertThat(offered()).isEqualTo(2);
        assertThat(faults()).contains("acme 2", "acme-smi is too old");

        second.onDiscover = () -> {};
        check();
        assertThat(running()).isEqualTo("2");
    }

    @Test
    void aVersionThatHangsGivesWayAndIsNotCalledAgain() throws IOException {
        set("bobbin.nodemanager.device-call-timeout-ms", "1500");
        start(gpus(2));
        FakePlugin second = new FakePlugin("acme", "2", gpus(2));
        AtomicInteger calls = new AtomicInteger();
        second.onDiscover = () -> {
            calls.incrementAndGet();
            new CountDownLatch(1).await();
        };
        install(second);
        check();

        assertThat(running()).isEqualTo("1");
        assertThat(faults()).contains("acme 2", "did not return within 1500 ms");
        assertThat(calls).hasValue(1);

        install(new FakePlugin("acme", "3", gpus(2)));
        assertThat(running()).isEqualTo("3");
        assertThat(faults()).isEmpty();
    }

    @Test
    void aDefectThatShowsAtALaunchCostsNoContainer() throws IOException {
        start(gpus(2));
        install(new FakePlugin("acme", "2", gpus(2))).onPrepare = () -> {
            throw new NoClassDefFoundError("com/acme/Missing");
        };

        assertThat(grantOf(whole(1)).environment()).containsEntry("VERSION", "1");
        assertThat(faults()).contains("acme 2", "com/acme/Missing");
    }

    @Test
    void aContainersOwnFaultFailsItAndLeavesTheVersion() throws IOException {
        FakePlugin first = start(gpus(1));
        FakePlugin second = install(new FakePlugin("acme", "2", gpus(1)));
        first.onPrepare = () -> {
            throw new IOException("no such bitstream");
        };
        second.onPrepare = first.onPrepare;
        try (DeviceLease lease = whole(1)) {
            assertThatThrownBy(() -> grantOf(lease)).hasMessageContaining("no such bitstream");
        }

        second.onPrepare = () -> {};
        assertThat(grantOf(whole(1)).environment()).isEqualTo(Map.of("VISIBLE", "gpu0", "VERSION", "2"));
    }

    @Test
    void aPluginCannotChooseADeviceThatIsHeld() throws IOException {
        FakePlugin plugin = start(gpus(2));
        assertThat(visible(whole(1))).isEqualTo("gpu0");
        plugin.onChoose = chosen -> gpus(1);

        assertThatThrownBy(() -> grantOf(whole(1))).hasMessageContaining("[gpu0] are not 1 of the free devices");
        assertThat(offered()).isEqualTo(2);
    }
}
