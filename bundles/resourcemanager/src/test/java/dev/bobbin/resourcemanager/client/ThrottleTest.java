package dev.bobbin.resourcemanager.client;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import org.junit.jupiter.api.Test;

class ThrottleTest {
    @Test
    void aCallerBeyondItsPlacesIsTurnedAwayAndAFailureFreesThePlace() {
        Throttle throttle = new Throttle(1);

        assertThatThrownBy(() -> throttle.call(() -> {
                    assertThatThrownBy(() -> throttle.call(() -> "second"))
                            .isInstanceOf(Throttle.BusyException.class)
                            .hasMessageContaining("Try again");
                    throw new IllegalStateException("first");
                }))
                .hasMessage("first");
        assertThat(throttle.call(() -> "third")).isEqualTo("third");
    }
}
