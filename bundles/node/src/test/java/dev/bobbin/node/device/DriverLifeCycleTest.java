package dev.bobbin.node.device;

import static org.assertj.core.api.Assertions.assertThat;

import dev.bobbin.api.device.DeviceMetric;
import dev.bobbin.api.settings.Settings;
import dev.bobbin.node.DeviceStatus;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CountDownLatch;
import org.junit.jupiter.api.Test;

class DriverLifeCycleTest extends DevicesFixture {
    @Test
    void everyDriverThatWasStartedIsStoppedOnce() throws IOException {
        FakePlugin first = start(gpus(1));
        set("acme.flavour", "2");
        check();
        assertThat(first.running).hasValue(1);

        FakePlugin second = install(new FakePlugin("acme", "2", gpus(1)));
        assertThat(first.running).hasValue(0);
        assertThat(second.running).hasValue(1);

        remove(second);
        assertThat(first.running).hasValue(1);
        assertThat(second.running).hasValue(0);

        devices.close();
        assertThat(first.running).hasValue(0);
    }

    @Test
    void onlyASettingThatADriverHasReadRestartsIt() throws IOException {
        FakePlugin plugin = new FakePlugin("acme", "1", gpus(1));
        plugin.onCreate = settings -> settings.startingWith("acme.card.");
        start(plugin);

        set("yarn.nodemanager.resource.memory-mb", "2048");
        check();
        assertThat(plugin.starts).hasValue(1);

        set("acme.flavour", "2");
        check();
        assertThat(plugin.starts).hasValue(2);

        plugin.onCreate = Settings::all;
        set("acme.card.new", "x");
        check();
        assertThat(plugin.starts).hasValue(3);

        set("yarn.nodemanager.resource.memory-mb", "4096");
        check();
        assertThat(plugin.starts).as("now that it has listed them all").hasValue(4);
    }

    @Test
    void aDriverIsNotStoppedWhileItReadiesAContainer() throws Exception {
        FakePlugin first = start(gpus(1));
        CountDownLatch entered = new CountDownLatch(1);
        CountDownLatch done = new CountDownLatch(1);
        first.onPrepare = () -> {
            entered.countDown();
            done.await();
        };
        DeviceLease lease = whole(1);
        entered.await();

        install(new FakePlugin("acme", "2", gpus(1)));
        assertThat(first.running).hasValue(1);
        done.countDown();

        assertThat(visible(lease)).isEqualTo("gpu0");
        assertThat(first.running).hasValue(0);
    }

    @Test
    void aDriverCanAskForACheckAndNameFaults() throws IOException {
        FakePlugin plugin = start(gpus(1));
        plugin.devices = gpus(3);
        plugin.faults = List.of("a file is bad");

        plugin.host.devicesChanged();

        await().until(() -> offered() == 3);
        assertThat(faults()).isEqualTo("acme: a file is bad");
    }

    @Test
    void theStateFolderOutlastsAnUpgradeButNoBoot() throws IOException {
        Path note = Files.writeString(start(gpus(1)).host.stateFolder().resolve("note"), "");
        FakePlugin second = install(new FakePlugin("acme", "2", gpus(1)));
        assertThat(second.host.stateFolder().resolve("note")).exists();

        Path boot = note.getParent().getParent();
        Path earlier = Files.move(boot, boot.resolveSibling("an-earlier-boot"));

        assertThat(second.host.stateFolder()).isEmptyDirectory();
        assertThat(earlier).doesNotExist();
    }

    @Test
    void metricsReachTheStatusAndBadOnesCostNoDevice() throws IOException {
        FakePlugin plugin = start(gpus(2));
        DeviceMetric power = new DeviceMetric("power_watts", "Power.", 70);
        plugin.metrics = Map.of("gpu1", List.of(power));
        check();
        assertThat(devices.status().devices())
                .map(DeviceStatus.Unit::metrics)
                .containsExactly(List.of(), List.of(power));

        plugin.metrics = Map.of("gpu1", List.of(power, power));
        check();
        assertThat(offered()).isEqualTo(2);
        assertThat(faults()).contains("two metrics of one name");
    }
}
