package dev.bobbin.resourcemanager.takeover;

import dev.bobbin.api.cluster.ApplicationId;
import dev.bobbin.api.cluster.AttemptId;
import dev.bobbin.api.cluster.ContainerId;
import dev.bobbin.api.cluster.NodeId;
import dev.bobbin.api.queue.User;
import dev.bobbin.api.resource.Resources;
import dev.bobbin.cluster.protocol.Ownership;
import dev.bobbin.cluster.protocol.Payload;
import dev.bobbin.cluster.protocol.Submission;
import dev.bobbin.cluster.recovery.EndedApplication;
import dev.bobbin.cluster.recovery.LiveApplication;
import dev.bobbin.cluster.report.ApplicationReport;
import dev.bobbin.cluster.report.AttemptReport;
import dev.bobbin.cluster.report.FinalStatus;
import dev.bobbin.cluster.report.LogStatus;
import dev.bobbin.cluster.report.MasterAddress;
import dev.bobbin.kernel.protocol.Grant;
import dev.bobbin.kernel.protocol.Usage;
import dev.bobbin.resourcemanager.recovery.StoredApplications;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.OptionalInt;
import java.util.OptionalLong;
import java.util.Set;

/** The least that a store can say of an application. */
public final class Records {
    private Records() {}

    public static StoredApplications state(long nextEpoch, String name, long time) {
        return state(nextEpoch, name, time, List.of());
    }

    /** An application of long ago, whose master has run on a node since some time. */
    static StoredApplications runningOn(NodeId node, long since) {
        AttemptId attempt = new AttemptId(new ApplicationId(1, 1), 1);
        Grant master = new Grant(
                new ContainerId(attempt, 1),
                node,
                "",
                Resources.NONE,
                0,
                0,
                "",
                true,
                Set.of(),
                true,
                since,
                OptionalLong.empty(),
                Optional.empty());
        return state(
                1,
                "streaming",
                1,
                List.of(new AttemptReport(
                        attempt, AttemptReport.State.RUNNING, Optional.of(master), MasterAddress.NONE, "", since, 0)));
    }

    private static StoredApplications state(long nextEpoch, String name, long time, List<AttemptReport> attempts) {
        ApplicationId id = new ApplicationId(time, 1);
        Submission submission = new Submission(
                id,
                Ownership.of(User.named("ada")),
                name,
                "",
                "",
                OptionalInt.empty(),
                Set.of(),
                List.of(),
                Optional.empty(),
                Submission.Retries.DEFAULT,
                Optional.empty(),
                Payload.EMPTY);
        LiveApplication live = new LiveApplication(
                id,
                "root.default",
                0,
                List.of(),
                ApplicationReport.State.ACCEPTED,
                FinalStatus.UNDEFINED,
                "",
                time,
                0,
                0,
                0,
                attempts,
                List.of(),
                List.of(),
                Resources.NONE,
                ApplicationReport.Preempted.NONE,
                Resources.NONE,
                Optional.empty());
        return new StoredApplications(
                nextEpoch, List.of(submission), List.of(live), List.of(), Map.of("key/" + name, new byte[1]));
    }

    static EndedApplication endedAt(long time) {
        return new EndedApplication(
                new ApplicationReport(
                        new ApplicationId(1, 2),
                        "ada",
                        "",
                        "",
                        "root.default",
                        0,
                        Set.of(),
                        false,
                        ApplicationReport.State.KILLED,
                        FinalStatus.KILLED,
                        1,
                        "",
                        Optional.empty(),
                        Optional.empty(),
                        Optional.empty(),
                        1,
                        0,
                        time,
                        0,
                        Usage.NONE,
                        0,
                        0,
                        Resources.NONE,
                        ApplicationReport.Preempted.NONE,
                        Resources.NONE,
                        LogStatus.NOT_START),
                Ownership.of(User.named("ada")),
                List.of(),
                List.of(),
                Optional.empty());
    }
}
