package dev.bobbin.api.settings;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.time.Duration;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class DurationsTest {
    @ParameterizedTest
    @CsvSource({"45s, PT45S, 45s", "90M, PT1H30M, 1h30m", "7d, P7D, 7d", "1d0h2s, P1DT2S, 1d2s"})
    void readsAndWrites(String text, Duration length, String written) {
        assertThat(Durations.parse(text)).isEqualTo(length);
        assertThat(Durations.format(length)).isEqualTo(written);
    }

    @ParameterizedTest
    @ValueSource(strings = {"", "30", "m", "-5m", "1.5h", "30m1h", "30 m", "30ms", "0s", "99999999999999999999d"})
    void refusesAnythingElseAndQuotesIt(String text) {
        assertThatThrownBy(() -> Durations.parse(text))
                .isInstanceOf(IllegalArgumentException.class)
                .hasMessageStartingWith("'" + text + "' ");
    }
}
