package dev.bobbin.resourcemanager.policy;

import static dev.bobbin.api.plugin.PluginKind.SCHEDULER;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.catchThrowableOfType;

import dev.bobbin.api.plugin.Harm;
import dev.bobbin.api.queue.Applicant;
import dev.bobbin.api.queue.LocalityDelay;
import dev.bobbin.api.queue.QueueCatalogue;
import dev.bobbin.api.queue.QueueChoice;
import dev.bobbin.api.queue.QueuePlan;
import dev.bobbin.api.queue.QueueRules;
import dev.bobbin.api.queue.QueueSpec;
import dev.bobbin.api.resource.Resources;
import dev.bobbin.api.scheduler.Proposal;
import dev.bobbin.api.scheduler.Rank;
import dev.bobbin.api.scheduler.Scheduler;
import dev.bobbin.api.settings.ConfigurationException;
import dev.bobbin.api.view.Entitlement;
import dev.bobbin.api.view.PartitionView;
import dev.bobbin.api.view.QueueView;
import dev.bobbin.cluster.harm.Finding;
import java.io.IOException;
import java.io.InputStream;
import java.time.Duration;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.concurrent.locks.LockSupport;
import java.util.function.Supplier;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

/** The cluster has no node and no application, so all that shows is shown by the rehearsal's own load. */
class HarmRehearsalTest extends PoliciesFixture {
    private static class Even implements Scheduler {
        @Override
        public Rank rank(QueueView queue) {
            return Rank.of(queue.used().memory());
        }
    }

    private static final class TwoQueues extends Even implements QueueRules {
        @Override
        public Optional<QueuePlan> queuePlan() {
            QueueSpec root = QueueSpec.parent("root", List.of(QueueSpec.leaf("root.a"), QueueSpec.leaf("root.b")));
            return Optional.of(new QueuePlan(root, this, Resources.of(1, 1), LocalityDelay.NONE, Optional.empty()));
        }

        @Override
        public QueueChoice choose(Applicant applicant, QueueCatalogue queues) {
            return new QueueChoice.Existing(applicant.queue());
        }

        @Override
        public List<Entitlement> divide(QueueView parent, List<String> children) {
            Resources whole = parent.entitlement().maximum();
            return Collections.nCopies(2, new Entitlement(whole.scale(0.5), whole, 1));
        }
    }

    /** Ranks no queue, so the first gets everything. */
    private static class Starving implements Scheduler {}

    @BeforeEach
    void startOnTwoQueues() throws IOException {
        host.addScheduler("two", "1", context -> new TwoQueues());
        configure(Map.of("bobbin.policy.scheduler", "two"));
        restart();
    }

    private String refusalOf(Supplier<Scheduler> scheduler) {
        host.addScheduler("mine", "1", context -> scheduler.get());
        String cause = catchThrowableOfType(ConfigurationException.class, () -> policies.use(SCHEDULER, "mine", ANN))
                .getMessage();
        assertThat(inForce()).startsWith("two");
        return cause;
    }

    @Test
    void oneThatAlwaysThrowsIsRefused() {
        assertThat(refusalOf(() -> new Even() {
                    @Override
                    public Optional<Proposal> propose(PartitionView partition) {
                        throw new IllegalStateException("oops");
                    }
                }))
                .isEqualTo("In its rehearsal, the scheduler mine threw java.lang.IllegalStateException: oops");
    }

    @Test
    void starvationIsShownAndRefusedUntilItIsAccepted() {
        assertThat(refusalOf(Starving::new))
                .contains(
                        "The rehearsal shows starvation. With made-up demand in every queue, the scheduler mine kept root.b at 0%")
                .endsWith("add: --accept starvation");
        assertThat(policies.trials().previewUse(SCHEDULER, "mine").impact().harms())
                .extracting(Finding::harm)
                .containsExactly(Harm.STARVATION);

        policies.use(SCHEDULER, "mine", Set.of(Harm.STARVATION), ANN);

        assertThat(inForce()).startsWith("mine");
    }

    @Test
    void aHarmThatIsDeclaredOrIsDoneAlreadyIsNoReason() {
        host.addScheduler("frank", "1", context -> new Starving() {
            @Override
            public Map<Harm, String> declaredHarms() {
                return Map.of(Harm.STARVATION, "ignores guarantees");
            }
        });
        host.addScheduler("alike", "1", context -> new Starving());

        policies.use(SCHEDULER, "frank", ANN);
        policies.use(SCHEDULER, "alike", ANN);

        assertThat(inForce()).startsWith("alike");
    }

    @Test
    void aHarmfulUpgradeIsRefusedAndItsRemedyWorks() throws IOException {
        host.addScheduler("mine", "1", context -> new Even());
        policies.use(SCHEDULER, "mine", ANN);
        host.arrives = () -> host.addScheduler("mine", "2", context -> new Starving());

        assertThatThrownBy(() -> policies.install(InputStream.nullInputStream(), ANN))
                .hasMessageContaining("first run: bobbin policy accept scheduler starvation");

        policies.watch().accept(SCHEDULER, Harm.STARVATION, true, ANN);
        policies.install(InputStream.nullInputStream(), ANN);
        assertThat(policies.status().inUse())
                .anyMatch(subject -> subject.origin().equals("mine@2"));
    }

    @Test
    void reclaimingFromEveryoneIsRefused() {
        assertThat(refusalOf(() -> new Even() {
                    @Override
                    public List<Proposal> review(PartitionView partition) {
                        List<Proposal.Donor> everyone = partition.leaves().stream()
                                .map(leaf -> new Proposal.Donor(leaf, Resources.NONE))
                                .toList();
                        return partition.leaves().stream()
                                .flatMap(leaf -> leaf.applications().stream())
                                .flatMap(application -> application.asks().stream())
                                .<Proposal>map(ask ->
                                        new Proposal.Reclaim(ask, Math.min(ask.count(), 8), everyone, Duration.ZERO))
                                .toList();
                    }
                }))
                .contains("The rehearsal shows killing");
    }

    @Test
    void grantingOneContainerASecondIsRefused() {
        assertThat(refusalOf(() -> new Even() {
                    private long next;

                    @Override
                    public Optional<Proposal> propose(PartitionView partition) {
                        if (partition.now() < next) {
                            return Optional.of(Proposal.wakeAt(next));
                        }
                        next = partition.now() + 1000;
                        return super.propose(partition);
                    }
                }))
                .contains("The rehearsal shows idleness");
    }

    @Test
    void slowReviewsAreRefusedWithoutSittingThroughThemAll() {
        AtomicInteger reviews = new AtomicInteger();

        assertThat(refusalOf(() -> new Even() {
                    @Override
                    public List<Proposal> review(PartitionView partition) {
                        reviews.incrementAndGet();
                        LockSupport.parkNanos(Duration.ofMillis(900).toNanos());
                        return List.of();
                    }
                }))
                .contains("The rehearsal shows slowness");
        assertThat(reviews).hasValueLessThan(20);
    }

    @Test
    void aShadowEndsWhenItsCandidateIsSwappedIn() {
        host.addScheduler("mine", "1", context -> new Even());
        policies.trials().startShadow(SCHEDULER, "mine@1");
        host.addScheduler("mine", "2", context -> new Even());

        policies.use(SCHEDULER, "mine@2", ANN);
        assertThat(policies.trials().shadowReport().isRunning()).isTrue();

        policies.use(SCHEDULER, "mine@1", ANN);
        assertThat(policies.trials().shadowReport().isRunning()).isFalse();
    }
}
