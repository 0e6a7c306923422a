package dev.bobbin.hadoop.rm.store;

import static org.assertj.core.api.Assertions.assertThat;

import dev.bobbin.api.cluster.ApplicationId;
import dev.bobbin.api.cluster.AttemptId;
import dev.bobbin.api.queue.User;
import dev.bobbin.api.resource.ResourceTypes;
import dev.bobbin.api.resource.Resources;
import dev.bobbin.api.settings.Settings;
import dev.bobbin.cluster.protocol.ClusterSettings;
import dev.bobbin.cluster.protocol.Ownership;
import dev.bobbin.cluster.protocol.Submission;
import dev.bobbin.cluster.recovery.LiveApplication;
import dev.bobbin.cluster.report.ApplicationReport;
import dev.bobbin.cluster.report.AttemptReport;
import dev.bobbin.cluster.report.FinalStatus;
import dev.bobbin.cluster.report.MasterAddress;
import dev.bobbin.hadoop.rm.calls.SubmissionContext;
import dev.bobbin.hadoop.wire.Ids;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.OptionalInt;
import java.util.Set;
import org.apache.hadoop.yarn.proto.YarnProtos.ApplicationSubmissionContextProto;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** The states between two of Hadoop's writes, in which a real store is hard to catch. */
class HadoopApplicationTest {
    private static final ApplicationId ID = new ApplicationId(1, 1);
    private static final ClusterSettings SETTINGS = ClusterSettings.from(Settings.EMPTY, ResourceTypes.DEFAULT);
    private static final ApplicationSubmissionContextProto CONTEXT = ApplicationSubmissionContextProto.newBuilder()
            .setApplicationId(Ids.proto(ID))
            .build();

    /** Each attempt is a state and an exit status. */
    private static HadoopApplication stored(String attempts, long launchedAt) {
        List<AttemptEntry> entries = new ArrayList<>();
        for (String attempt : attempts.isEmpty() ? new String[0] : attempts.split(" ", -1)) {
            String[] parts = attempt.split(":", -1);
            int number = entries.size() + 1;
            entries.add(new AttemptEntry(
                    new AttemptReport(
                            new AttemptId(ID, number),
                            AttemptReport.State.valueOf(parts[0]),
                            Optional.empty(),
                            MasterAddress.NONE,
                            "",
                            1,
                            number),
                    Optional.of(FinalStatus.SUCCEEDED).filter(unused -> parts[0].equals("FINISHED")),
                    Integer.parseInt(parts[1]),
                    Resources.of(10, 1),
                    Resources.NONE,
                    Optional.empty()));
        }
        return new HadoopApplication(
                new ApplicationEntry(CONTEXT, "ada", Optional.empty(), "", 1, Optional.of(launchedAt), 0, 0), entries);
    }

    @ParameterizedTest
    @CsvSource({
        "'', 0, '[SCHEDULED]', 0",
        "LAUNCHED:0, 0, '[ALLOCATED]', 0",
        "LAUNCHED:0, 5, '[LAUNCHED]', 0",
        "FAILED:1, 5, '[FAILED, SCHEDULED]', 1",
        "FAILED:-102 FAILED:1, 5, '[FAILED, FAILED, SCHEDULED]', 1",
        "FAILED:-100 LAUNCHED:0, 5, '[FAILED, LAUNCHED]', 0"
    })
    void aLiveOneGoesOnWhereItWasAndComesBackWithTheSameFailures(
            String attempts, long launchedAt, String states, int failures) {
        HadoopApplication application = stored(attempts, launchedAt);
        assertThat(application.end(SETTINGS)).isEmpty();
        LiveApplication live = application.toLive();
        assertThat(live.attempts().stream().map(AttemptReport::state).toList()).hasToString(states);
        assertThat(live.failures()).hasSize(failures);

        Submission submission = new Submission(
                ID,
                Ownership.of(User.named("ada")),
                "",
                "",
                "",
                OptionalInt.empty(),
                Set.of(),
                List.of(),
                Optional.empty(),
                Submission.Retries.DEFAULT,
                Optional.empty(),
                new SubmissionContext(CONTEXT).payload());
        assertThat(HadoopApplication.of(submission, live, live.queue(), attempt -> Optional.empty())
                        .toLive())
                .isEqualTo(live);
    }

    @ParameterizedTest
    @CsvSource({"FINISHED:0, FINISHED, SUCCEEDED", "KILLED:0, KILLED, KILLED", "FAILED:1 FAILED:1, FAILED, FAILED"})
    void oneWhoseLastAttemptHasEndedItIsNotRunAgain(
            String attempts, ApplicationReport.State state, FinalStatus status) {
        HadoopApplication application = stored(attempts, 5);
        assertThat(application.end(SETTINGS)).contains(state);
        assertThat(application.toEnded(state).report().finalStatus()).isEqualTo(status);
    }
}
