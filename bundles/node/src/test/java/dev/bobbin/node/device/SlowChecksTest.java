package dev.bobbin.node.device;

import static org.assertj.core.api.Assertions.assertThat;

import dev.bobbin.api.device.Device;
import dev.bobbin.api.device.DriversByType;
import dev.bobbin.api.device.Tool;
import java.io.IOException;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CountDownLatch;
import org.junit.jupiter.api.Test;

class SlowChecksTest extends DevicesFixture {
    private static final FakePlugin.Hook WORKS = () -> {};
    private static final FakePlugin.Hook TOOL_IS_SLOW =
            () -> new Tool(Path.of("sleep"), Duration.ofMillis(1)).run("60");

    @Test
    void onlyTheThirdSlowCheckInARowWithdrawsDevices() throws IOException {
        FakePlugin plugin = start(gpus(2));

        for (FakePlugin.Hook each : List.of(TOOL_IS_SLOW, TOOL_IS_SLOW, WORKS, TOOL_IS_SLOW, TOOL_IS_SLOW)) {
            plugin.onDiscover = each;
            check();
            assertThat(offered()).isEqualTo(2);
            assertThat(faults()).isEmpty();
        }
        try (DeviceLease lease = whole(1)) {
            assertThat(grantOf(lease).allowed()).hasSize(1);
        }

        check();
        assertThat(offered()).isZero();
        assertThat(faults()).contains("did not end within 1 ms");
    }

    @Test
    void aPluginThatIsLateOnceKeepsItsPlace() throws IOException {
        set("bobbin.nodemanager.device-call-timeout-ms", "1500");
        start(gpus(1));
        FakePlugin second = new FakePlugin("acme", "2", gpus(2));
        install(second);

        second.onDiscover = () -> new CountDownLatch(1).await();
        check();

        assertThat(offered()).isEqualTo(2);
        assertThat(faults()).isEmpty();
    }

    @Test
    void soDoesOneTypeOfAPluginThatHasSeveral() throws IOException {
        FakePlugin slow = new FakePlugin("slow", "1", gpus(1));
        DriversByType both =
                new DriversByType(Map.of(GPU, slow, "tape", new FakePlugin("tape", "1", List.of())), warning -> {});
        List<Device> found = both.discover();

        slow.onDiscover = TOOL_IS_SLOW;

        assertThat(both.discover()).isEqualTo(found);
        assertThat(both.discover()).isEqualTo(found);
        assertThat(both.discover().get(0).withheld()).isPresent();
    }
}
