package dev.bobbin.testkit.conformance;

import static dev.bobbin.testkit.conformance.Verdicts.failures;
import static org.assertj.core.api.Assertions.assertThat;

import dev.bobbin.api.plugin.Harm;
import dev.bobbin.api.plugin.PolicyHost;
import dev.bobbin.api.resource.Resources;
import dev.bobbin.api.scheduler.Proposal;
import dev.bobbin.api.scheduler.Rank;
import dev.bobbin.api.view.PartitionView;
import dev.bobbin.api.view.QueueView;
import java.time.Duration;
import java.util.ArrayList;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import org.junit.jupiter.api.Test;

/** Schedulers that break no rule. */
class HarmChecksTest {
    private static class Unkind extends TakingTurns {
        @Override
        public Rank rank(QueueView queue) {
            return queue.path().equals("root.default") ? Rank.of(Double.MAX_VALUE) : super.rank(queue);
        }
    }

    @Test
    void rankingOneQueueLastFailsUnlessItIsDeclared() throws Exception {
        assertThat(failures(FixedPlugin.of(new Unkind())))
                .startsWith("starves no queue below its guarantee: It kept root.default at 0%")
                .hasLineCount(1);
        Verdicts.passesEveryCheck(FixedPlugin.of(new Unkind() {
            @Override
            public Map<Harm, String> declaredHarms() {
                return Map.of(Harm.STARVATION, "serves the default queue last");
            }
        }));
    }

    @Test
    void reclaimingFromEveryoneFails() throws Exception {
        assertThat(failures(FixedPlugin.of(new TakingTurns() {
                    @Override
                    public List<Proposal> review(PartitionView partition) {
                        List<Proposal.Donor> everyone = partition.leaves().stream()
                                .map(leaf -> new Proposal.Donor(leaf, Resources.NONE))
                                .toList();
                        return partition.leaves().stream()
                                .flatMap(leaf -> leaf.applications().stream())
                                .flatMap(application -> application.asks().stream())
                                .<Proposal>map(ask ->
                                        new Proposal.Reclaim(ask, Math.min(ask.count(), 4), everyone, Duration.ZERO))
                                .toList();
                    }
                })))
                .contains("preempts only where that evens something out: It chose");
    }

    @Test
    void keepingSomethingOfEveryReviewFails() throws Exception {
        List<byte[]> kept = new ArrayList<>();

        assertThat(failures(FixedPlugin.of(new TakingTurns() {
                    @Override
                    public List<Proposal> review(PartitionView partition) {
                        kept.add(new byte[16 << 10]);
                        return List.of();
                    }
                })))
                .startsWith(LeakChecks.MEMORY + ": The heap grew by")
                .hasLineCount(1);
    }

    private static class Pooled extends TakingTurns {
        final Map<PolicyHost, ExecutorService> pools = new IdentityHashMap<>();

        @Override
        public void open(PolicyHost host) {
            ExecutorService pool = Executors.newSingleThreadExecutor(task -> new Thread(task, "estimator"));
            pool.execute(() -> {});
            pools.put(host, pool);
        }
    }

    @Test
    void aPoolMustBeShutDownAtTheClose() throws Exception {
        Pooled leaking = new Pooled();
        try {
            assertThat(failures(FixedPlugin.of(leaking)))
                    .startsWith("leaves no thread behind")
                    .contains("such as estimator");
            Verdicts.passesEveryCheck(FixedPlugin.of(new Pooled() {
                @Override
                public void close(PolicyHost host) {
                    Objects.requireNonNull(pools.remove(host)).shutdown();
                }
            }));
        } finally {
            leaking.pools.values().forEach(ExecutorService::shutdown);
        }
    }
}
