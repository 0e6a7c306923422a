package dev.bobbin.resourcemanager;

import dev.bobbin.api.cluster.ApplicationId;
import dev.bobbin.api.cluster.AttemptId;
import dev.bobbin.cluster.Reports;
import dev.bobbin.cluster.protocol.ContainerListener;
import dev.bobbin.cluster.protocol.Submission;
import dev.bobbin.kernel.protocol.Completion;
import dev.bobbin.kernel.protocol.Grant;
import dev.bobbin.resourcemanager.port.ApplicationPublishers.Publisher;
import java.util.Optional;

/** Hands a publisher the cluster's events, each with a report that it can take off the kernel's thread. */
public record PublishingListener(Reports reports, Publisher publisher) implements ContainerListener {
    @Override
    public void attemptStarted(AttemptId attempt, Submission submission) {
        reports.outline(submission.id())
                .ifPresent(report ->
                        publisher.attemptStarted(report, submission.ownership().viewers()));
    }

    @Override
    public void masterRegistered(AttemptId attempt) {
        reports.outline(attempt.application()).ifPresent(publisher::masterRegistered);
    }

    @Override
    public void attemptEnded(AttemptId attempt, Optional<Grant> master) {
        reports.outline(attempt.application()).ifPresent(publisher::attemptEnded);
    }

    @Override
    public void applicationEnded(ApplicationId application) {
        reports.outline(application).ifPresent(publisher::applicationEnded);
    }

    @Override
    public void containerGranted(Grant container) {
        publisher.containerGranted(container);
    }

    @Override
    public void containerEnded(Grant container, Completion completion) {
        publisher.containerEnded(container, completion);
    }
}
