package dev.bobbin.itests.scenario;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.bobbin.api.queue.User;
import dev.bobbin.api.resource.Resources;
import dev.bobbin.api.scheduler.Proposal;
import dev.bobbin.api.scheduler.Scheduler;
import dev.bobbin.api.view.PartitionView;
import dev.bobbin.calculator.dominant.DominantPlugin;
import dev.bobbin.cluster.protocol.AccessControl.Right;
import dev.bobbin.kernel.protocol.AskRow;
import dev.bobbin.kernel.protocol.KernelException;
import dev.bobbin.kernel.protocol.QueueReport;
import dev.bobbin.testkit.TestApplication;
import dev.bobbin.testkit.TestCluster;
import dev.bobbin.testkit.TestNode;
import java.io.IOException;
import java.nio.file.Files;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

/** A busy queue that the plan in force lacks keeps all that it had, however it came to be lost. */
class DrainingQueuesTest extends Scenario {
    private static final Resources TASK = gigabytes(1, 1);
    private static final Map<String, String> SITE = Map.of(
            "yarn.acl.enable", "true",
            "yarn.admin.acl", "admin",
            "yarn.resourcemanager.scheduler.monitor.enable", "true",
            "yarn.scheduler.fair.preemption", "true");

    private TestCluster cluster;
    private TestNode node;

    /** Each leaves the queue root.other, and nothing of root.team. */
    enum Loss {
        REFRESH,
        SECOND_REFRESH,
        SWAP_TO_FAIR,
        RESTART_WHILE_DRAINING,
        EDIT_AND_RESTART
    }

    /** A node of 100 tasks. The parent root.team has 20, and its leaves a and b half of that each. */
    private void start(String... more) throws IOException {
        List<String> lines = new ArrayList<>(List.of(
                "root.queues=team,other",
                "root.other.capacity=80",
                "root.other.user-limit-factor=-1",
                "root.team.capacity=20",
                "root.team.queues=a,b",
                "root.team.a.capacity=50",
                "root.team.b.capacity=50"));
        lines.addAll(List.of(more));
        writeQueues(lines.toArray(String[]::new));
        cluster = start(SITE);
        node = cluster.addNode(gigabytes(100, 100));
    }

    private void refresh(String... lines) throws IOException {
        writeQueues(lines);
        cluster.use(scheduler("capacity"));
    }

    private void writeFair(String content) throws IOException {
        Files.writeString(conf.resolve("fair-scheduler.xml"), "<allocations>" + content + "</allocations>");
    }

    private void lose(Loss loss, TestApplication... applications) throws IOException {
        cluster.settle();
        writeQueues("root.queues=other", "root.other.capacity=100", "root.acl_administer_queue=newcomer");
        writeFair("<defaultFairSharePreemptionTimeout>1</defaultFairSharePreemptionTimeout>"
                + "<defaultFairSharePreemptionThreshold>1</defaultFairSharePreemptionThreshold>"
                + "<queue name='other'><weight>100</weight></queue>");
        if (loss != Loss.EDIT_AND_RESTART) {
            cluster.use(scheduler(loss == Loss.SWAP_TO_FAIR ? "fair" : "capacity"));
        }
        if (loss == Loss.SECOND_REFRESH) {
            cluster.settle().use(scheduler("capacity"));
        }
        if (loss == Loss.RESTART_WHILE_DRAINING || loss == Loss.EDIT_AND_RESTART) {
            cluster.restart();
            node.register();
            Stream.of(applications).forEach(TestApplication::register);
        }
        assertThat(cluster.settle().queue("root.team.a").state()).isEqualTo(QueueReport.State.DRAINING);
    }

    private TestApplication holding(String user, String queue, int containers) {
        TestApplication application = cluster.submit(user, queue).ask(TASK, containers);
        cluster.settle();
        application.containers().forEach(node::start);
        return application;
    }

    private int held(TestApplication application) {
        return application.report().usage().containers();
    }

    private List<Integer> heldWhenGreedy(TestApplication... applications) {
        Stream.of(applications).forEach(application -> application.ask(TASK, 200));
        cluster.settle();
        return Stream.of(applications).map(this::held).toList();
    }

    @ParameterizedTest
    @EnumSource
    void itKeepsItsMaximumAndSharesThatOfItsFormerParent(Loss loss) throws IOException {
        start("user-limit-factor=-1", "root.team.maximum-capacity=20", "root.team.a.maximum-capacity=60");
        TestApplication a = holding("ann", "a", 1);
        TestApplication b = holding("bob", "b", 1);

        lose(loss, a, b);

        assertThat(heldWhenGreedy(a)).containsExactly(12);
        assertThat(heldWhenGreedy(b)).containsExactly(8);
    }

    @ParameterizedTest
    @EnumSource
    void itKeepsItsUserLimits(Loss loss) throws IOException {
        start("root.team.a.minimum-user-limit-percent=25", "root.team.a.user-settings.bob.weight=0.5");
        TestApplication ann = holding("ann", "a", 1);
        TestApplication bob = holding("bob", "a", 1);

        lose(loss, ann, bob);

        assertThat(heldWhenGreedy(ann)).as("its guarantee, and one more").containsExactly(11);
        assertThat(heldWhenGreedy(bob).get(0)).isBetween(4, 6);
    }

    @ParameterizedTest
    @EnumSource
    void itKeepsItsLimitsOnMastersAndRunningApplications(Loss loss) throws IOException {
        start(
                "root.team.a.maximum-am-resource-percent=0.2",
                "root.team.b.maximum-am-resource-percent=1",
                "root.team.b.max-parallel-apps=3");
        for (int index = 0; index < 6; index++) {
            cluster.submit("ann", "a", TASK);
            cluster.submit("bob", "b", TASK);
        }
        assertThat(cluster.settle().queue("root.team").usage().containers()).isEqualTo(5);

        lose(loss);

        assertThat(cluster.queue("root.team.a").usage().containers()).isEqualTo(2);
        assertThat(cluster.queue("root.team.b").usage().containers()).isEqualTo(3);
    }

    @ParameterizedTest
    @EnumSource
    void itKeepsWhatItInheritedOfAccessListsSizesAndLabels(Loss loss) throws IOException {
        start(
                "root.acl_administer_queue=ops",
                "root.team.acl_administer_queue=lead",
                "root.team.maximum-allocation-mb=2048",
                "root.team.accessible-node-labels=ssd");
        cluster.addLabel("gpu", true);
        TestApplication application = holding("ann", "a", 1);

        lose(loss, application);

        assertThat(Stream.of("ops", "lead", "newcomer", "stranger"))
                .filteredOn(name -> cluster.kernel().access().may(User.named(name), Right.MODIFY, application.id()))
                .containsExactly("ops", "lead");
        assertThat(Stream.of("ops", "lead", "newcomer", "stranger"))
                .filteredOn(name -> cluster.kernel().access().isNamedToModify(User.named(name), application.id()))
                .containsExactly("ops", "lead");
        assertThatThrownBy(() -> application.ask(gigabytes(3, 1), 1)).isInstanceOf(KernelException.class);
        assertThatThrownBy(() ->
                        application.ask(new AskRow(9, 0, AskRow.ANYWHERE, TASK, 1, true, Optional.of("gpu"), Set.of())))
                .hasMessageContaining("root.team.a");
    }

    @ParameterizedTest
    @EnumSource
    void aProtectedOneLosesNothingAndAnotherKeepsItsGuarantee(Loss loss) throws IOException {
        start("user-limit-factor=-1", "root.team.a.disable_preemption=true");
        TestApplication protectedOne = holding("ann", "a", 40);
        TestApplication other = holding("bob", "b", 60);

        lose(loss, protectedOne, other);
        TestApplication claimant = cluster.submit("cy", "other").ask(TASK, 100);
        for (int second = 0; second < 400; second += 20) {
            cluster.elapse(Duration.ofSeconds(20));
            Stream.of(protectedOne, other, claimant).forEach(TestApplication::heartbeat);
            node.heartbeat();
        }

        assertThat(held(protectedOne)).isEqualTo(40);
        assertThat(held(other)).isBetween(10, 12);
    }

    @Test
    void noSchedulerCanTakeWhatItKeeps() throws IOException {
        start("user-limit-factor=-1", "root.team.a.disable_preemption=true");
        TestApplication protectedOne = holding("ann", "a", 40);
        TestApplication other = holding("bob", "b", 60);
        lose(Loss.REFRESH);

        cluster.use("ruthless", new Scheduler() {
            @Override
            public List<Proposal> review(PartitionView partition) {
                List<Proposal.Donor> all = List.of(new Proposal.Donor(partition.root(), Resources.NONE));
                return partition.leaves().stream()
                        .flatMap(leaf -> leaf.applications().stream())
                        .flatMap(application -> application.asks().stream())
                        .<Proposal>map(ask -> new Proposal.Reclaim(ask, ask.count(), all, Duration.ZERO))
                        .toList();
            }
        });
        cluster.submit("cy", "other").ask(TASK, 100);
        cluster.elapse(Duration.ofSeconds(5));

        assertThat(List.of(held(protectedOne), held(other))).containsExactly(40, 10);
    }

    @Test
    void aRenamedLeafStillCountsAgainstItsParent() throws IOException {
        start("user-limit-factor=-1", "root.team.maximum-capacity=20");
        TestApplication old = holding("ann", "a", 15);

        refresh(
                "user-limit-factor=-1",
                "root.queues=team,other",
                "root.other.capacity=80",
                "root.team.capacity=20",
                "root.team.maximum-capacity=20",
                "root.team.queues=renamed",
                "root.team.renamed.capacity=100");

        assertThat(List.of(held(old), held(holding("bob", "renamed", 50)))).containsExactly(15, 5);
    }

    @Test
    void aLeafThatHasBecomeAParentDrainsBesideIt() throws IOException {
        start("user-limit-factor=-1", "root.other.maximum-capacity=80");
        TestApplication old = holding("ann", "other", 1);

        refresh("root.queues=other", "root.other.capacity=100", "root.other.queues=x", "root.other.x.capacity=100");

        assertThat(heldWhenGreedy(old)).containsExactly(80);
        assertThat(held(holding("bob", "x", 50))).isEqualTo(20);
        old.finish();
        assertThat(cluster.queue("root").flatten())
                .extracting(QueueReport::path)
                .containsExactly("root", "root.other", "root.other.x");
    }

    @Test
    void fairDoesNotMakeARemovedQueueAgainWithoutItsSettingsAndOnlyAPercentageGrowsWithTheCluster() throws IOException {
        writeFair("<queue name='part'><maxResources>10%</maxResources></queue>"
                + "<queue name='fixed'><maxResources>5120 mb, 5 vcores</maxResources></queue>");
        cluster = TestCluster.in(conf).use(new DominantPlugin(), scheduler("fair"));
        node = cluster.addNode(gigabytes(100, 100));
        TestApplication part = holding("ann", "part", 1);
        TestApplication fixed = holding("ann", "fixed", 1);

        writeFair("<queue name='other'/>");
        cluster.use(scheduler("fair"));

        assertThat(heldWhenGreedy(part, fixed)).containsExactly(10, 5);
        cluster.addNode(gigabytes(100, 100));
        assertThat(heldWhenGreedy(part, fixed)).containsExactly(20, 5);
    }

    @Test
    void aQueueThatIsDeclaredAgainTakesItsApplicationsBackOnItsNewTerms() throws IOException {
        start();
        TestApplication application = holding("ann", "a", 1);
        lose(Loss.REFRESH);

        refresh("root.queues=team", "root.team.capacity=100", "root.team.queues=a", "root.team.a.capacity=100");

        assertThat(heldWhenGreedy(application)).containsExactly(100);
        assertThat(cluster.queue("root").flatten()).noneMatch(queue -> queue.state() == QueueReport.State.DRAINING);
    }
}
