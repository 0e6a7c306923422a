package dev.bobbin.scheduler.capacity;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.bobbin.api.queue.User;
import dev.bobbin.cluster.protocol.AccessControl;
import dev.bobbin.cluster.report.ApplicationReport;
import dev.bobbin.kernel.protocol.AskRow;
import dev.bobbin.kernel.protocol.KernelException;
import dev.bobbin.testkit.TestApplication;
import dev.bobbin.testkit.TestCluster;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class QueueTermsTest extends CapacityFixture {
    private static final String[] TWO = {"root.queues=a,b", "root.a.capacity=50", "root.b.capacity=50"};

    @Test
    void accessListsKeepTheirLeadingSpaceAndPassDown() {
        site.put("yarn.acl.enable", "true");
        TestCluster cluster = cluster(with(
                TWO,
                "root.acl_submit_applications= ",
                "root.acl_administer_queue=operator",
                "root.a.acl_submit_applications= ml",
                "root.b.acl_submit_applications=ann,bob staff"));
        AccessControl access = cluster.kernel().access();
        List<User> users = List.of(user("ml"), user("cy", "ml"), user("bob"), user("di", "staff"), user("operator"));
        assertThat(users)
                .map(user -> access.maySubmit(user, "root.a"))
                .containsExactly(false, true, false, false, true);
        assertThat(users).map(user -> access.maySubmit(user, "root.b")).containsExactly(false, false, true, true, true);
        assertThatThrownBy(() -> cluster.submit("bob", "a")).isInstanceOf(KernelException.class);
        assertThat(cluster.warnings()).isEmpty();
    }

    @Test
    void lifetimesPassDownAndPrioritiesDoNot() {
        site.put("yarn.cluster.max-application-priority", "9");
        TestCluster cluster = cluster(
                "root.queues=a,b,c",
                "root.a.capacity=1w",
                "root.b.capacity=1w",
                "root.c.capacity=1w",
                "root.default-application-priority=5",
                "root.maximum-application-lifetime=100",
                "root.default-application-lifetime=60",
                "root.b.maximum-application-lifetime=30",
                "root.b.default-application-priority=3",
                "root.c.default-application-lifetime=0");
        List<ApplicationReport> reports = Stream.of("a", "b", "c")
                .map(queue -> cluster.submit("ann", queue).report())
                .toList();
        assertThat(reports)
                .map(report -> report.expiresAt() - cluster.now())
                .containsExactly(60_000L, 30_000L, 100_000L);
        assertThat(reports).map(ApplicationReport::priority).containsExactly(0, 3, 0);
    }

    @Test
    void aWaitAtTheMaximumNamesItsProperty() {
        TestCluster cluster = cluster(with(TWO, "root.a.maximum-capacity=50"));
        TestApplication application = cluster.submit("ann", "a").ask(TASK, 60);
        cluster.settle();
        assertThat(application.report().diagnostics()).contains(CapacityKeys.PREFIX + "root.a.maximum-capacity");
    }

    @ParameterizedTest
    @CsvSource(
            delimiter = '|',
            value = {
                "maximum-applications=6 | 3 | the queue root.a already has 3 | root.a.maximum-applications",
                "root.a.maximum-applications=2 | 2 | the queue root.a | root.a.maximum-applications",
                "global-queue-max-application=4 | 4 | the queue root.a | root.a.maximum-applications",
                "maximum-applications=2; root.a.maximum-applications=9 | 2 | the cluster | maximum-applications",
                "maximum-applications=16; minimum-user-limit-percent=25 | 2 | ann already has 2 | root.a.user-limit-factor"
            })
    void applicationsBeyondTheMaximumAreRejected(String properties, int accepted, String cause, String key) {
        TestCluster cluster = cluster(with(TWO, properties.split("; ")));
        for (int count = 0; count < accepted; count++) {
            assertThat(cluster.submit("ann", "a").report().state()).isEqualTo(ApplicationReport.State.RUNNING);
        }
        assertThat(cluster.submit("ann", "a").report().diagnostics())
                .contains("rejected", cause, CapacityKeys.PREFIX + key);
    }

    @ParameterizedTest
    @CsvSource({
        "root.max-parallel-apps, queue root",
        "max-parallel-apps, queue root",
        "user.max-parallel-apps, user a.n",
        "user.a.n.max-parallel-apps, user a.n"
    })
    void applicationsBeyondTheParallelLimitWait(String key, String subject) {
        TestCluster cluster = cluster(with(TWO, key + "=1"));
        TestApplication first = cluster.submit("a.n", "a").ask(TASK, 2);
        cluster.settle();
        TestApplication second = cluster.submit("a.n", "b").ask(TASK, 2);
        cluster.settle();
        assertThat(first.containers()).hasSize(2);
        assertThat(second.report().diagnostics()).contains(subject + " may run 1", CapacityKeys.PREFIX + key);
        first.finish();
        cluster.settle();
        assertThat(second.containers()).hasSize(2);
        assertThat(cluster.warnings()).isEmpty();
    }

    @Test
    void usersShareAQueueByTheirInheritedWeights() {
        TestCluster cluster = cluster("minimum-user-limit-percent=20", "root.user-settings.ann.weight=3");
        TestApplication ann = cluster.submit("ann", "default").ask(TASK, 200);
        cluster.submit("bob", "default").ask(TASK, 200);
        cluster.settle();
        assertThat(ann.containers().size()).isBetween(74, 77);
    }

    @Test
    void aLightUserIsToldOfTheirWeight() {
        TestCluster cluster = cluster("root.default.user-settings.ann.weight=0.25");
        TestApplication ann = cluster.submit("ann", "default").ask(TASK, 200);
        cluster.settle();
        assertThat(ann.containers()).hasSize(26);
        assertThat(ann.report().diagnostics()).contains("root.default.user-settings.ann.weight");
    }

    @Test
    void aLabelHasItsOwnSharesAndMaximumsAndMayBeTheDefault() {
        TestCluster cluster = cluster(
                "user-limit-factor=-1",
                "root.queues=a,b,c",
                "root.c.capacity=100",
                "root.c.accessible-node-labels= ",
                "root.default-node-label-expression=ssd",
                "root.accessible-node-labels.ssd.capacity=100",
                "root.a.accessible-node-labels.ssd.capacity=25",
                "root.b.accessible-node-labels.ssd.capacity=75",
                "root.b.accessible-node-labels.ssd.maximum-capacity=80");
        cluster.addNode(TestCluster.DEFAULT_RACK, "ssd", gigabytes(40, 40));
        TestApplication a = cluster.submit("ann", "a").ask(TASK, 99);
        TestApplication b = cluster.submit("bob", "b").ask(TASK, 99);
        cluster.settle();
        assertThat(b.containers()).hasSize(30);
        a.finish();
        cluster.settle();
        assertThat(b.containers()).hasSize(32);
        AskRow onSsd = new AskRow(1, 0, AskRow.ANYWHERE, TASK, 1, true, Optional.of("ssd"), Set.of());
        assertThatThrownBy(() -> cluster.submit("cy", "c").ask(onSsd)).hasMessageContaining("ssd");
        assertThat(cluster.warnings()).isEmpty();
    }
}
