package dev.bobbin.kernel.scheduling;

import static org.assertj.core.api.Assertions.assertThat;

import dev.bobbin.api.cluster.ApplicationId;
import dev.bobbin.api.cluster.NodeId;
import dev.bobbin.api.queue.Applicant;
import dev.bobbin.api.queue.User;
import dev.bobbin.api.resource.ResourceTypes;
import dev.bobbin.api.resource.Resources;
import dev.bobbin.api.view.PartitionView;
import dev.bobbin.kernel.HeartbeatInterval;
import dev.bobbin.kernel.KernelSettings;
import dev.bobbin.kernel.ledger.Application;
import dev.bobbin.kernel.ledger.Ask;
import dev.bobbin.kernel.ledger.Container;
import dev.bobbin.kernel.ledger.Ledger;
import dev.bobbin.kernel.ledger.Node;
import dev.bobbin.kernel.protocol.AskRow;
import dev.bobbin.kernel.protocol.NodeSpec;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Counts the kernel's own looks at nodes, of which no policy hears. */
class CostOfScansTest {
    private static final Resources ONE = Resources.of(1024, 1);
    private static final Resources TWO = Resources.of(2048, 2);
    private static final int PREFERRED = 100;

    private static final class Rig implements KernelOwner {
        final List<Container> granted = new ArrayList<>();
        final Kernel kernel;
        final Ledger ledger;
        final List<Node> nodes;
        final Application application;
        long now;
        long clockReadings;

        Rig(int count) {
            Duration second = Duration.ofSeconds(1);
            Duration hour = Duration.ofHours(1);
            kernel = new Kernel(
                    new KernelSettings(ResourceTypes.DEFAULT, new HeartbeatInterval(second, second), hour, hour, hour),
                    this::readClock,
                    this);
            ledger = kernel.ledger();
            nodes = IntStream.range(0, count)
                    .mapToObj(index -> ledger.addNode(
                            new NodeSpec(new NodeId("host" + index, 1), 2, "/rack", PartitionView.DEFAULT, TWO, "")))
                    .toList();
            application = ledger.admit(
                    new ApplicationId(1, 1),
                    new Applicant(User.named("alice"), "default", "job", Set.of()),
                    0,
                    ledger.queues().at("root.default").orElseThrow());
        }

        private long readClock() {
            clockReadings++;
            return now;
        }

        Ask ask(int priority, Resources size, int count) {
            AskRow row = AskRow.anywhere(priority, size, count);
            ledger.asks().write(application, row, ledger.defaultPartition(), false);
            return ledger.asks().find(application, row).orElseThrow();
        }

        void elapse(Duration time) {
            now += time.toMillis();
            long due;
            do {
                due = kernel.advance();
            } while (due <= now);
        }

        @Override
        public void granted(Container container) {
            granted.add(container);
        }

        @Override
        public void preempted(Container container, ApplicationId claimant, String diagnostics) {
            throw new AssertionError(diagnostics);
        }
    }

    /** To see whether a node is stuck reads the clock, so the readings count the looks. */
    private static long looksOfAReviewAmongStuck(int nodes) {
        Rig rig = new Rig(nodes);
        Ask service = rig.ask(1, ONE, nodes);
        rig.nodes.forEach(node -> rig.granted(rig.ledger.containers().grant(service, node, ONE)));
        Ask large = rig.ask(2, TWO, nodes / 10);
        rig.nodes.subList(0, nodes / 10).forEach(node -> rig.ledger.claims().reserve(large, node, false));
        rig.elapse(Duration.ZERO);

        rig.clockReadings = 0;
        rig.elapse(Duration.ofMinutes(6));
        long looks = rig.clockReadings;
        assertThat(large.reservations()).isEqualTo(nodes / 10);

        // What was found in that review does not outlast it.
        Node last = rig.nodes.get(nodes - 1);
        rig.ledger.containers().release(rig.granted.get(nodes - 1));
        rig.ledger.containers().grant(rig.ask(3, ONE, 1), last, ONE);
        rig.elapse(Duration.ofSeconds(1));
        assertThat(large.reservations()).isLessThan(nodes / 10);
        return looks;
    }

    @Test
    void anAsksReservationsShareOneSearchForANodeToMoveTo() {
        long few = looksOfAReviewAmongStuck(100);

        assertThat(looksOfAReviewAmongStuck(1000)).isGreaterThan(1000).isLessThan(15 * few);
    }

    /** The preferred nodes rank after all others. */
    private static int looksForPreferredAmong(int nodes, boolean hasIndex) {
        Rig rig = new Rig(nodes);
        Ask ask = rig.ask(1, ONE, 1);
        NodeIndexes indexes = rig.kernel.indexes;
        RankedNodes ranked =
                hasIndex ? indexes.indexWithRoom(ask.partition(), ask) : indexes.withRoom(ask.partition(), ask);
        List<Node> preferred = rig.nodes.subList(nodes - PREFERRED, nodes);
        List<Node> looks = new ArrayList<>();

        Node best = ranked.bestOfMany(() -> preferred, PREFERRED, node -> {
            looks.add(node);
            return preferred.contains(node);
        });

        assertThat(best).isNotNull().isSameAs(ranked.best(preferred::contains));
        return looks.size();
    }

    @ParameterizedTest
    @ValueSource(booleans = {false, true})
    void tenTimesTheOtherNodesCostAPreferenceNoMore(boolean hasIndex) {
        assertThat(looksForPreferredAmong(3000, hasIndex)).isEqualTo(looksForPreferredAmong(300, hasIndex));
    }
}
