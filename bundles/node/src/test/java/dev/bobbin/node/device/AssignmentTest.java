package dev.bobbin.node.device;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.bobbin.api.device.Device;
import dev.bobbin.node.port.ExtendedResources;
import java.io.IOException;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.OptionalLong;
import java.util.Random;
import java.util.concurrent.CompletableFuture;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class AssignmentTest extends DevicesFixture {
    private static final String WAIT = "bobbin.nodemanager.device-wait-timeout-ms";

    @Test
    void eachContainerIsDeniedAllDevicesButItsOwn() throws IOException {
        start(gpus(4));
        DeviceGrant first = grantOf(whole(2));
        DeviceGrant second = grantOf(whole(2));
        DeviceGrant without = grantOf(whole(0));

        assertThat(first.allowed()).isEqualTo(FILES.subList(0, 2));
        assertThat(first.denied()).containsExactlyInAnyOrderElementsOf(second.allowed());
        assertThat(second.denied()).containsExactlyInAnyOrderElementsOf(first.allowed());
        assertThat(without.denied()).containsExactlyInAnyOrderElementsOf(FILES);
        assertThat(without.environment()).isEqualTo(Map.of("VISIBLE", ""));
    }

    @Test
    void aFileThatTwoDevicesShareIsOpenToTheHolderOfEither() throws IOException {
        start(List.of(
                Device.of("mig0", GPU, List.of(FILES.get(0), FILES.get(1))),
                Device.of("mig1", GPU, List.of(FILES.get(0), FILES.get(2)))));

        assertThat(grantOf(whole(1)).denied()).containsExactly(FILES.get(2));
        assertThat(grantOf(whole(1)).denied()).containsExactly(FILES.get(1));
    }

    @Test
    void aCountedResourceNeedsNoDevice() throws IOException {
        start(gpus(1));
        ExtendedResources licences = new ExtendedResources(Map.of("com.acme/licence", 3L), OptionalLong.empty());

        assertThat(grantOf(lease(licences)).allowed()).isEmpty();
    }

    @Test
    void aLaunchWaitsForTheLastSharerToExit() throws IOException {
        FakePlugin plugin = start(gpus(1));
        List<DeviceLease> sharers = List.of(fraction(250, 7), fraction(500, 7));
        for (DeviceLease sharer : sharers) {
            assertThat(visible(sharer)).isEqualTo("gpu0");
        }
        DeviceLease next = whole(1);
        CompletableFuture<Integer> releasedBefore = next.settled().thenApply(unused -> plugin.released.size());

        sharers.get(0).close();
        await().until(() -> plugin.released.size() == 1);
        sharers.get(1).close();

        assertThat(visible(next)).isEqualTo("gpu0");
        assertThat(releasedBefore.join()).isEqualTo(2);
    }

    @Test
    void aFractionJoinsNoWholeDeviceNoOtherSlotAndNoFullOne() throws IOException {
        set(WAIT, "50");
        start(gpus(2));
        assertThat(visible(whole(1))).isEqualTo("gpu0");
        assertThat(visible(fraction(600, 1))).isEqualTo("gpu1");

        assertThatThrownBy(() -> grantOf(fraction(100, 2))).hasMessageContaining("still held");
        assertThatThrownBy(() -> grantOf(fraction(401, 1))).hasMessageContaining("401 thousandths of one yarn.io/gpu");
        assertThat(visible(fraction(400, 1))).isEqualTo("gpu1");
    }

    @Test
    void aSlotWhoseDeviceHasFailedMovesToAGoodOne() throws IOException {
        FakePlugin plugin = start(gpus(2));
        assertThat(visible(fraction(250, 1))).isEqualTo("gpu0");
        plugin.devices = List.of(gpus(1).get(0).withheldBecause("it overheats"), gpus(2).get(1));
        check();

        assertThat(offered()).isEqualTo(1);
        assertThat(visible(fraction(250, 1))).isEqualTo("gpu1");
        assertThatThrownBy(() -> grantOf(whole(2))).hasMessageContainingAll("now has 1", "it overheats");

        plugin.devices = gpus(2);
        check();
        assertThat(offered())
                .as("the slot is on both, and the ResourceManager counts it once")
                .isEqualTo(1);
    }

    @Test
    void theHolderOfAFailedDeviceTakesNothingFromTheHealthyOnes() throws IOException {
        FakePlugin plugin = start(gpus(3));
        DeviceLease ofFailed = whole(1);
        assertThat(visible(ofFailed)).isEqualTo("gpu0");
        DeviceLease ofLost = whole(1);
        assertThat(visible(ofLost)).isEqualTo("gpu1");
        plugin.devices = List.of(gpus(1).get(0).withheldBecause("it overheats"), gpus(3).get(2));
        check();

        assertThat(offered()).as("two that are granted, and one that is free").isEqualTo(3);
        assertThat(visible(whole(1))).isEqualTo("gpu2");

        ofFailed.close();
        assertThat(offered()).as("before the end is reported").isEqualTo(2);
        ofLost.close();
        assertThat(offered()).isEqualTo(1);
    }

    @Test
    void sharingCanBeTurnedOff() throws IOException {
        set("bobbin.nodemanager.share-gpus", "false");
        start(gpus(1));
        assertThat(devices.inventory().sharesGpus()).isFalse();
    }

    @Test
    void aFractionWithoutASlotIsRefused() throws IOException {
        start(gpus(1));
        ExtendedResources loose = new ExtendedResources(Map.of("bobbin/gpu-milli", 250L), OptionalLong.empty());

        assertThatThrownBy(() -> grantOf(lease(loose))).hasMessageContaining("Bobbin's ResourceManager");
    }

    @Test
    void aLeaseThatIsClosedWhileItWaitsTakesNothing() throws IOException {
        start(gpus(1));
        DeviceLease holder = whole(1);
        grantOf(holder);
        DeviceLease stopped = whole(1);
        stopped.close();
        assertThatThrownBy(() -> grantOf(stopped)).hasMessageContaining("stopped while it waited");

        holder.close();
        assertThat(visible(whole(1))).isEqualTo("gpu0");
    }

    /** Plays a ResourceManager that reuses a device as soon as it has told its holders to stop. */
    @ParameterizedTest
    @ValueSource(longs = {1, 2, 3})
    void concurrentLaunchesNeverOverfillOrMixADevice(long seed) throws IOException {
        start(gpus(4));
        Random random = new Random(seed);
        long slots = 0;
        List<DeviceLease> leaving = new ArrayList<>();
        for (int round = 0; round < 25; round++) {
            List<List<DeviceLease>> groups = new ArrayList<>();
            for (int free = 4; free > 0; ) {
                int count = random.nextInt(free + 1);
                long slot = ++slots;
                groups.add(
                        count > 0
                                ? List.of(whole(count))
                                : List.of(fraction(500, slot), fraction(250, slot), fraction(250, slot)));
                free -= Math.max(1, count);
            }
            Collections.shuffle(leaving, random);
            leaving.forEach(DeviceLease::close);
            leaving.clear();
            List<String> used = new ArrayList<>();
            for (List<DeviceLease> group : groups) {
                for (DeviceLease lease : group) {
                    assertThat(visible(lease)).isEqualTo(visible(group.get(0)));
                }
                used.addAll(List.of(visible(group.get(0)).split(",")));
                leaving.addAll(group);
            }
            assertThat(used).containsExactlyInAnyOrder("gpu0", "gpu1", "gpu2", "gpu3");
        }
    }
}
