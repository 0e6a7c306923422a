package dev.bobbin.web.token;

import static org.assertj.core.api.Assertions.assertThat;

import java.time.Duration;
import java.time.Instant;
import org.junit.jupiter.api.Test;

class NodePassesTest {
    private Instant now = Instant.parse("2026-01-01T00:00:00Z");
    private final NodePasses passes = new NodePasses(() -> now);

    @Test
    void aPassIsGoodForOneNodeAndOneResourceManager() {
        String pass = passes.issue("worker:8042");

        assertThat(passes.isValid("worker:8042", pass)).isTrue();
        assertThat(passes.isValid("worker:8043", pass)).isFalse();
        assertThat(new NodePasses(() -> now).isValid("worker:8042", pass)).isFalse();
        assertThat(passes.isValid("worker:8042", "")).isFalse();
    }

    @Test
    void itExpiresAndCannotBeProlonged() {
        String pass = passes.issue("worker:8042");
        now = now.plus(Duration.ofMinutes(5));

        assertThat(passes.isValid("worker:8042", pass)).isFalse();
        assertThat(passes.isValid("worker:8042", pass.replace("pass1-1", "pass1-2")))
                .isFalse();
    }
}
