package dev.bobbin.testkit.kernel;

import static org.assertj.core.api.Assertions.assertThat;

import dev.bobbin.api.view.AskView;
import dev.bobbin.api.view.Refusal;
import dev.bobbin.testkit.TestApplication;
import java.time.Duration;
import java.util.HashSet;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

/** However many asks the queue rules hold back, trying them again leaves time for other work. */
class BacklogTest extends KernelTest {
    private final Set<String> heldUsers = new HashSet<>(Set.of("crowd"));
    private Duration timeOfRefusal = Duration.ZERO;
    private int refusals;

    @BeforeEach
    void start() {
        cluster.use("rules", new Plan(Map.of("root.a", 1.0, "root.b", 1.0)) {
            @Override
            public Optional<Refusal> limit(AskView ask) {
                String user = ask.application().user().name();
                if (!heldUsers.contains(user)) {
                    return Optional.empty();
                }
                refusals++;
                cluster.stall(timeOfRefusal);
                return Optional.of(Refusal.notNow(Refusal.Reason.USER_MASTER_LIMIT, user));
            }
        });
        cluster.addNode(room(4));
    }

    private void holdBack(int masters) {
        for (int index = 0; index < masters; index++) {
            cluster.submit("crowd", "a", ONE);
        }
        cluster.settle();
    }

    private int heldIn(String queue) {
        return cluster.queue(queue).usage().containers();
    }

    @Test
    void aMachineThatTakesSecondsOverThemStillReachesTheAskBehind() {
        holdBack(1900);
        timeOfRefusal = Duration.ofMillis(2);
        cluster.stall(Duration.ofSeconds(1));

        TestApplication last = cluster.submit("alice", "a").ask(ONE, 1);
        for (long end = cluster.now() + 20_000; cluster.now() < end; cluster.stall(Duration.ofMillis(1))) {
            cluster.kernel().advance();
        }

        assertThat(cluster.kernel().policies().current().failures()).isEmpty();
        assertThat(last.containers()).hasSize(1);
    }

    @Test
    void aCrowdedLeafIsTriedAgainLessOftenAndAnotherEachSecond() {
        heldUsers.add("bob");
        cluster.submit("bob", "b", ONE);
        holdBack(5000);

        refusals = 0;
        cluster.elapse(Duration.ofSeconds(6));
        assertThat(refusals).isEqualTo(2 * 5000 + 6);

        heldUsers.remove("bob");
        cluster.elapse(Duration.ofSeconds(1));
        assertThat(heldIn("root.b")).isEqualTo(1);

        heldUsers.clear();
        cluster.elapse(Duration.ofSeconds(2));
        assertThat(heldIn("root.a")).isEqualTo(3);
    }
}
