package dev.bobbin.itests.scenario;

import static org.assertj.core.api.Assertions.assertThat;

import dev.bobbin.api.plugin.Harm;
import dev.bobbin.api.plugin.Plugin;
import dev.bobbin.calculator.asset.AssetPlugin;
import dev.bobbin.calculator.dominant.DominantPlugin;
import dev.bobbin.calculator.memory.MemoryPlugin;
import dev.bobbin.cluster.PolicyControl;
import dev.bobbin.cluster.harm.Baseline;
import dev.bobbin.cluster.harm.Finding;
import dev.bobbin.cluster.harm.OutcomeWatch;
import dev.bobbin.config.Configuration;
import dev.bobbin.itests.jobs.HarmfulScheduler;
import dev.bobbin.itests.jobs.HarmfulScheduler.Bug;
import dev.bobbin.itests.rig.Soak;
import dev.bobbin.kernel.policy.OutcomeFigures;
import dev.bobbin.kernel.policy.PreparedPolicy;
import dev.bobbin.kernel.policy.Rehearsal;
import dev.bobbin.kernel.policy.Snapshot;
import dev.bobbin.placement.disabled.DisabledPlugin;
import dev.bobbin.placement.processor.ProcessorPlugin;
import dev.bobbin.placement.scheduler.SchedulerPlacementPlugin;
import dev.bobbin.ranker.pack.PackPlugin;
import dev.bobbin.ranker.spread.SpreadPlugin;
import dev.bobbin.ranker.stranding.LeastStrandedPlugin;
import java.io.IOException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

/**
 * Probations of the default length on a {@link BurstyCluster}. Each seed tries every shipped scheduler, with calculators, rankers and
 * handlers in turn, so that it tries each of those twice or more. {@code -Dschedulers=a,b} tries only some, and {@code -DfirstSeed=N}
 * other workloads.
 */
class ProbationWorkloadsTest extends Scenario {
    private static final Duration LENGTH = Duration.ofMinutes(5);
    private static final double BUDGET = 0.1;
    private static final int FIRST_SEED = Integer.getInteger("firstSeed", 0);
    private static final List<String> SCHEDULERS =
            List.of("capacity", "fair", "fifo", "ceei", "decay", "least-attained", "backfill");
    private static final List<Plugin<?>> CALCULATORS =
            List.of(new DominantPlugin(), new MemoryPlugin(), new AssetPlugin());
    private static final List<Plugin<?>> RANKERS =
            List.of(new LeastStrandedPlugin(), new SpreadPlugin(), new PackPlugin());
    private static final List<Plugin<?>> HANDLERS =
            List.of(new SchedulerPlacementPlugin(), new ProcessorPlugin(), new DisabledPlugin());

    /** How a probation ended. Without findings or a failure, it was passed. */
    private record Ending(List<Finding> findings, boolean hasFailed, OutcomeFigures total) {}

    @Test
    void everyShippedPolicyPasses() throws IOException {
        passAll(2);
    }

    @Soak
    @Test
    void everyShippedPolicyPassesOnTwoHundredWorkloads() throws IOException {
        passAll(200);
    }

    private void passAll(int seeds) throws IOException {
        List<String> rolledBack = new ArrayList<>();
        for (String name :
                System.getProperty("schedulers", String.join(",", SCHEDULERS)).split(",", -1)) {
            OutcomeFigures total = OutcomeFigures.NONE;
            for (int seed = FIRST_SEED; seed < FIRST_SEED + seeds; seed++) {
                int turn = seed + SCHEDULERS.indexOf(name);
                Plugin<?> handler = HANDLERS.get((turn + seed / 9) % 3);
                BurstyCluster load = underLoad(seed, handler);
                List<PreparedPolicy> policies = List.of(
                        prepare(scheduler(name)),
                        prepare(CALCULATORS.get(turn % 3)),
                        prepare(RANKERS.get((turn + seed / 3) % 3)),
                        prepare(handler));
                Ending ending = probation(load, policies, name.equals("capacity") ? "fair" : "capacity");
                if (!ending.findings.isEmpty() || ending.hasFailed) {
                    rolledBack.add(name + " on seed " + seed + ": " + ending.findings
                            + load.cluster.kernel().policies().current().failures());
                }
                total = total.then(ending.total);
            }
            System.out.println(name + ": " + total.granted() + " granted, " + total.kills() + ". Rolled back so far: "
                    + rolledBack);
            if (Set.of("capacity", "fair", "least-attained").contains(name)) {
                assertThat(total.kills().killed())
                        .as("what %s has preempted", name)
                        .isPositive();
                assertThat(total.kills().withheld())
                        .as("what the budget has kept from %s", name)
                        .isPositive();
            }
        }
        assertThat(rolledBack).isEmpty();
    }

    /** Slowness needs a real clock. Where only its victim waits, the guard finds that a scheduler places nothing. */
    @ParameterizedTest
    @EnumSource(names = "REVIEWS_SLOWLY", mode = EnumSource.Mode.EXCLUDE)
    void theSameWorkloadsShowHarm(Bug bug) throws IOException {
        int seeds = Integer.getInteger("seeds", 10);
        int byTheWatch = 0;
        int byTheGuard = 0;
        for (int seed = 0; seed < seeds; seed++) {
            BurstyCluster load = underLoad(seed, HANDLERS.get(seed % 3));
            Ending ending = probation(
                    load,
                    List.of(new PreparedPolicy.OfScheduler("harmful", HarmfulScheduler.with(bug), Optional.empty())),
                    "capacity");
            byTheWatch += ending.findings.stream().anyMatch(finding -> finding.harm() == bug.harm()) ? 1 : 0;
            byTheGuard += ending.hasFailed ? 1 : 0;
            if (ending.findings.isEmpty() && !ending.hasFailed) {
                System.out.println(bug + " passed on seed " + seed + ": " + ending.total);
            }
        }
        System.out.println(bug + ": of " + seeds + ", the watch caught " + byTheWatch + " and the guard " + byTheGuard);
        assertThat(byTheWatch).isPositive();
        assertThat(byTheWatch + byTheGuard).isGreaterThanOrEqualTo(seeds * 7 / 10);
    }

    /** It has run under {@code fifo}, so guarantees are far from met. */
    private BurstyCluster underLoad(int seed, Plugin<?> handler) throws IOException {
        BurstyCluster load = new BurstyCluster(conf, seed, !(handler instanceof DisabledPlugin));
        load.cluster.use(scheduler("capacity"), scheduler("fifo"), new DominantPlugin(), new SpreadPlugin(), handler);
        load.burst();
        for (int second = 0; second < 20; second++) {
            load.second();
        }
        load.burst();
        return load;
    }

    private Ending probation(BurstyCluster load, List<PreparedPolicy> policies, String wayBack) {
        PolicyControl control = load.cluster.kernel().policies();
        policies.forEach(control::adopt);
        control.allowKilling(BUDGET);
        control.restartFigures();
        Set<Harm> excused = policies.get(0).declaredHarms().keySet();
        OutcomeWatch watch = new OutcomeWatch();
        List<Finding> findings = List.of();
        while (findings.isEmpty() && control.current().failures().isEmpty() && !watch.hasServed(LENGTH)) {
            load.second();
            watch.add(control.takeFigures());
            assertThat(control.destroyed()).isLessThanOrEqualTo(BUDGET);
            findings = watch.isSuspicious(excused)
                    ? watch.judge(play(load, wayBack, watch.recent().running()), excused)
                    : findings;
        }
        assertThat(load.cluster.kernel().audit()).isEmpty();
        return new Ending(findings, !control.current().failures().isEmpty(), watch.total());
    }

    private OutcomeFigures play(BurstyCluster load, String scheduler, long running) {
        Rehearsal rehearsal =
                Snapshot.from(load.cluster.kernel().beginSnapshot()).rehearse();
        List.of(scheduler(scheduler), new DominantPlugin(), new SpreadPlugin(), new SchedulerPlacementPlugin())
                .forEach(plugin -> rehearsal.adopt(prepare(plugin)));
        Baseline baseline = new Baseline(running, () -> 0);
        boolean goesOn = true;
        while (goesOn) {
            goesOn = baseline.step(rehearsal);
        }
        return baseline.figures().orElseThrow();
    }

    private PreparedPolicy prepare(Plugin<?> plugin) {
        return PreparedPolicy.of(plugin, Configuration.load(conf).pluginContext(warning -> {}));
    }
}
