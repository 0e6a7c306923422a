package dev.bobbin.testkit.conformance;

import dev.bobbin.api.plugin.Harm;
import dev.bobbin.api.queue.QueueSpec;
import dev.bobbin.api.resource.Resources;
import dev.bobbin.api.scheduler.Scheduler;
import dev.bobbin.cluster.harm.Finding;
import dev.bobbin.cluster.harm.HarmJudge;
import dev.bobbin.kernel.policy.OutcomeFigures;
import dev.bobbin.kernel.policy.PreparedPolicy;
import dev.bobbin.testkit.TestApplication;
import dev.bobbin.testkit.conformance.CallMonitor.CallMode;
import java.util.List;

/** What a scheduler must do. The {@link CheckedScheduler} judges its answers throughout. */
final class SchedulerChecks {
    static final List<Check> ALL = List.of(
            new Check(Check.STARTS, subject -> subject.start(Scheduler.class)),
            new Check("serves work that came before the first node", SchedulerChecks::servesEarlyWork),
            new Check("fills a cluster without overfilling a node", SchedulerChecks::fills),
            new Check("keeps to the maximums of queues", SchedulerChecks::keepsToMaximums),
            new Check("takes over a busy cluster", SchedulerChecks::takesOver),
            new Check(MixedWorkload.CLAIM, subject -> MixedWorkload.run(subject, candidate(subject))),
            new Check("starves no queue below its guarantee", subject -> requireNo(Harm.STARVATION, subject)),
            new Check("preempts only where that evens something out", subject -> requireNo(Harm.KILLING, subject)),
            LeakChecks.memoryOf(SchedulerChecks::candidate));

    private static final int NODES = 4;
    private static final int TOO_MANY = 2 * NODES * CheckCluster.SLOTS;

    private SchedulerChecks() {}

    private static PreparedPolicy candidate(PluginUnderTest subject) {
        Scheduler scheduler = new CheckedScheduler(subject.create(Scheduler.class, CallMode.NON_BLOCKING), subject);
        return new PreparedPolicy.OfScheduler(CheckCluster.CANDIDATE, scheduler, scheduler.queuePlan());
    }

    private static void servesEarlyWork(PluginUnderTest subject) {
        CheckCluster cluster = new CheckCluster(subject).use(candidate(subject));
        List<TestApplication> applications = cluster.askInEachQueue(2);
        cluster.elapse(CheckCluster.A_WHILE);
        cluster.addNodes(NODES).awaitGrants();
        Check.require(
                cluster.containers() > 0,
                () -> "It places nothing on an idle cluster. "
                        + cluster.waits(applications).get(0).text());
    }

    /** Only the last queue asks, which is not the one with a low maximum. */
    private static void fills(PluginUnderTest subject) {
        CheckCluster cluster = new CheckCluster(subject).use(candidate(subject)).addNodes(NODES);
        TestApplication last = cluster.askInEachQueue(0).stream()
                .reduce((earlier, later) -> later)
                .orElseThrow();
        last.ask(cluster.small(), TOO_MANY);
        cluster.drain(List.of(last));
    }

    private static void keepsToMaximums(PluginUnderTest subject) {
        CheckCluster cluster = new CheckCluster(subject).use(candidate(subject)).addNodes(NODES);
        List<TestApplication> applications = cluster.askInEachQueue(TOO_MANY);
        cluster.drain(applications);
        Resources whole = cluster.scripted().queue(QueueSpec.ROOT).entitlement().maximum();
        if (cluster.leaves().allMatch(leaf -> whole.fitsIn(leaf.entitlement().maximum()))) {
            throw new Check.Skipped("It brings its own queues, and in this configuration none has a maximum.");
        }
    }

    private static void takesOver(PluginUnderTest subject) {
        CheckCluster cluster = new CheckCluster(subject).addNodes(NODES);
        List<TestApplication> applications = cluster.askInEachQueue(TOO_MANY);
        cluster.elapse(CheckCluster.A_WHILE);
        cluster.use(candidate(subject)).elapse(CheckCluster.A_WHILE);
        // As at a refresh, where it finds the state that it has left.
        cluster.use(candidate(subject)).elapse(CheckCluster.A_WHILE);
        cluster.drain(applications);
    }

    /** By the measure that a probation applies. */
    private static void requireNo(Harm harm, PluginUnderTest subject) {
        PreparedPolicy policy = candidate(subject);
        OutcomeFigures figures = new SteadyLoad(subject, policy).run(HarmJudge.WINDOW);
        for (Finding finding :
                HarmJudge.suspicions(figures, policy.declaredHarms().keySet())) {
            Check.require(
                    finding.harm() != harm,
                    () -> "It " + finding.evidence() + ". If that is its purpose, name Harm." + harm
                            + " in declaredHarms().");
        }
    }
}
