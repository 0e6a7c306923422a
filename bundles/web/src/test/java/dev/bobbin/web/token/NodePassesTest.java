package dev.bobbin.web.token;

import static org.assertj.core.api.Assertions.assertThat;

import java.time.Duration;
import java.time.Instant;
import org.junit.jupiter.api.Test;

class NodePassesTest {
    private static final Duration DAY = Duration.ofDays(1);

    private Instant now = Instant.parse("2026-01-01T00:00:00Z");
    private final NodePasses passes = new NodePasses(() -> now);

    @Test
    void aPassIsGoodForOneNodeAndOneResourceManager() {
        String pass = passes.issue("worker:8042");

        assertThat(passes.isValid("worker:8042", pass, DAY)).isTrue();
        assertThat(passes.isValid("worker:8043", pass, DAY)).isFalse();
        assertThat(new NodePasses(() -> now).isValid("worker:8042", pass, DAY)).isFalse();
        assertThat(passes.isValid("worker:8042", "", DAY)).isFalse();
    }

    @Test
    void oneThatWasMadeBeforeTheNodeHadItsPortIsNoGood() {
        String early = passes.issue("worker:8042");
        now = now.plusSeconds(2);
        String late = passes.issue("worker:8042");
        now = now.plusSeconds(1);

        assertThat(passes.isValid("worker:8042", early, Duration.ofSeconds(2))).isFalse();
        assertThat(passes.isValid("worker:8042", late, Duration.ofSeconds(2))).isTrue();
    }

    @Test
    void itExpiresAndCannotBeProlonged() {
        String pass = passes.issue("worker:8042");
        now = now.plus(Duration.ofMinutes(5));

        assertThat(passes.isValid("worker:8042", pass, DAY)).isFalse();
        assertThat(passes.isValid("worker:8042", pass.replace("pass1-1", "pass1-2"), DAY))
                .isFalse();
    }
}
