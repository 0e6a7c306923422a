package dev.bobbin.resourcemanager.policy;

import static org.assertj.core.api.Assertions.assertThat;

import dev.bobbin.api.plugin.Harm;
import dev.bobbin.api.queue.QueuePlan;
import dev.bobbin.api.scheduler.Scheduler;
import dev.bobbin.api.settings.ConfigurationException;
import dev.bobbin.resourcemanager.history.PolicyEvent;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.concurrent.atomic.AtomicInteger;
import org.junit.jupiter.api.Test;

/** Which policy is the way back, and what it excuses. */
class ProvenPoliciesTest extends HarmfulPoliciesFixture {
    @Test
    void whatTheWayBackWouldDoTooIsPutDownToTheLoad() {
        load();
        prove("fifo", Harm.STARVATION);

        prove("starving");
    }

    @Test
    void theWayBackIsNotPlayedWithoutASuspicion() {
        AtomicInteger instances = new AtomicInteger();
        host.addScheduler("counted", "1", context -> {
            instances.incrementAndGet();
            return new Even();
        });
        load();
        prove("counted");
        use("even");
        int before = instances.get();

        elapse(PROBATION_SECONDS);

        assertThat(instances).hasValue(before);
    }

    @Test
    void aWayBackThatFailsOnTheSnapshotExcusesNothing() {
        AtomicBoolean fails = new AtomicBoolean();
        host.addScheduler("brittle", "1", context -> {
            if (fails.get()) {
                throw new ConfigurationException("no licence");
            }
            return new Even();
        });
        load();
        prove("brittle");
        use("starving");
        fails.set(true);

        elapse(20);

        assertThat(scheduler()).isEqualTo("brittle");
        assertThat(lastEvent().cause()).contains("could not be played", "Before the swap, brittle starved no queue");
    }

    @Test
    void aWayBackThatIsRemovedGivesWayToTheOneBefore() throws IOException {
        load();
        prove("even");
        use("starving");
        policies.remove("even", ANN);

        elapse(20);

        assertThat(scheduler()).isEqualTo("halves");
    }

    @Test
    void theGuardGoesBackPastAnyNumberOfUnprovenPolicies() {
        load();
        prove("even");
        for (int version = 1; version <= 10; version++) {
            host.addScheduler("trial", String.valueOf(version), context -> new Even());
            use("trial");
            elapse(1);
        }
        use("throwing");

        elapse(2);

        assertThat(scheduler()).isEqualTo("even");
    }

    @Test
    void aRollbackByHandEndsTheProbationAndTheGuardNeverReturnsToWhatWasFled() {
        load();
        prove("even");
        policies.rollback(Optional.empty(), ANN);
        assertThat(onProbation()).isEmpty();
        policies.rollback(Optional.empty(), ANN);
        assertThat(onProbation()).containsExactly("scheduler even 40");

        use("throwing");
        elapse(2);

        assertThat(scheduler()).isEqualTo("halves");
    }

    @Test
    void norToAProvenPolicyThatWasReplacedWhileItDidHarm() {
        starves.set(false);
        load();
        prove("starving");
        starves.set(true);
        elapse(20);

        use("throwing");
        elapse(2);

        assertThat(scheduler()).isEqualTo("halves");
    }

    @Test
    void aSwapToTheWayBackEndsTheProbation() {
        use("even");
        use("halves");

        assertThat(onProbation()).isEmpty();
    }

    @Test
    void aPluginWithNoWayBackStaysOnProbationWhileItDoesHarm() throws IOException {
        Scheduler plan = new Halves();
        host.addScheduler("own", "1", context -> new Starving() {
            @Override
            public Optional<QueuePlan> queuePlan() {
                return plan.queuePlan();
            }
        });
        Files.delete(conf.resolve("policies.properties"));
        configureAlso(Map.of("bobbin.policy.scheduler", "own"));
        restart();
        load();

        elapse(2 * PROBATION_SECONDS);

        assertThat(onProbation()).containsExactly("scheduler own 40");
        assertThat(lastEvent().cause()).contains("does harm, and stays in force");
    }

    @Test
    void whatAnEarlierVersionChoseCountsAsProven() throws IOException {
        use("even");
        use("restoring");
        Path file = conf.resolve("policies.properties");
        Files.write(
                file,
                Files.readAllLines(file).stream()
                        .filter(line -> !line.matches("(probation|proven).*"))
                        .toList());

        restart();

        assertThat(onProbation()).isEmpty();
        assertThat(report().policies().get(0).wayBack())
                .map(PolicyEvent.Subject::name)
                .hasValue("even");
    }
}
