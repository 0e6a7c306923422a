package dev.bobbin.resourcemanager.policy;

import static dev.bobbin.api.plugin.PluginKind.RANKER;
import static dev.bobbin.api.plugin.PluginKind.SCHEDULER;
import static org.assertj.core.api.Assertions.assertThat;

import dev.bobbin.api.plugin.Harm;
import dev.bobbin.api.queue.QueuePlan;
import dev.bobbin.daemon.store.StateFolderMirror;
import dev.bobbin.resourcemanager.MortalStore;
import dev.bobbin.resourcemanager.history.PolicyEvent;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Files;
import java.util.Map;
import java.util.Optional;
import org.junit.jupiter.api.Test;

/** A probation after a failover. The next ResourceManager has a state directory of its own, with only what the shared store has carried. */
class ProbationAcrossTermsTest extends HarmfulPoliciesFixture {
    private void failOver() throws IOException {
        failOver(Map.of());
        load();
    }

    private void failOver(Map<String, String> settings) throws IOException {
        MortalStore shared = new MortalStore();
        new StateFolderMirror(conf).push(shared);
        conf = Files.createDirectory(conf.resolve("standby"));
        new StateFolderMirror(conf).pull(shared);
        configureAlso(settings);
        restart();
    }

    private Optional<String> wayBack() {
        return report().policies().get(0).wayBack().map(PolicyEvent.Subject::origin);
    }

    @Test
    void itBeginsAgainInEachTermAndOnceItIsPassedThatLasts() throws IOException {
        load();
        use("even");
        for (int term = 0; term < 2; term++) {
            elapse(PROBATION_SECONDS - 1);
            failOver();
            assertThat(onProbation()).containsExactly("scheduler even 40");
            assertThat(wayBack()).hasValue("halves@1");
        }

        elapse(PROBATION_SECONDS);
        failOver();

        assertThat(scheduler()).isEqualTo("even");
        assertThat(onProbation()).isEmpty();
        assertThat(report().budget().allowed()).isEqualTo(1);
    }

    @Test
    void allThatAreUnprovenGoBackToTheProvenOnesAndStayThere() throws IOException {
        load();
        prove("even");
        use("restoring");
        policies.use(RANKER, "pack", ANN);
        use("starving");
        failOver();
        assertThat(onProbation()).containsExactly("scheduler starving 40", "ranker pack 40");

        elapse(20);
        assertThat(inForce()).isEqualTo("even on halves, dominant, least-stranded");
        failOver();

        assertThat(inForce()).isEqualTo("even on halves, dominant, least-stranded");
        assertThat(onProbation()).isEmpty();
    }

    @Test
    void theBudgetHoldsFromTheNextTermsFirstDecision() throws IOException {
        use("killing");
        failOver();
        assertThat(report().budget().allowed()).isEqualTo(0.1);

        elapse(5, 0);

        assertThat(scheduler()).isEqualTo("halves");
        assertThat(lastEvent().cause()).contains("(4 killed in all");
    }

    @Test
    void acceptancesGoOnExcusingAndLiftingTheBudget() throws IOException {
        use("starving", Harm.STARVATION);
        policies.watch().accept(SCHEDULER, Harm.KILLING, true, ANN);
        failOver();

        elapse(20);

        assertThat(onProbation()).containsExactly("scheduler starving 20");
        assertThat(report().budget().allowed()).isEqualTo(1);
    }

    @Test
    void anUpgradeGoesBackToTheVersionBefore() throws IOException {
        load();
        prove("even");
        host.arrives = () -> host.addScheduler("even", "2", context -> new Starving());
        policies.install(InputStream.nullInputStream(), ANN);
        failOver();
        assertThat(onProbation()).containsExactly("scheduler even 40");

        elapse(20);
        failOver();

        assertThat(report().policies().get(0).policy().origin()).isEqualTo("even@1");
        assertThat(onProbation()).isEmpty();
    }

    @Test
    void theGuardGoesBackPastWhatWasUnprovenInTheTermBefore() throws IOException {
        load();
        prove("even");
        use("restoring");
        failOver();

        use("throwing");
        elapse(2);

        assertThat(scheduler()).isEqualTo("even");
    }

    @Test
    void aRollbackByHandEndsIt() throws IOException {
        use("even");
        failOver();

        policies.rollback(Optional.empty(), ANN);

        assertThat(scheduler()).isEqualTo("halves");
        assertThat(onProbation()).isEmpty();
    }

    @Test
    void anInstalledPolicyThatTheNextTermFindsConfiguredIsOnProbationAndABuiltInOneIsNot() throws IOException {
        use("even");
        failOver(Map.of("bobbin.policy.scheduler", "restoring"));
        assertThat(onProbation()).containsExactly("scheduler restoring 40");
        assertThat(wayBack()).hasValue("halves@1");

        failOver(Map.of("bobbin.policy.scheduler", "fifo"));

        assertThat(scheduler()).isEqualTo("fifo");
        assertThat(onProbation()).isEmpty();
    }

    @Test
    void aConfiguredPolicyThatWasRolledBackDoesNotReturnWithTheNextTerm() throws IOException {
        host.addScheduler("own", "1", context -> new Starving() {
            @Override
            public Optional<QueuePlan> queuePlan() {
                return new Halves().queuePlan();
            }
        });
        Map<String, String> settings = Map.of("bobbin.policy.scheduler", "own");
        failOver(settings);
        assertThat(scheduler()).isEqualTo("own");
        load();
        elapse(20);
        assertThat(scheduler()).isEqualTo("halves");

        failOver(settings);

        assertThat(scheduler()).isEqualTo("halves");
    }

    @Test
    void oneThatTheNextTermLeavesOutGivesWayToTheProvenOne() throws IOException {
        load();
        prove("even");
        use("restoring");
        use("starving");
        host.leaveOut("starving@1");

        failOver();

        assertThat(scheduler()).isEqualTo("even");
        assertThat(onProbation()).isEmpty();
    }
}
