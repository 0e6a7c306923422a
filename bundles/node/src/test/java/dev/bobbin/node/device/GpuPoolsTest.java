package dev.bobbin.node.device;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIOException;
import static org.assertj.core.api.Assertions.tuple;

import dev.bobbin.api.device.Device;
import dev.bobbin.api.resource.GpuPool;
import dev.bobbin.api.resource.ResourceTypes;
import dev.bobbin.api.resource.Resources;
import dev.bobbin.daemon.store.Codec;
import dev.bobbin.node.port.DeviceLayout;
import dev.bobbin.node.port.ExtendedResources;
import dev.bobbin.node.port.NodeResources;
import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.OptionalLong;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

/** What the node tells of its GPUs, and how it follows the ResourceManager's choice among them. */
class GpuPoolsTest extends DevicesFixture {
    /** Two pairs: the even GPUs, and the odd ones. */
    private static List<Device> pairs(Integer... failed) {
        return IntStream.range(0, 4)
                .mapToObj(index -> new Device(
                        "gpu" + index,
                        GPU,
                        List.of(FILES.get(index)),
                        Map.of(
                                "model",
                                "V 100",
                                "memory-mb",
                                "16000",
                                "link-group",
                                "g" + index % 2,
                                "numa-nodes",
                                "0"),
                        Optional.of("it has failed")
                                .filter(unused -> List.of(failed).contains(index))))
                .toList();
    }

    private DeviceLayout layout() {
        return devices.inventory().layout();
    }

    private List<String> poolIds() {
        return layout().gpuPools().orElseThrow().stream().map(GpuPool::id).toList();
    }

    private NodeResources offer() {
        return new NodeResources(ResourceTypes.DEFAULT, Resources.NONE, true, layout());
    }

    private DeviceLease from(boolean isRequired, String... pools) {
        return lease(new ExtendedResources(
                Map.of(GPU, (long) pools.length),
                OptionalLong.empty(),
                Optional.of(new ExtendedResources.Pools(List.of(pools), isRequired))));
    }

    @Test
    void usableGpusArePooledByTheirAttributes() throws IOException {
        start(pairs(3));

        assertThat(layout().gpuPools().orElseThrow())
                .extracting(GpuPool::model, GpuPool::memoryMb, GpuPool::linkGroup, GpuPool::numaNodes, GpuPool::count)
                .containsExactly(tuple("V 100", 16_000L, "g0", "0", 2), tuple("V 100", 16_000L, "g1", "0", 1));
    }

    @Test
    void aContainerGetsThePoolsOfItsTokenAndThatIsNoNews() throws IOException {
        start(pairs());
        List<String> ids = poolIds();
        NodeResources before = offer();

        DeviceLease split = from(false, ids.get(1), ids.get(0));

        assertThat(visible(split)).isEqualTo("gpu1,gpu0");
        assertThat(visible(from(true, ids.get(1)))).isEqualTo("gpu3");
        assertThat(visible(whole(1))).isEqualTo("gpu2");
        assertThat(layout().holders()).hasSize(3);
        assertThat(offer().isSameAs(before)).isTrue();
    }

    @Test
    void aContainerWaitsForItsPoolThoughOtherGpusAreFree() throws IOException {
        start(pairs());
        String odd = poolIds().get(1);
        DeviceLease leaving = from(false, odd);
        grantOf(leaving);

        DeviceLease pair = from(true, odd, odd);
        leaving.close();

        assertThat(visible(pair)).isEqualTo("gpu1,gpu3");
    }

    @Test
    void whenAPoolHasShrunkOnlyAContainerWithoutNeedsTakesOthersAndThatIsNews() throws IOException {
        start(pairs(3));
        String odd = poolIds().get(1);
        NodeResources before = offer();

        assertThatIOException().isThrownBy(() -> grantOf(from(true, odd, odd))).withMessageContaining("now has 1");
        assertThat(visible(from(false, odd, odd))).isEqualTo("gpu0,gpu1");
        assertThat(offer().isSameAs(before)).isFalse();
    }

    @Test
    void aFailedGpuLeavesItsPoolAndIsLaidToItsHolder() throws IOException {
        FakePlugin plugin = start(pairs());
        String even = poolIds().get(0);
        grantOf(from(true, even, even));

        plugin.devices = pairs(2);
        check();

        assertThat(offered()).isEqualTo(4);
        assertThat(layout().gpuPools().orElseThrow()).extracting(GpuPool::count).containsExactly(1, 2);
        assertThat(layout().holders().values())
                .containsExactly(new DeviceLayout.Holder(List.of(even), List.of(GPU), false));
    }

    @Test
    void aFractionOnAFailedGpuIsInNoPool() throws IOException {
        FakePlugin plugin = start(pairs());
        grantOf(fraction(250, 7));
        assertThat(new ArrayList<>(layout().holders().values()).get(0).gpuPools())
                .containsExactly(poolIds().get(0));

        plugin.devices = pairs(0);
        check();

        assertThat(layout().holders().values()).containsExactly(new DeviceLayout.Holder(List.of(), List.of(), true));
    }

    @Test
    void aLaunchOfAnEarlierFormatNamesNoPools() throws IOException {
        Codec codec = new Codec(() -> ResourceTypes.DEFAULT);
        byte[] stored = "{\"amounts\":{\"yarn.io/gpu\":1},\"gpuSlot\":null}".getBytes(StandardCharsets.UTF_8);
        ExtendedResources pooled = new ExtendedResources(
                Map.of(GPU, 1L), OptionalLong.empty(), Optional.of(new ExtendedResources.Pools(List.of("a"), true)));

        assertThat(codec.decode(stored, ExtendedResources.class))
                .isEqualTo(new ExtendedResources(Map.of(GPU, 1L), OptionalLong.empty()));
        assertThat(codec.decode(codec.encode(pooled), ExtendedResources.class)).isEqualTo(pooled);
    }
}
