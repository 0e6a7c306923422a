package dev.bobbin.testkit.kernel;

import static org.assertj.core.api.Assertions.assertThat;

import dev.bobbin.api.queue.LocalityDelay;
import dev.bobbin.cluster.protocol.MasterUpdate;
import dev.bobbin.kernel.protocol.AskRow;
import dev.bobbin.testkit.TestApplication;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.IntStream;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class LocalityTest extends KernelTest {
    private static final AskRow TOTAL = AskRow.anywhere(1, ONE, 3);

    private TestApplication application;

    /** With three nodes, three missed offers take one heartbeat interval. */
    @BeforeEach
    void addRacks() {
        cluster.use("plan", new Plan(Map.of("root.default", 1.0), (ask, nodes) -> new LocalityDelay.Offers(3, 9)));
        cluster.addNode("/far", "", room(1));
        cluster.addNode("/near", "", room(1));
        cluster.addNode("/near", "", room(1));
        application = cluster.submit("alice", "default");
    }

    private List<String> hostsAfter(long millis) {
        cluster.elapse(Duration.ofMillis(millis));
        return hosts(application.containers());
    }

    @Test
    void anAskHoldsOutForItsHostThenItsRack() {
        application.ask(TOTAL, TOTAL.at("host3", 3, true), TOTAL.at("/near", 3, true));

        assertThat(hostsAfter(999)).containsExactly("host3");
        assertThat(hostsAfter(1)).containsExactly("host3", "host2");
        assertThat(hostsAfter(1999)).hasSize(2);
        assertThat(hostsAfter(1)).containsExactly("host3", "host2", "host1");
    }

    @Test
    void roomOnThePreferredHostEndsTheWaitAtOnce() {
        application.ask(TOTAL, TOTAL.at("host3", 3, true), TOTAL.at("/near", 3, true));
        cluster.settle();

        application.complete(1);

        assertThat(hostsAfter(0)).containsExactly("host3");
        assertThat(application.completions()).hasSize(1);
    }

    @ParameterizedTest
    @CsvSource({"false, 0", "true, 0", "false, 100", "true, 100"})
    void anAskThatDoesNotRelaxTakesRoomOnItsHostOrRackAtOnce(boolean takesRack, int otherHosts) {
        cluster.use("plan", new Plan(Map.of("root.default", 1.0), (ask, nodes) -> new LocalityDelay.Offers(0, 0)));
        IntStream.range(0, otherHosts).forEach(index -> application.ask(TOTAL.at("storage" + index, 9, true)));
        application.ask(
                TOTAL.at("*", 9, false),
                TOTAL.at(takesRack ? "storage" : "host3", 9, true),
                TOTAL.at("/near", 9, takesRack));
        List<String> before = hostsAfter(0);

        application.complete(before.size());

        assertThat(hostsAfter(0)).hasSize(takesRack ? 2 : 1).containsExactlyInAnyOrderElementsOf(before);
        assertThat(application.completions()).hasSameSizeAs(before);
    }

    @Test
    void nothingWaitsForAHostOrRackThatTheClusterLacks() {
        application.ask(TOTAL, TOTAL.at("storage7", 3, true), TOTAL.at("/storage", 3, true));

        assertThat(hostsAfter(0)).hasSize(3);
    }

    @Test
    void anAskThatDoesNotRelaxStaysOnItsHost() {
        application.ask(TOTAL.at("*", 3, false), TOTAL.at("host3", 3, true), TOTAL.at("/near", 3, false));

        assertThat(hostsAfter(60_000)).containsExactly("host3");
    }

    @Test
    void nothingIsGrantedWhileTheTotalIsZero() {
        application.ask(TOTAL.at("host3", 3, true), TOTAL.at("/near", 3, true));

        assertThat(hostsAfter(60_000)).isEmpty();
    }

    @Test
    void blacklistedHostsAndRacksAreAvoidedUntilTheyAreTakenOff() {
        application.update(
                new MasterUpdate(0, List.of(TOTAL), List.of(), List.of("/far", "host2"), List.of(), Optional.empty()));
        assertThat(hostsAfter(0)).containsExactly("host3");

        application.update(new MasterUpdate(0, List.of(), List.of(), List.of(), List.of("/far"), Optional.empty()));
        assertThat(hostsAfter(0)).containsExactly("host3", "host1");
    }

    @Test
    void aRackTooLargeToCompareDirectlyIsSearchedInTheIndex() {
        IntStream.range(0, 200).forEach(unused -> cluster.addNode("/large", "", room(1)));
        application.ask(TOTAL.at("*", 500, false), TOTAL.at("/large", 500, true));

        assertThat(hostsAfter(0)).hasSize(200).doesNotContain("host1", "host2", "host3");
    }
}
