package dev.bobbin.api.device;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.List;
import org.junit.jupiter.api.Test;

class DeviceDriverTest {
    /** A driver from before {@link DeviceHost} cannot have a method that takes one. */
    @Test
    void laterMethodsWithCommonNamesClashWithNoneOfAnEarlierDriver() {
        assertThat(DeviceDriver.class.getMethods())
                .filteredOn(
                        method -> List.of("start", "stop", "metrics", "faults").contains(method.getName()))
                .hasSize(4)
                .allMatch(method -> List.of(method.getParameterTypes()).contains(DeviceHost.class));
    }
}
