package dev.bobbin.testkit.kernel;

import static org.assertj.core.api.Assertions.assertThat;

import dev.bobbin.api.placement.Constraint;
import dev.bobbin.api.scheduler.Proposal;
import dev.bobbin.api.scheduler.Proposal.Placement;
import dev.bobbin.api.scheduler.Scheduler;
import dev.bobbin.api.view.PartitionView;
import dev.bobbin.kernel.protocol.AskRow;
import dev.bobbin.testkit.TestApplication;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Proposals that hold gangs beside other placements. */
class GangProposalsTest extends KernelTest {
    /** Proposes, once, one container of every ask. */
    private static final class AllAtOnce implements Scheduler {
        private boolean hasProposed;

        @Override
        public Optional<Proposal> propose(PartitionView partition) {
            if (hasProposed) {
                return Optional.empty();
            }
            hasProposed = true;
            return Optional.of(new Proposal.Place(partition.leaves().get(0).applications().stream()
                    .flatMap(application -> application.asks().stream())
                    .map(ask -> new Placement(ask, Optional.empty()))
                    .toList()));
        }
    }

    private TestApplication gangOfTwo() {
        return cluster.submit("bob", "default").ask(AskRow.request(1, ONE, 2, Set.of(AskRow.GANG), Constraint.none()));
    }

    @ParameterizedTest
    @CsvSource({"5, 2, 1", "4, 0, 0", "2, 0, 0"})
    void allOfItIsGrantedOrNone(int room, int ofEachGang, int ofThePlainAsk) {
        cluster.use("all", new AllAtOnce()).addNode(room(room));
        List<TestApplication> gangs = List.of(gangOfTwo(), gangOfTwo());
        TestApplication plain = cluster.submit("ann", "default").ask(ONE, 3);

        cluster.settle();

        assertThat(gangs).allSatisfy(gang -> assertThat(gang.containers()).hasSize(ofEachGang));
        assertThat(plain.containers()).hasSize(ofThePlainAsk);
    }
}
