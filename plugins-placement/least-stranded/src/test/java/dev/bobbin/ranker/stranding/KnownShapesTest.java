package dev.bobbin.ranker.stranding;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.within;

import dev.bobbin.api.resource.ResourceTypes;
import dev.bobbin.api.resource.Resources;
import java.util.List;
import java.util.Random;
import java.util.stream.Stream;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class KnownShapesTest {
    private final Random random = new Random(1);
    private final Memo memo = new Memo();
    private final FreeResources free = new FreeResources(ResourceTypes.DEFAULT);

    /** With 300 devices, the steps are too many to list. */
    @ParameterizedTest
    @ValueSource(ints = {8, 300})
    void whatIsRememberedIsWhatWouldBeComputed(int devices) {
        for (int demand = 0; demand < 3; demand++) {
            List<DeviceShape> shapes = Stream.generate(this::shape).limit(20).toList();
            KnownShapes stranding = new KnownShapes(shapes, free.of(Resources.of(0, 0, devices)), memo);

            for (int node = 0; node < 5000; node++) {
                free.of(Resources.of(random.nextInt(200), random.nextInt(8), random.nextInt(9)));
                double usable =
                        shapes.stream().mapToDouble(free::usableBy).average().orElseThrow();

                assertThat(stranding.of(free)).isCloseTo(free.devices() - usable, within(1e-9));
            }
        }
    }

    private DeviceShape shape() {
        int devices = 1 + random.nextInt(2);
        return new DeviceShape(Resources.of(10 + random.nextInt(50), 1 + random.nextInt(3), devices), 0, devices, 0.01);
    }
}
