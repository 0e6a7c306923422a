package dev.bobbin.resourcemanager.client;

import static org.assertj.core.api.Assertions.assertThat;

import dev.bobbin.kernel.protocol.KernelException.Fault;
import dev.bobbin.resourcemanager.recovery.TokenStore;
import java.io.IOException;
import java.util.Map;
import java.util.concurrent.atomic.AtomicInteger;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

class TokenStoreTest extends ClientFixture {
    private final AtomicInteger made = new AtomicInteger();
    private TokenStore tokens;

    @BeforeEach
    void open() throws IOException {
        start(Map.of());
        tokens = new TokenStore(store);
    }

    private int issue(String renewer, long outstanding) {
        return tokens.issue(renewer, outstanding, () -> {
            tokens.journal().put("token/" + made.incrementAndGet(), renewer);
            return made.get();
        });
    }

    @Test
    void noTokenIsMadePastALimit() {
        assertRefused(Fault.INVALID_REQUEST, "up to 1024 characters", () -> issue("r".repeat(1025), 0));
        assertRefused(Fault.INVALID_REQUEST, "all that its heap allows", () -> issue("yarn", Long.MAX_VALUE));

        assertThat(made).hasValue(0);
    }

    @Test
    void aTokenIsReturnedOnlyOnceItIsStoredAndRepeatsLeaveNoneBehind() {
        stored.isFull = true;
        assertRefused(Fault.UNAVAILABLE, "disk is full", () -> issue("yarn", 0));
        assertRefused(Fault.UNAVAILABLE, "disk is full", () -> issue("yarn", 1));
        stored.isFull = false;

        assertThat(issue("yarn", 1)).isEqualTo(2);
        assertThat(stored.entries).containsKey("token/2");
    }
}
