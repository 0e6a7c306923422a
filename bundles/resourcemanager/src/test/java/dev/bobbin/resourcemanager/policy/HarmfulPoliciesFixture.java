package dev.bobbin.resourcemanager.policy;

import static dev.bobbin.api.plugin.PluginKind.SCHEDULER;
import static org.assertj.core.api.Assertions.assertThat;

import dev.bobbin.api.plugin.Harm;
import dev.bobbin.api.scheduler.Proposal;
import dev.bobbin.api.scheduler.Rank;
import dev.bobbin.api.view.PartitionView;
import dev.bobbin.api.view.QueueView;
import java.io.IOException;
import java.time.Duration;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.atomic.AtomicBoolean;
import org.junit.jupiter.api.BeforeEach;

/** Starts with sound and harmful schedulers on offer. They behave in a rehearsal, so that they go in force. */
abstract class HarmfulPoliciesFixture extends LoadedPoliciesFixture {
    final AtomicBoolean starves = new AtomicBoolean(true);

    class Starving extends Even {
        @Override
        public Rank rank(QueueView queue) {
            return starves.get() && !isRehearsal ? Rank.EQUAL : super.rank(queue);
        }
    }

    /** Reclaims for all, from queues down to a part of their guarantee. */
    static class Reclaiming extends Even {
        private final double floor;

        Reclaiming(double floor) {
            this.floor = floor;
        }

        @Override
        public List<Proposal> review(PartitionView partition) {
            List<Proposal.Donor> donors = partition.leaves().stream()
                    .map(leaf -> new Proposal.Donor(
                            leaf, leaf.entitlement().guarantee().scale(floor)))
                    .toList();
            return partition.leaves().stream()
                    .filter(unused -> !isRehearsal)
                    .flatMap(leaf -> leaf.applications().stream())
                    .flatMap(application -> application.asks().stream())
                    .<Proposal>map(ask -> new Proposal.Reclaim(ask, 40, donors, Duration.ZERO))
                    .toList();
        }
    }

    @BeforeEach
    void start() throws IOException {
        host.addScheduler("even", "1", context -> new Even());
        host.addScheduler("starving", "1", context -> new Starving());
        host.addScheduler("killing", "1", context -> new Reclaiming(0));
        host.addScheduler("restoring", "1", context -> new Reclaiming(1));
        host.addScheduler("throwing", "1", context -> new Even() {
            @Override
            public List<Proposal> review(PartitionView partition) {
                return isRehearsal
                        ? List.of()
                        : List.of(Optional.<Proposal>empty().orElseThrow());
            }
        });
        restart();
    }

    void use(String scheduler, Harm... accepted) {
        policies.use(SCHEDULER, scheduler, Set.of(accepted), ANN);
    }

    void prove(String scheduler, Harm... accepted) {
        use(scheduler, accepted);
        elapse(PROBATION_SECONDS);
        assertThat(onProbation()).isEmpty();
        assertThat(scheduler()).isEqualTo(scheduler);
    }
}
