package dev.bobbin.resourcemanager.policy;

import static dev.bobbin.api.plugin.PluginKind.RANKER;
import static dev.bobbin.api.plugin.PluginKind.SCHEDULER;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.bobbin.api.plugin.Harm;
import dev.bobbin.cluster.harm.Finding;
import dev.bobbin.resourcemanager.history.PolicyEvent.Action;
import java.io.IOException;
import java.io.InputStream;
import java.util.Map;
import java.util.Set;
import org.junit.jupiter.api.Test;

/** The course of a probation, its budget, and the harms that are excused. */
class ProbationTest extends HarmfulPoliciesFixture {
    @Test
    void onlyTimeUnderLoadProvesAPolicy() {
        assertThat(onProbation()).isEmpty();
        use("even");
        elapse(3 * PROBATION_SECONDS);
        assertThat(onProbation()).containsExactly("scheduler even 40");

        load();
        elapse(PROBATION_SECONDS - 1);
        assertThat(onProbation()).containsExactly("scheduler even 1");
        assertThat(report().budget().allowed()).isEqualTo(0.1);
        elapse(1);

        assertThat(onProbation()).isEmpty();
        assertThat(report().budget().allowed()).isEqualTo(1);
        assertThat(lastEvent().action()).isEqualTo(Action.PROVE);
    }

    @Test
    void starvationIsRolledBackWithTheEvidenceAndStaysSo() throws IOException {
        load();
        elapse(25);
        use("starving");
        elapse(5);
        assertThat(report().before())
                .hasValueSatisfying(before -> assertThat(before.granted()).isEqualTo(80));
        elapse(15);

        assertThat(scheduler()).isEqualTo("halves");
        assertThat(onProbation()).isEmpty();
        assertThat(report().harms()).isEmpty();
        assertThat(lastEvent().action()).isEqualTo(Action.ROLLBACK);
        assertThat(lastEvent().cause())
                .containsPattern(
                        "The scheduler starving did harm on probation. Starvation: it kept root.b at 0% of its guarantee for 12 s")
                .contains("On a snapshot, halves starved no queue");
        assertThat(restart()).startsWith("halves");
    }

    @Test
    void needlessKillingIsRolledBackHavingDestroyedATenthAtMost() {
        load();
        elapse(25);
        use("killing");
        elapse(5, 0);

        assertThat(scheduler()).isEqualTo("halves");
        assertThat(lastEvent().cause()).contains("Killing: it chose", "(4 killed in all");
    }

    @Test
    void rightfulPreemptionIsSlowedAndNotRolledBack() {
        load();
        use("restoring");
        elapse(PROBATION_SECONDS - 1, 0);
        assertThat(report().budget()).isEqualTo(new ProbationReport.Budget(0.1, 0.1));

        elapse(5, 0);

        assertThat(scheduler()).isEqualTo("restoring");
        assertThat(report().recent().kills().killed()).isEqualTo(16);
    }

    @Test
    void aDeclarationExcusesKillingButOnlyAnOperatorLiftsTheBudget() {
        host.addScheduler("frank", "1", context -> new Reclaiming(0) {
            @Override
            public Map<Harm, String> declaredHarms() {
                return Map.of(Harm.KILLING, "kills on purpose");
            }
        });
        load();
        assertThat(policies.trials().previewUse(SCHEDULER, "frank").impact().declared())
                .extracting(DeclaredHarm::purpose)
                .containsExactly("kills on purpose");
        use("frank");
        elapse(30, 0);
        assertThat(scheduler()).isEqualTo("frank");
        assertThat(report().budget()).isEqualTo(new ProbationReport.Budget(0.1, 0.1));

        policies.watch().accept(SCHEDULER, Harm.KILLING, true, ANN);
        elapse(5, 0);

        assertThat(report().budget()).isEqualTo(new ProbationReport.Budget(1, 1));
        assertThat(lastEvent().cause()).isEqualTo("Accepted: killing");
    }

    @Test
    void theLooserBudgetIsRenewedEveryFiveMinutes() {
        load();
        use("killing", Harm.KILLING);
        elapse(290, 0);
        assertThat(report().recent().kills().killed()).isZero();
        assertThat(report().spared()).isPositive();

        elapse(15, 0);

        assertThat(report().recent().kills().killed()).isEqualTo(40);
    }

    @Test
    void anAcceptanceIsOfOneHarmOutlastsARestartAndCanBeWithdrawn() throws IOException {
        use("starving", Harm.STARVATION);
        restart();
        load();
        elapse(20);
        assertThat(scheduler()).isEqualTo("starving");

        policies.watch().accept(SCHEDULER, Harm.IDLENESS, true, ANN);
        policies.watch().accept(SCHEDULER, Harm.STARVATION, false, ANN);
        elapse(1);

        assertThat(scheduler()).isEqualTo("halves");
        assertThatThrownBy(() -> use("even", Harm.REFUSAL))
                .hasMessageContaining("killing, starvation, idleness, slowness");
    }

    @Test
    void anUpgradeIsOnProbationAndInheritsAcceptancesOtherThanKilling() throws IOException {
        load();
        prove("even", Harm.KILLING, Harm.IDLENESS);

        host.arrives = () -> host.addScheduler("even", "2", context -> new Starving());
        policies.install(InputStream.nullInputStream(), ANN);
        assertThat(report().policies().get(0).accepted()).containsExactly(Harm.IDLENESS);
        assertThat(report().budget().allowed()).isEqualTo(0.1);
        elapse(20);

        assertThat(lastEvent().subject().origin()).isEqualTo("even@1");
        assertThat(report().policies().get(0).accepted()).containsExactly(Harm.KILLING, Harm.IDLENESS);
    }

    @Test
    void harmAfterTheProbationIsReportedOnceAndThePolicyStays() {
        starves.set(false);
        load();
        prove("starving");

        starves.set(true);
        elapse(60);

        assertThat(scheduler()).isEqualTo("starving");
        assertThat(report().harms()).extracting(Finding::harm).containsExactly(Harm.STARVATION);
        assertThat(policies.history(100))
                .filteredOn(event -> event.action() == Action.FAULT)
                .hasSize(1);
    }

    @Test
    void aRefreshRenewsNeitherTheTimeNorTheBudgetUnlessItChangesTheChoice() throws IOException {
        load();
        use("restoring");
        elapse(10, 0);

        policies.refresh(ANN);
        use("restoring");
        elapse(10, 0);
        assertThat(onProbation()).containsExactly("scheduler restoring 20");
        assertThat(report().recent().kills().killed()).isEqualTo(4);

        configureAlso(Map.of("bobbin.policy.scheduler", "even", "bobbin.policy.ranker", "pack"));
        policies.refresh(ANN);
        assertThat(onProbation()).containsExactly("scheduler even 40", "ranker pack 40");
    }

    @Test
    void allThatAreOnProbationGoBackTogether() {
        load();
        policies.use(RANKER, "pack", Set.of(Harm.STARVATION), ANN);
        elapse(10);
        use("starving");

        elapse(20);

        assertThat(inForce()).isEqualTo("halves on halves, dominant, least-stranded");
    }

    @Test
    void aRestartBeginsTheProbationAgainWithItsBudgetAndItsWayBack() throws IOException {
        starves.set(false);
        load();
        prove("even");
        use("starving");
        elapse(10);

        restart();
        assertThat(onProbation()).containsExactly("scheduler starving 40");
        assertThat(report().budget().allowed()).isEqualTo(0.1);
        starves.set(true);
        load();
        elapse(20);

        assertThat(scheduler()).isEqualTo("even");
    }

    @Test
    void badSettingsAreRefused() throws IOException {
        configureAlso(Map.of("bobbin.policy.kill-budget", "-1"));

        assertThatThrownBy(() -> policies.refresh(ANN))
                .hasMessageContainingAll("bobbin.policy.kill-budget", "negative");
    }
}
