package dev.bobbin.testkit.kernel;

import static org.assertj.core.api.Assertions.assertThat;

import dev.bobbin.api.queue.User;
import dev.bobbin.api.resource.Resources;
import dev.bobbin.api.scheduler.Proposal;
import dev.bobbin.api.scheduler.Scheduler;
import dev.bobbin.api.view.PartitionView;
import dev.bobbin.api.view.Refusal;
import dev.bobbin.cluster.report.FitQuery;
import dev.bobbin.cluster.report.FitReport;
import dev.bobbin.cluster.report.FitReport.Outcome;
import dev.bobbin.kernel.protocol.KernelException;
import dev.bobbin.testkit.TestApplication;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.junit.jupiter.api.Test;

class ExplanationsTest extends KernelTest {
    private FitReport fit(String queue, Resources master, FitQuery.Group... groups) {
        List<Object> before = List.of(
                cluster.queue("root"),
                cluster.kernel().reports().nodes(),
                cluster.kernel().reports().applications());
        FitReport report = cluster.kernel()
                .reports()
                .fit(new FitQuery(User.named("carol"), queue, Optional.empty(), Optional.of(master), List.of(groups)));
        cluster.settle();
        assertThat(List.of(
                        cluster.queue("root"),
                        cluster.kernel().reports().nodes(),
                        cluster.kernel().reports().applications()))
                .isEqualTo(before);
        return report;
    }

    @Test
    void aShortageNamesTheClosestNodeAndWhatItLacks() {
        cluster.addNodes(2, Resources.of(8192, 8));
        TestApplication holder =
                cluster.submit("alice", "default").ask(Resources.of(6144, 1), 1).ask(Resources.of(5120, 1), 1);
        cluster.settle();
        holder.ask(Resources.of(4096, 1), 3);

        assertThat(holder.report().diagnostics())
                .isEqualTo("3 containers of memory-mb=4096,vcores=1 wait: no node has enough free room."
                        + " The closest, host2:8041, has memory-mb=3072,vcores=7 free, and lacks memory-mb.")
                .isEqualTo(cluster.kernel().reports().waits(holder.id()).get(0).text());
    }

    @Test
    void aShapeThatNoNodeCouldHoldNamesTheNodesSetting() {
        cluster.addNode(Resources.of(8192, 2));
        TestApplication application = cluster.submit("alice", "default").ask(Resources.of(1024, 3), 1);

        assertThat(application.report().diagnostics())
                .contains("can never run", "lacks vcores", "yarn.nodemanager.resource.cpu-vcores");
    }

    @Test
    void aLimitIsNamedEvenWhileTheClusterIsFull() {
        cluster.use("plan", new Plan(Map.of("root.small", 0.2, "root.large", 1.0)))
                .addNode(room(10));
        running("large", 99);
        TestApplication application = cluster.submit("bob", "small").ask(room(3), 1);
        cluster.settle();

        Refusal refusal =
                cluster.kernel().reports().waits(application.id()).get(0).refusal();

        assertThat(refusal.reason()).isEqualTo(Refusal.Reason.QUEUE_MAXIMUM);
        assertThat(refusal.outlook()).isEqualTo(Refusal.Outlook.NEVER);
    }

    @Test
    void aSchedulerThatPlacesNothingIsNamedAsTheCause() {
        cluster.use("idle", new Scheduler() {
                    @Override
                    public Optional<Proposal> propose(PartitionView partition) {
                        return Optional.empty();
                    }
                })
                .addNode(room(1));

        assertThat(running("default", 1).report().diagnostics()).contains("the scheduler has not given it a turn");
    }

    @Test
    void aJobFitsNowAfterWaitingOrNever() {
        cluster.use("plan", new Plan(Map.of("root.half", 0.5, "root.all", 1.0))).addNodes(2, room(8));
        running("all", 9);

        FitReport now = fit("half", ONE, new FitQuery.Group(Resources.of(1500, 1), 2));
        assertThat(now.outcome()).isEqualTo(Outcome.NOW);
        assertThat(now.total()).isEqualTo(Resources.of(5120, 3));
        assertThat(now.largestNow()).containsExactly(3);

        FitReport later = fit("all", ONE, new FitQuery.Group(ONE, 15));
        assertThat(later.outcome()).isEqualTo(Outcome.AFTER_WAITING);
        assertThat(later.largestNow()).containsExactly(6);
        assertThat(later.cause()).contains("Container 7", "no node has enough free room");

        FitReport never = fit("half", ONE, new FitQuery.Group(ONE, 8));
        assertThat(never.outcome()).isEqualTo(Outcome.NEVER);
        assertThat(never.cause()).contains("Container 8", "maximum of queue root.half");
    }

    @Test
    void theLargestJobKeepsItsProportions() {
        cluster.addNode(room(13));

        assertThat(fit("", ONE, new FitQuery.Group(room(2), 10), new FitQuery.Group(ONE, 20))
                        .largestNow())
                .containsExactly(3, 6);
    }

    @Test
    void aJobThatWouldBeRefusedNeverFits() {
        cluster.addNode(room(20));

        assertThat(fit("nowhere", ONE).cause()).contains("unknown queue");
        assertThat(fit("", Resources.of(9000, 1)).cause()).contains("yarn.scheduler.maximum-allocation-mb");
        assertRefused(
                KernelException.Fault.INVALID_REQUEST, "20000", () -> fit("", ONE, new FitQuery.Group(ONE, 20_001)));
    }
}
