package dev.bobbin.hadoop.rm;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.tuple;

import dev.bobbin.api.queue.AccessList;
import dev.bobbin.api.queue.Applicant;
import dev.bobbin.api.queue.LocalityDelay;
import dev.bobbin.api.queue.QueueCatalogue;
import dev.bobbin.api.queue.QueueChoice;
import dev.bobbin.api.queue.QueuePlan;
import dev.bobbin.api.queue.QueueRules;
import dev.bobbin.api.queue.QueueSpec;
import dev.bobbin.api.queue.QueueTerms;
import dev.bobbin.api.resource.ResourceTypes;
import dev.bobbin.api.scheduler.Scheduler;
import dev.bobbin.api.view.Entitlement;
import dev.bobbin.api.view.QueueView;
import dev.bobbin.kernel.policy.PreparedPolicy;
import java.nio.file.Path;
import java.time.Duration;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.apache.hadoop.security.AccessControlException;
import org.apache.hadoop.yarn.api.ApplicationClientProtocol;
import org.apache.hadoop.yarn.api.protocolrecords.ApplicationsRequestScope;
import org.apache.hadoop.yarn.api.protocolrecords.GetApplicationsRequest;
import org.apache.hadoop.yarn.api.protocolrecords.UpdateApplicationTimeoutsRequest;
import org.apache.hadoop.yarn.api.records.ApplicationAccessType;
import org.apache.hadoop.yarn.api.records.ApplicationAttemptId;
import org.apache.hadoop.yarn.api.records.ApplicationId;
import org.apache.hadoop.yarn.api.records.ApplicationReport;
import org.apache.hadoop.yarn.api.records.ApplicationTimeoutType;
import org.apache.hadoop.yarn.api.records.ContainerId;
import org.apache.hadoop.yarn.api.records.Priority;
import org.apache.hadoop.yarn.api.records.QueueACL;
import org.apache.hadoop.yarn.api.records.QueueUserACLInfo;
import org.apache.hadoop.yarn.api.records.SignalContainerCommand;
import org.apache.hadoop.yarn.api.records.YarnApplicationState;
import org.apache.hadoop.yarn.client.api.YarnClient;
import org.apache.hadoop.yarn.exceptions.ApplicationNotFoundException;
import org.apache.hadoop.yarn.exceptions.YarnException;
import org.apache.hadoop.yarn.util.Times;
import org.assertj.core.api.ThrowableAssert.ThrowingCallable;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Access lists, moves and lifetimes, as Hadoop's client meets them. */
class AccessTest {
    private static final Duration LONGEST_LIFE = Duration.ofHours(1);

    private ServedCluster cluster;
    private YarnClient ada;

    /** Puts each application in the queue that it names, and gives every queue everything. */
    private record AsNamed() implements QueueRules {
        @Override
        public QueueChoice choose(Applicant applicant, QueueCatalogue queues) {
            return new QueueChoice.Existing(applicant.queue());
        }

        @Override
        public List<Entitlement> divide(QueueView parent, List<String> children) {
            return Collections.nCopies(children.size(), parent.entitlement());
        }
    }

    @BeforeEach
    void start(@TempDir Path directory) throws Exception {
        cluster = new ServedCluster(
                directory,
                Map.of(
                        "yarn.acl.enable", "true",
                        "yarn.admin.acl", "boss",
                        "hadoop.user.group.static.mapping.overrides", "ada=ml;vic=audit;max=;eve=;lead=;boss="));
        QueueSpec root = QueueSpec.parent(
                        "root",
                        List.of(
                                QueueSpec.leaf("root.ml").with(terms(" ml", "lead")),
                                QueueSpec.leaf("root.open").with(terms("*", " ")),
                                QueueSpec.leaf("root.shut")))
                .with(terms(" ", " "));
        QueuePlan plan = new QueuePlan(
                root, new AsNamed(), ResourceTypes.DEFAULT.minimum(), LocalityDelay.NONE, Optional.empty());
        cluster.kernel.run(
                k -> k.policies().adopt(new PreparedPolicy.OfScheduler("test", new Scheduler() {}, Optional.of(plan))));
        ada = cluster.clientOf("ada");
    }

    private static QueueTerms terms(String submit, String administer) {
        return new QueueTerms(
                AccessList.parse(submit),
                AccessList.parse(administer),
                0,
                Optional.empty(),
                Optional.of(LONGEST_LIFE),
                "");
    }

    @AfterEach
    void stop() throws Exception {
        cluster.close();
    }

    @Test
    void aQueueTakesOnlyThoseThatItsListsName() throws Exception {
        assertThat(ada.getApplicationReport(submit(ada)).getYarnApplicationState())
                .isEqualTo(YarnApplicationState.ACCEPTED);
        assertDenied(() -> submit(cluster.clientOf("eve")));

        assertThat(ada.getQueueAclsInfo())
                .extracting(QueueUserACLInfo::getQueueName, QueueUserACLInfo::getUserAcls)
                .containsExactly(
                        tuple("root", List.of()),
                        tuple("root.ml", List.of(QueueACL.SUBMIT_APPLICATIONS)),
                        tuple("root.open", List.of(QueueACL.SUBMIT_APPLICATIONS)),
                        tuple("root.shut", List.of()));
        assertThat(cluster.clientOf("lead").getQueueAclsInfo().get(1).getUserAcls())
                .contains(QueueACL.ADMINISTER_QUEUE);
    }

    @Test
    void aViewerChangesNothing() throws Exception {
        ApplicationId id = submit(ada);
        ApplicationAttemptId attempt = ApplicationAttemptId.newInstance(id, 1);
        YarnClient vic = cluster.clientOf("vic");

        assertDenied(() -> vic.killApplication(id));
        assertDenied(() -> vic.failApplicationAttempt(attempt));
        assertDenied(() -> vic.signalToContainer(
                ContainerId.newContainerId(attempt, 1), SignalContainerCommand.OUTPUT_THREAD_DUMP));
        assertDenied(() -> vic.updateApplicationPriority(id, Priority.newInstance(1)));
        assertDenied(() -> expire(vic, id, "2999-01-01T00:00:00.000+0000"));
        assertDenied(() -> vic.moveApplicationAcrossQueues(id, "open"));

        assertThat(vic.getApplicationAttempts(id)).hasSize(1);
        assertThat(vic.getApplicationReport(id).getCurrentApplicationAttemptId())
                .isEqualTo(attempt);
        assertThat(vic.getAMRMToken(id)).isNull();
        assertThat(cluster.clientOf("boss").getAMRMToken(id)).isNull();
        assertThat(ada.getAMRMToken(id)).isNotNull();
    }

    @Test
    void theOwnerItsModifiersAndAdministratorsMayKill() throws Exception {
        for (String user : List.of("ada", "max", "lead", "boss")) {
            ApplicationId id = submit(ada);
            cluster.clientOf(user).killApplication(id);
            assertThat(ada.getApplicationReport(id).getDiagnostics()).contains("Killed by user " + user);
        }
    }

    @Test
    void aStrangerSeesOnlyThatAnApplicationExists() throws Exception {
        ApplicationId id = submit(ada);
        ApplicationAttemptId attempt = ApplicationAttemptId.newInstance(id, 1);
        YarnClient eve = cluster.clientOf("eve");

        for (ApplicationReport report :
                List.of(eve.getApplicationReport(id), eve.getApplications().get(0))) {
            assertThat(report.getUser()).isEqualTo("ada");
            assertThat(List.of(report.getDiagnostics(), report.getTrackingUrl()))
                    .containsOnly("N/A");
            assertThat(report.getCurrentApplicationAttemptId().getAttemptId()).isEqualTo(-1);
            assertThat(report.getApplicationResourceUsageReport()
                            .getUsedResources()
                            .getMemorySize())
                    .isEqualTo(-1);
        }
        GetApplicationsRequest viewable = GetApplicationsRequest.newInstance(ApplicationsRequestScope.VIEWABLE);
        assertThat(cluster.proxy(ApplicationClientProtocol.class, "eve")
                        .getApplications(viewable)
                        .getApplicationList())
                .isEmpty();
        assertThat(cluster.proxy(ApplicationClientProtocol.class, "vic")
                        .getApplications(viewable)
                        .getApplicationList())
                .hasSize(1);
        assertThat(eve.getQueueInfo("ml").getApplications()).isEmpty();
        assertThat(ada.getQueueInfo("ml").getApplications()).hasSize(1);
        assertDenied(() -> eve.getApplicationAttempts(id));
        assertDenied(() -> eve.getApplicationAttemptReport(attempt));
        assertDenied(() -> eve.getContainers(attempt));
        assertDenied(() -> eve.getContainerReport(ContainerId.newContainerId(attempt, 1)));
    }

    @Test
    void anApplicationMovesOnlyToWhereItsMoverMaySubmit() throws Exception {
        ApplicationId id = submit(ada);

        assertDenied(() -> ada.moveApplicationAcrossQueues(id, "shut"));
        assertThatThrownBy(() -> ada.moveApplicationAcrossQueues(id, "nowhere"))
                .isExactlyInstanceOf(YarnException.class)
                .hasMessageContaining("nowhere");
        assertThatThrownBy(() -> ada.moveApplicationAcrossQueues(ApplicationId.newInstance(1, 1), "open"))
                .isInstanceOf(ApplicationNotFoundException.class);
        ada.moveApplicationAcrossQueues(id, "open");

        assertThat(ada.getApplicationReport(id).getQueue()).isEqualTo("root.open");
    }

    @Test
    void theAnswerToANewLifetimeIsWhatTheQueueLeavesOfIt() throws Exception {
        ApplicationId id = submit(ada);
        long latest = ada.getApplicationReport(id).getStartTime() + LONGEST_LIFE.toMillis();
        String sooner = Times.formatISO8601(latest - 1000);

        assertThat(expire(ada, id, "2999-01-01T00:00:00.000+0000")).isEqualTo(Times.formatISO8601(latest));
        assertThat(expire(ada, id, sooner)).isEqualTo(sooner);
    }

    private ApplicationId submit(YarnClient client) throws Exception {
        var context = cluster.application();
        context.setQueue("root.ml");
        context.setUnmanagedAM(true);
        context.getAMContainerSpec()
                .setApplicationACLs(
                        Map.of(ApplicationAccessType.VIEW_APP, " audit", ApplicationAccessType.MODIFY_APP, "max"));
        return client.submitApplication(context);
    }

    private static String expire(YarnClient client, ApplicationId id, String time) throws Exception {
        return client.updateApplicationTimeouts(
                        UpdateApplicationTimeoutsRequest.newInstance(id, Map.of(ApplicationTimeoutType.LIFETIME, time)))
                .getApplicationTimeouts()
                .get(ApplicationTimeoutType.LIFETIME);
    }

    /** A cause reaches the client only as text. */
    static void assertDenied(ThrowingCallable call) {
        assertThatThrownBy(call)
                .isExactlyInstanceOf(YarnException.class)
                .hasMessageContaining(AccessControlException.class.getName())
                .hasMessageNotContaining("\tat ");
    }
}
