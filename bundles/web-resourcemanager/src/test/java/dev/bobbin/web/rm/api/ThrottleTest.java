package dev.bobbin.web.rm.api;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.bobbin.web.http.HttpError;
import java.io.IOException;
import org.junit.jupiter.api.Test;

class ThrottleTest {
    @Test
    void aCallerBeyondItsPlacesIsTurnedAwayAndAFailureFreesThePlace() throws IOException {
        Throttle throttle = new Throttle(1);

        assertThatThrownBy(() -> throttle.pass(() -> {
                    assertThatThrownBy(() -> throttle.pass(() -> "second"))
                            .isInstanceOf(HttpError.class)
                            .hasMessageContaining("Try again");
                    throw new IllegalStateException("first");
                }))
                .hasMessage("first");
        assertThat(throttle.pass(() -> "third")).isEqualTo("third");
    }
}
