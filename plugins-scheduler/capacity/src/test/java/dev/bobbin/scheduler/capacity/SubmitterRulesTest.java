package dev.bobbin.scheduler.capacity;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.bobbin.api.cluster.ApplicationId;
import dev.bobbin.api.queue.User;
import dev.bobbin.cluster.protocol.Ownership;
import dev.bobbin.cluster.protocol.Payload;
import dev.bobbin.cluster.protocol.Submission;
import dev.bobbin.cluster.report.ApplicationReport;
import dev.bobbin.kernel.protocol.AskRow;
import dev.bobbin.kernel.protocol.QueueReport;
import dev.bobbin.testkit.TestApplication;
import dev.bobbin.testkit.TestCluster;
import java.util.List;
import java.util.Optional;
import java.util.OptionalInt;
import java.util.Set;
import java.util.stream.Stream;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Priorities by user, the queues of users for whom another submits, and the masters' limit for one label. */
class SubmitterRulesTest extends CapacityFixture {
    private static final String RIGHTS = "root.default.acl_application_max_priority="
            + "[user=ann,bob max_priority=2 default_priority=1]\n[group=ops max_priority=8 default_priority=5][user=cy max_priority=3]";

    private static final String[] MAPPED = {
        "root.queues=default,etl,closed,users",
        "root.acl_submit_applications= ",
        "root.default.capacity=1w",
        "root.default.acl_submit_applications=*",
        "root.etl.capacity=1w",
        "root.etl.acl_submit_applications=hive",
        "root.closed.capacity=1w",
        "root.closed.auto-queue-creation-v2.enabled=true",
        "root.users.capacity=1w",
        "root.users.acl_submit_applications=hive",
        "root.users.auto-queue-creation-v2.enabled=true",
        "queue-mappings=u:hive:etl,u:eve:closed.%user,u:cy:default,g:analysts:users.%user"
    };

    @BeforeEach
    void turnAccessListsOn() {
        site.put("yarn.acl.enable", "true");
        site.put("yarn.cluster.max-application-priority", "6");
    }

    private static ApplicationReport submit(
            TestCluster cluster, User user, OptionalInt priority, Optional<User> placedAs) {
        ApplicationId id = cluster.kernel().clients().newApplication();
        cluster.kernel()
                .clients()
                .submit(
                        new Submission(
                                id,
                                Ownership.of(user),
                                "",
                                "YARN",
                                "",
                                priority,
                                Set.of(),
                                List.of(),
                                Optional.empty(),
                                Submission.Retries.DEFAULT,
                                Optional.empty(),
                                Payload.EMPTY),
                        placedAs);
        return cluster.kernel().reports().application(id).orElseThrow();
    }

    private static ApplicationReport submit(TestCluster cluster, User user, OptionalInt priority) {
        return submit(cluster, user, priority, Optional.empty());
    }

    @Test
    void aUserHasTheDefaultAndTheMaximumOfTheHighestEntry() {
        TestCluster cluster = cluster(RIGHTS, "root.default.default-application-priority=2");

        assertThat(Stream.of(user("ann"), user("ann", "ops"), user("cy"))
                        .map(user -> submit(cluster, user, OptionalInt.empty()).priority()))
                .containsExactly(1, 5, 2);
        assertThat(submit(cluster, user("dee", "ops"), OptionalInt.of(100)).priority())
                .isEqualTo(6);
        assertThatThrownBy(() -> submit(cluster, user("bob"), OptionalInt.of(3)))
                .hasMessageEndingWith("root.default.acl_application_max_priority allows up to 2.");
        assertThatThrownBy(() -> submit(cluster, user("eve"), OptionalInt.of(0)))
                .hasMessageEndingWith("does not list that user.");
        assertThat(cluster.settle().warnings()).isEmpty();
    }

    @Test
    void aChangeOfPriorityGoesByWhoMakesIt() {
        TestCluster cluster = cluster(RIGHTS);
        ApplicationId id = submit(cluster, user("ann"), OptionalInt.empty()).id();

        cluster.kernel().clients().requirePriority(id, 6, user("dee", "ops"));
        assertThatThrownBy(() -> cluster.kernel().clients().requirePriority(id, 6, user("ann")))
                .hasMessageContaining("up to 2");
    }

    @Test
    void withoutAccessListsEveryPriorityIsOpen() {
        site.put("yarn.acl.enable", "false");
        TestCluster cluster = cluster(RIGHTS);

        assertThat(submit(cluster, user("eve"), OptionalInt.of(4)).priority()).isEqualTo(4);
        assertThat(submit(cluster, user("ann"), OptionalInt.empty()).priority()).isZero();
    }

    @ParameterizedTest
    @CsvSource({
        "ann, analysts, root.users.ann",
        "bob, others, root.etl",
        "eve, analysts, root.etl",
        "cy, others, root.default"
    })
    void anApplicationGoesToAnotherUsersQueueIfThereIsOneThatItsSubmitterMayUse(
            String name, String group, String queue) {
        TestCluster cluster = cluster(MAPPED);
        ApplicationReport report = submit(cluster, user("hive"), OptionalInt.empty(), Optional.of(user(name, group)));

        assertThat(report.queue()).isEqualTo(queue);
        assertThat(report.user()).isEqualTo("hive");
        assertThat(cluster.settle().queue("root").flatten().map(QueueReport::path))
                .doesNotContain("root.closed.eve");
    }

    @Test
    void aUserWhomTheRulesRejectGainsNoQueueThroughAnother() {
        TestCluster cluster = cluster(
                "mapping-rule-format=json",
                "mapping-rule-json={'rules': [{'type': 'user', 'matches': 'eve', 'policy': 'reject'}]}"
                        .replace('\'', '"'));

        assertThat(submit(cluster, user("hive"), OptionalInt.empty(), Optional.of(user("eve")))
                        .diagnostics())
                .contains("rejects it");
    }

    @Test
    void aLabelMayHaveALimitOnMastersOfItsOwn() {
        String ofLabel = "root.default.accessible-node-labels.ssd.";
        TestCluster cluster = cluster(
                "maximum-am-resource-percent=0.02",
                ofLabel + "capacity=100",
                ofLabel + "maximum-am-resource-percent=0.04");
        cluster.addNode(TestCluster.DEFAULT_RACK, "ssd", gigabytes(100, 100));
        List<TestApplication> plain = masters(cluster, "");
        List<TestApplication> labelled = masters(cluster, "ssd");
        cluster.settle();

        assertThat(plain).filteredOn(SubmitterRulesTest::waits).hasSize(4);
        assertThat(labelled).filteredOn(SubmitterRulesTest::waits).hasSize(2);
        assertThat(labelled.get(5).report().diagnostics()).contains(ofLabel + "maximum-am-resource-percent");
    }

    private static List<TestApplication> masters(TestCluster cluster, String label) {
        return Stream.generate(() -> cluster.submit(
                        "ann", "default", List.of(AskRow.anywhere(0, TASK, 1).in(label)), Submission.Retries.DEFAULT))
                .limit(6)
                .toList();
    }

    private static boolean waits(TestApplication application) {
        return application.report().diagnostics().contains("maximum-am-resource-percent");
    }
}
