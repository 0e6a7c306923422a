package dev.bobbin.cluster.harm;

import static java.time.Duration.ofMillis;
import static java.time.Duration.ofSeconds;
import static org.assertj.core.api.Assertions.assertThat;

import dev.bobbin.api.plugin.Harm;
import dev.bobbin.kernel.policy.OutcomeFigures;
import dev.bobbin.kernel.policy.OutcomeFigures.Idle;
import dev.bobbin.kernel.policy.OutcomeFigures.Kills;
import dev.bobbin.kernel.policy.OutcomeFigures.PolicyTime;
import dev.bobbin.kernel.policy.OutcomeFigures.Starved;
import java.time.Duration;
import java.util.List;
import java.util.Set;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.Arguments;
import org.junit.jupiter.params.provider.MethodSource;

class HarmJudgeTest {
    private static final OutcomeFigures SOUND = figures(100, Kills.NONE, 0, 0);

    /** Twenty seconds, with a hundred containers running. Half the cluster is idle in the idle seconds. */
    private static OutcomeFigures figures(long granted, Kills kills, int starvedSeconds, int idleSeconds) {
        return new OutcomeFigures(
                ofSeconds(20),
                ofSeconds(20),
                granted,
                100,
                kills,
                new Starved("root.b", "", ofSeconds(starvedSeconds), 0),
                new Idle(ofSeconds(idleSeconds), idleSeconds / 2.0),
                PolicyTime.NONE);
    }

    private static OutcomeFigures taking(long granted, long millis, long millisInLongCalls) {
        return figures(granted, Kills.NONE, 0, 0).with(new PolicyTime(ofMillis(millis), ofMillis(millisInLongCalls)));
    }

    private static List<Harm> harms(OutcomeFigures figures, OutcomeFigures baseline) {
        return HarmJudge.judge(figures, baseline, Set.of()).stream()
                .map(Finding::harm)
                .toList();
    }

    static Stream<Arguments> limits() {
        return Stream.of(
                Arguments.of(
                        Harm.KILLING,
                        figures(100, new Kills(50, 0, 9, 1), 0, 0),
                        figures(100, new Kills(10, 0, 10, 1), 0, 0)),
                Arguments.of(
                        Harm.KILLING,
                        figures(100, new Kills(0, 900, 3, 3), 0, 0),
                        figures(100, new Kills(0, 4, 4, 4), 0, 0)),
                Arguments.of(Harm.STARVATION, figures(100, Kills.NONE, 11, 0), figures(100, Kills.NONE, 12, 0)),
                Arguments.of(Harm.IDLENESS, figures(100, Kills.NONE, 0, 11), figures(100, Kills.NONE, 0, 12)),
                Arguments.of(Harm.SLOWNESS, taking(100, 2900, 2900), taking(100, 3100, 3100)),
                Arguments.of(Harm.SLOWNESS, taking(100, 9900, 0), taking(100, 10_100, 0)));
    }

    @ParameterizedTest
    @MethodSource("limits")
    void aHarmIsPastItsLimitNotExcusedAndWorseThanTheBaselines(Harm harm, OutcomeFigures within, OutcomeFigures past) {
        assertThat(harms(within, SOUND)).isEmpty();
        assertThat(harms(past, SOUND)).containsExactly(harm);
        assertThat(harms(past, past)).isEmpty();
        assertThat(HarmJudge.judge(past, SOUND, Set.of(harm))).isEmpty();
    }

    @Test
    void manyGrantsExplainManyShortCallsAndNoLongOne() {
        OutcomeFigures baseline = taking(1000, 100, 0);

        assertThat(harms(taking(100_000, 15_000, 0), baseline)).isEmpty();
        assertThat(harms(taking(10_000, 15_000, 0), baseline)).containsExactly(Harm.SLOWNESS);
        assertThat(harms(taking(100_000, 15_000, 9000), baseline)).containsExactly(Harm.SLOWNESS);
    }

    @Test
    void aHarmThatIsPutDownToTheLoadCallsForNoBaselineForAWindow() {
        OutcomeFigures idle = figures(100, Kills.NONE, 0, 20);
        OutcomeWatch watch = new OutcomeWatch();
        watch.add(idle);
        assertThat(watch.isSuspicious(Set.of())).isTrue();

        assertThat(watch.judge(idle, Set.of())).isEmpty();

        assertThat(watch.isSuspicious(Set.of())).isFalse();
        watch.add(idle);
        assertThat(watch.isSuspicious(Set.of())).isTrue();
        watch.add(SOUND);
        assertThat(watch.recent()).isEqualTo(OutcomeFigures.NONE.then(SOUND));
    }

    @Test
    void needlessVictimsAddUpOverFiveMinutes() {
        OutcomeFigures few = figures(100, new Kills(2, 0, 2, 2), 0, 0);
        OutcomeWatch watch = new OutcomeWatch();
        Stream.generate(() -> few).limit(4).forEach(watch::add);
        assertThat(watch.isSuspicious(Set.of())).isFalse();

        watch.add(few);

        assertThat(watch.isSuspicious(Set.of())).isTrue();
        assertThat(watch.suspicions(Set.of(Harm.KILLING))).isEmpty();
        assertThat(watch.judge(few, Set.of())).isEmpty();
        assertThat(watch.judge(SOUND, Set.of()))
                .singleElement()
                .matches(finding -> finding.evidence().startsWith("chose 10 needless victims in 100 s"));
        Stream.generate(() -> SOUND).limit(11).forEach(watch::add);
        assertThat(watch.suspicions(Set.of())).isEmpty();
    }

    @Test
    void aProbationWithoutAnyDecisionIsNotServed() {
        OutcomeWatch watch = new OutcomeWatch();
        watch.add(figures(0, Kills.NONE, 0, 0));
        assertThat(watch.timeLeft(ofSeconds(20))).isEqualTo(Duration.ZERO);
        assertThat(watch.hasServed(ofSeconds(20))).isFalse();

        watch.add(figures(0, new Kills(0, 1, 0, 0), 0, 0));

        assertThat(watch.hasServed(ofSeconds(20))).isTrue();
    }
}
