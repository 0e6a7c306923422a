package dev.bobbin.testkit.kernel;

import static org.assertj.core.api.Assertions.assertThat;

import dev.bobbin.api.queue.Applicant;
import dev.bobbin.api.queue.QueueCatalogue;
import dev.bobbin.api.queue.QueueChoice;
import dev.bobbin.api.queue.QueueLimits;
import dev.bobbin.api.resource.Resources;
import dev.bobbin.api.view.AskView;
import dev.bobbin.api.view.Entitlement;
import dev.bobbin.api.view.QueueView;
import dev.bobbin.api.view.Refusal;
import dev.bobbin.api.view.Refusal.Reason;
import dev.bobbin.api.view.UserView;
import dev.bobbin.cluster.WatchdogAccess;
import dev.bobbin.kernel.guard.Guarded;
import dev.bobbin.kernel.guard.WriterLease;
import dev.bobbin.kernel.policy.PolicyReport;
import dev.bobbin.testkit.TestApplication;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import org.junit.jupiter.api.Test;

/** Queue rules that throw or hang never let through what they would have refused. */
class FailingRulesTest extends KernelTest {
    private static final QueueLimits THREE_EACH = new QueueLimits(
            Resources.NONE,
            true,
            QueueLimits.Running.UNLIMITED,
            Optional.empty(),
            Optional.of(new QueueLimits.PerUser(room(2), room(2), 1, Map.of())));

    private Set<String> throwing = Set.of();
    private Optional<QueueLimits> stated = Optional.of(THREE_EACH);
    private boolean hangs;
    private Optional<Guarded> culprit = Optional.empty();

    /** Maps everyone to a queue of half the cluster, where each user may hold three containers. */
    private final class Rules extends Plan {
        Rules() {
            super(Map.of("root.mapped", 0.5, "root.wanted", 1.0));
        }

        private void perhapsFail(String method) {
            if (throwing.contains(method)) {
                throw new IllegalStateException(method);
            }
            if (hangs && Thread.currentThread() instanceof WriterLease.Holder holder) {
                WriterLease.Observation observation = holder.lease().observe().orElseThrow();
                assertThat(holder.lease().revoke(observation)).isTrue();
                culprit = Optional.of(observation.innermost());
            }
        }

        @Override
        public QueueChoice choose(Applicant applicant, QueueCatalogue queues) {
            perhapsFail("choose");
            return new QueueChoice.Existing("root.mapped");
        }

        @Override
        public Optional<String> crowding(Applicant applicant, QueueView leaf) {
            perhapsFail("crowding");
            return Optional.empty();
        }

        @Override
        public List<Entitlement> divide(QueueView parent, List<String> children) {
            perhapsFail("divide");
            return super.divide(parent, children);
        }

        @Override
        public Optional<Refusal> limit(AskView ask) {
            perhapsFail("limit");
            UserView user = ask.application().user();
            return user.used().fitsIn(room(2))
                    ? Optional.empty()
                    : Optional.of(Refusal.notNow(Reason.USER_LIMIT, user.name()));
        }

        @Override
        public Optional<QueueLimits> limits(QueueView queue) {
            return stated;
        }
    }

    private void start() {
        cluster.use("rules", new Rules()).addNode(room(20));
        cluster.settle();
    }

    private PolicyReport report() {
        return cluster.kernel().policies().current();
    }

    /** Does what the watchdog would to rules that hang over a submission. */
    private void hang() throws InterruptedException {
        hangs = true;
        Thread writer = new WriterLease.Holder(() -> cluster.submit("bob", "wanted"), "writer");
        writer.setUncaughtExceptionHandler((thread, lost) -> {});
        writer.start();
        writer.join();
        hangs = false;
        WatchdogAccess.recover(cluster.kernel(), culprit.orElseThrow(), "hung");
    }

    @Test
    void aLimitThatThrowsStillBinds() {
        start();
        throwing = Set.of("limit");

        assertThat(running("wanted", 9).containers()).hasSize(3);
        assertThat(report().failedRuleCalls()).isPositive();
    }

    @Test
    void rulesThatFailAndHaveStatedNoLimitsGrantNothingUntilTheyAnswer() {
        stated = Optional.empty();
        start();
        throwing = Set.of("limit");
        TestApplication application = running("wanted", 9);

        assertThat(application.containers()).isEmpty();
        assertThat(cluster.kernel().reports().mostUrgentWait(application.id()))
                .map(wait -> wait.refusal().reason())
                .contains(Reason.RULES_FAILED);

        throwing = Set.of();
        cluster.elapse(Duration.ofSeconds(1));
        assertThat(application.containers()).hasSize(3);
    }

    @Test
    void aDivisionThatThrowsLeavesEachQueueItsPart() {
        start();
        throwing = Set.of("divide");
        cluster.addNode(room(20));

        assertThat(cluster.settle().queue("root.mapped").entitlement().maximum())
                .isEqualTo(room(20));
    }

    @Test
    void aLimitOnSubmissionsThatThrowsRejects() {
        start();
        throwing = Set.of("crowding");

        assertThat(cluster.submit("bob", "wanted").report().diagnostics()).contains("The queue rules of rules failed");
    }

    @Test
    void rulesThatHaveHungAdmitNobodyKeepTheirLimitsAndAreTriedAgainTwice() throws InterruptedException {
        start();
        TestApplication admitted = running("wanted", 1);

        hang();
        admitted.ask(ONE, 9);
        cluster.settle();

        assertThat(report().areRulesRevoked()).isTrue();
        assertThat(admitted.containers()).hasSize(3);
        assertThat(cluster.submit("bob", "wanted").report().diagnostics()).contains("The queue rules of rules failed");

        cluster.elapse(Duration.ofSeconds(5));
        assertThat(cluster.submit("bob", "wanted").report().queue()).isEqualTo("root.mapped");
        hang();
        cluster.elapse(Duration.ofSeconds(5));
        assertThat(report().areRulesRevoked()).isFalse();
        hang();
        cluster.elapse(Duration.ofSeconds(60));
        assertThat(report().areRulesRevoked()).isTrue();
    }
}
