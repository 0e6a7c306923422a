package dev.bobbin.cli.run;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIllegalArgumentException;

import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class EnvironmentOptionsTest {
    @Test
    void plainValuesReachTheNodeUnchangedAndTheLastWins() {
        assertThat(EnvironmentOptions.of(List.of("IMAGE=old", "IMAGE=host:5000/a b@sha256=1", "EMPTY=")))
                .isEqualTo(Map.of("IMAGE", "host:5000/a b@sha256=1", "EMPTY", ""));
    }

    @ParameterizedTest
    @ValueSource(strings = {"HOME", "=1", "1A=1", "A B=1", "A=\uFFFD"})
    void whatIsNoAssignmentIsRefused(String text) {
        assertThatIllegalArgumentException()
                .isThrownBy(() -> EnvironmentOptions.of(List.of(text)))
                .withMessageContaining("--env");
    }
}
