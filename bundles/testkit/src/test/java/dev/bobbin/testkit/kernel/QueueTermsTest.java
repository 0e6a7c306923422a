package dev.bobbin.testkit.kernel;

import static org.assertj.core.api.Assertions.assertThat;

import dev.bobbin.api.cluster.ApplicationId;
import dev.bobbin.api.queue.AccessList;
import dev.bobbin.api.queue.Applicant;
import dev.bobbin.api.queue.LocalityDelay;
import dev.bobbin.api.queue.QueuePlan;
import dev.bobbin.api.queue.QueueSpec;
import dev.bobbin.api.queue.QueueTerms;
import dev.bobbin.api.queue.User;
import dev.bobbin.api.resource.ResourceType;
import dev.bobbin.api.resource.ResourceTypes;
import dev.bobbin.api.resource.Resources;
import dev.bobbin.api.scheduler.Scheduler;
import dev.bobbin.api.settings.Settings;
import dev.bobbin.api.view.AskView;
import dev.bobbin.api.view.QueueView;
import dev.bobbin.api.view.Refusal;
import dev.bobbin.cluster.protocol.AccessControl;
import dev.bobbin.cluster.protocol.AccessControl.Right;
import dev.bobbin.cluster.protocol.ClusterSettings;
import dev.bobbin.cluster.protocol.NodeStatus;
import dev.bobbin.cluster.protocol.PolicyChange;
import dev.bobbin.cluster.protocol.Submission;
import dev.bobbin.cluster.report.ApplicationReport;
import dev.bobbin.kernel.policy.PreparedPolicy;
import dev.bobbin.kernel.protocol.Grant;
import dev.bobbin.kernel.protocol.KernelException.Fault;
import dev.bobbin.kernel.protocol.NodeSpec;
import dev.bobbin.testkit.TestApplication;
import dev.bobbin.testkit.TestCluster;
import dev.bobbin.testkit.TestNode;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import org.junit.jupiter.api.Test;

class QueueTermsTest extends KernelTest {
    private static final User ALICE = new User("alice", List.of("ml"));
    private static final User BOB = User.named("bob");
    private static final User OPERATOR = User.named("operator");

    /** The group ml may use root.ml, for an hour at most; the operator administers everything. */
    private static final class Guarded extends Plan {
        Guarded() {
            super(Map.of());
        }

        @Override
        public Optional<QueuePlan> queuePlan() {
            QueueSpec ml = QueueSpec.leaf("root.ml")
                    .with(new QueueTerms(
                            AccessList.parse(" ml"),
                            AccessList.NOBODY,
                            3,
                            Optional.empty(),
                            Optional.of(Duration.ofHours(1)),
                            ""));
            QueueSpec root = QueueSpec.parent("root", List.of(ml, QueueSpec.leaf("root.other")))
                    .with(new QueueTerms(
                            AccessList.NOBODY,
                            AccessList.parse("operator"),
                            0,
                            Optional.empty(),
                            Optional.empty(),
                            ""));
            return Optional.of(new QueuePlan(root, this, ONE, LocalityDelay.NONE, Optional.empty()));
        }
    }

    private TestApplication submit(User user, String queue) {
        return cluster.submit(user, queue, List.of(), Submission.Retries.DEFAULT);
    }

    @Test
    void accessListsHoldOnlyOnceTheyAreEnabled() {
        assertThat(cluster.use("guarded", new Guarded())
                        .submit("bob", "ml")
                        .report()
                        .state())
                .isEqualTo(ApplicationReport.State.RUNNING);

        cluster = TestCluster.in(conf, Map.of("yarn.acl.enable", "true", "yarn.admin.acl", "root"))
                .use("guarded", new Guarded());
        ApplicationId id = submit(ALICE, "ml").id();
        AccessControl access = cluster.kernel().access();

        assertRefused(Fault.ACCESS_DENIED, "root.ml", () -> submit(BOB, "ml"));
        assertRefused(
                Fault.ACCESS_DENIED,
                "root.other",
                () -> cluster.kernel().clients().move(id, "other", ALICE));
        assertThat(access.maySubmit(OPERATOR, "root.other"))
                .as("administering an ancestor implies it")
                .isTrue();
        assertThat(List.of(ALICE, OPERATOR, User.named("root"), BOB))
                .map(user -> access.may(user, Right.MODIFY, id))
                .containsExactly(true, true, true, false);
        cluster.kernel().clients().kill(id, "");
        assertThat(List.of(ALICE, OPERATOR, BOB))
                .map(user -> access.may(user, Right.VIEW, id))
                .containsExactly(true, true, false);
    }

    @Test
    void aQueueGivesADefaultPriorityAndCapsLifetimes() {
        cluster = TestCluster.in(conf, Map.of("yarn.cluster.max-application-priority", "10"))
                .use("guarded", new Guarded());
        TestApplication application = submit(ALICE, "ml");
        long inAnHour = cluster.now() + 3_600_000;

        assertThat(application.report().priority()).isEqualTo(3);
        assertThat(application.report().expiresAt()).isEqualTo(inAnHour);
        assertThat(cluster.kernel().clients().expireAt(application.id(), inAnHour + 1))
                .isEqualTo(inAnHour);
    }

    @Test
    void aMovedApplicationTakesItsContainersAndAsksAlong() {
        cluster.use("plan", new Plan(Map.of("root.a", 0.2, "root.b", 0.5))).addNode(room(10));
        TestApplication moved = running("a", 9);
        TestApplication behind = running("a", 9);

        cluster.kernel().clients().move(moved.id(), "b", BOB);
        cluster.settle();

        assertThat(moved.containers()).hasSize(5);
        assertThat(behind.containers()).hasSize(2);
        assertThat(moved.report().queue()).isEqualTo("root.b");
        assertRefused(
                Fault.INVALID_REQUEST,
                "unknown queue",
                () -> cluster.kernel().clients().move(moved.id(), "c", BOB));
    }

    @Test
    void theRulesMayLimitSubmittedAndRunningApplications() {
        cluster.use("counting", new Plan(Map.of("root.a", 1.0, "root.b", 1.0)) {
                    @Override
                    public Optional<String> crowding(Applicant applicant, QueueView leaf) {
                        return leaf.headcount().submitted() < 1 ? Optional.empty() : Optional.of("it is full.");
                    }

                    @Override
                    public Optional<Refusal> limit(AskView ask) {
                        int running = ask.application()
                                .queue()
                                .partition()
                                .root()
                                .headcount("alice")
                                .started();
                        return ask.application().hasStarted() || running < 1
                                ? Optional.empty()
                                : Optional.of(Refusal.tooMany(
                                        Refusal.Reason.USER_APPLICATION_LIMIT, "alice", running, 1, "the.limit"));
                    }
                })
                .addNode(room(10));
        TestApplication first = running("a", 1);
        TestApplication second = running("b", 1);

        assertThat(cluster.submit("bob", "a").report().diagnostics()).endsWith("it is full.");
        assertThat(second.report().diagnostics())
                .contains("user alice may run 1 applications at once, and runs 1", "the.limit");

        first.finish();
        cluster.settle();
        assertThat(second.containers()).hasSize(1);
    }

    @Test
    void aResourceTypeAddedByRefreshIsUsableAndAGrownNodeKeepsItsContainers() {
        TestNode node = cluster.addNode(room(4));
        TestApplication application = running("default", 1);
        List<ResourceType> types = new ArrayList<>(ResourceTypes.DEFAULT.all());
        types.add(ResourceType.counted("com.acme/licence"));

        cluster.kernel()
                .policies()
                .apply(new PolicyChange(
                        List.of(new PreparedPolicy.OfScheduler("same", new Scheduler() {}, Optional.empty())),
                        Optional.of(ClusterSettings.from(Settings.EMPTY, new ResourceTypes(types)))));
        NodeSpec grown = new NodeSpec(node.spec().id(), 8042, node.spec().rack(), "", Resources.of(4096, 4, 1), "");
        cluster.kernel()
                .nodes()
                .register(grown, new NodeStatus(true, "", List.copyOf(node.running()), List.of()), Set.of());
        application.ask(Resources.of(1024, 1, 1), 2);
        cluster.settle();

        assertThat(application.containers()).extracting(Grant::size).containsExactly(ONE, Resources.of(1024, 1, 1));
    }

    @Test
    void theAdministratorsAreNamedEvenWithoutAccessLists() {
        cluster = TestCluster.in(conf, Map.of("yarn.admin.acl", "operator"));
        AccessControl access = cluster.kernel().access();

        assertThat(List.of(OPERATOR, BOB)).map(access::isAdministrator).containsExactly(true, false);
        assertThat(access.may(BOB, Right.MODIFY, submit(ALICE, "default").id())).isTrue();
    }
}
