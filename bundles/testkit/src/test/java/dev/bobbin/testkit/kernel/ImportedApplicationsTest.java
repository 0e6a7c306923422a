package dev.bobbin.testkit.kernel;

import static org.assertj.core.api.Assertions.assertThat;

import dev.bobbin.api.cluster.ApplicationId;
import dev.bobbin.api.cluster.AttemptId;
import dev.bobbin.api.queue.User;
import dev.bobbin.api.resource.Resources;
import dev.bobbin.cluster.protocol.Ownership;
import dev.bobbin.cluster.protocol.Payload;
import dev.bobbin.cluster.protocol.Submission;
import dev.bobbin.cluster.recovery.LiveApplication;
import dev.bobbin.cluster.recovery.Recorder;
import dev.bobbin.cluster.recovery.RecoveredState;
import dev.bobbin.cluster.report.ApplicationReport;
import dev.bobbin.cluster.report.AttemptReport;
import dev.bobbin.cluster.report.FinalStatus;
import dev.bobbin.cluster.report.MasterAddress;
import dev.bobbin.kernel.protocol.AskRow;
import dev.bobbin.testkit.TestCluster;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.OptionalInt;
import java.util.Set;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Records as they come from Hadoop's store, which knows no node and may know only the last part of a queue's path. */
class ImportedApplicationsTest {
    private static final ApplicationId ID = new ApplicationId(1, 1);

    @TempDir
    Path directory;

    private TestCluster resumed(String queue, AttemptReport.State attempt, Resources master) {
        TestCluster cluster = TestCluster.in(directory).use("plan", new Plan(Map.of("root.etl", 1.0)));
        Submission submission = new Submission(
                ID,
                Ownership.of(User.named("ada")),
                "",
                "",
                queue,
                OptionalInt.empty(),
                Set.of(),
                List.of(AskRow.anywhere(7, master, 3)),
                Optional.empty(),
                Submission.Retries.DEFAULT,
                Optional.empty(),
                Payload.EMPTY);
        LiveApplication live = new LiveApplication(
                ID,
                queue,
                0,
                List.of(),
                ApplicationReport.State.ACCEPTED,
                FinalStatus.UNDEFINED,
                "",
                1,
                0,
                0,
                0,
                List.of(new AttemptReport(
                        new AttemptId(ID, 1), attempt, Optional.empty(), MasterAddress.NONE, "", 1, 0)),
                List.of(),
                List.of(),
                Resources.NONE,
                ApplicationReport.Preempted.NONE,
                Resources.NONE,
                Optional.empty());
        cluster.kernel()
                .resume(
                        new RecoveredState(
                                101, List.of(submission), List.of(live), List.of(), List.of(), List.of(), List.of()),
                        Recorder.NONE);
        return cluster;
    }

    private static ApplicationReport report(TestCluster cluster) {
        return cluster.kernel().reports().outline(ID).orElseThrow();
    }

    @ParameterizedTest
    @CsvSource({"etl, root.etl", "root.etl, root.etl", "gone, root.gone"})
    void itsQueueIsFoundAndItsMasterIsOneNormalisedContainer(String queue, String path) {
        TestCluster cluster = resumed(queue, AttemptReport.State.SCHEDULED, Resources.of(1000, 1));
        cluster.addNode(Resources.of(8192, 8));
        cluster.settle();
        assertThat(report(cluster).queue()).isEqualTo(path);
        assertThat(report(cluster).usage().used()).isEqualTo(Resources.of(1024, 1));
    }

    @Test
    void nothingIsGrantedUntilTheNodesHaveHadTimeToReport() {
        TestCluster cluster = resumed("etl", AttemptReport.State.LAUNCHED, Resources.of(100_000, 1));
        cluster.addNode(Resources.of(8192, 8));
        cluster.submit("bob", "etl", Resources.of(1024, 1));
        assertThat(cluster.elapse(Duration.ofSeconds(9)).kernel().reports().outline(ID))
                .isPresent();
        assertThat(cluster.queue("root.etl").usage().containers()).isZero();
        assertThat(cluster.elapse(Duration.ofSeconds(1))
                        .queue("root.etl")
                        .usage()
                        .containers())
                .isOne();
        assertThat(report(cluster).state()).isEqualTo(ApplicationReport.State.ACCEPTED);
    }
}
