package dev.bobbin.cluster.application;

import dev.bobbin.api.cluster.ApplicationId;
import dev.bobbin.api.cluster.AttemptId;
import dev.bobbin.api.cluster.ContainerId;
import dev.bobbin.api.cluster.ExitStatus;
import dev.bobbin.api.cluster.NodeId;
import dev.bobbin.api.resource.Resources;
import dev.bobbin.cluster.admission.AskValidator;
import dev.bobbin.cluster.admission.Estimates;
import dev.bobbin.cluster.protocol.ClusterSettings;
import dev.bobbin.cluster.protocol.Submission;
import dev.bobbin.cluster.report.ApplicationReport.State;
import dev.bobbin.cluster.report.AttemptReport;
import dev.bobbin.cluster.report.EndedContainer;
import dev.bobbin.cluster.report.FinalStatus;
import dev.bobbin.kernel.ledger.Application;
import dev.bobbin.kernel.ledger.Ask;
import dev.bobbin.kernel.ledger.Container;
import dev.bobbin.kernel.ledger.Ledger;
import dev.bobbin.kernel.protocol.AskRow;
import dev.bobbin.kernel.protocol.Completion;
import dev.bobbin.kernel.protocol.Grant;
import dev.bobbin.kernel.protocol.NodeSpec;
import dev.bobbin.kernel.protocol.Rejection;
import dev.bobbin.kernel.scheduling.Kernel;
import dev.bobbin.kernel.time.Expiry;
import dev.bobbin.kernel.time.Timers;
import java.util.List;
import java.util.Optional;
import java.util.function.Supplier;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Moves applications from attempt to attempt and to their end, and their containers from grant to completion. */
public final class ApplicationLifecycle {
    private static final Logger LOG = LoggerFactory.getLogger(ApplicationLifecycle.class);

    private final Ledger ledger;
    private final ApplicationRecords applications;
    private final ContainerHosts hosts;
    private final AskValidator askValidator;
    private final AttemptRetries retryLimits;
    private final LaunchListener launches;
    private final ApplicationReportBuilder reporter;
    private final ClusterListeners listeners;
    private final Timers timers;
    private final Expiry<ApplicationRecord> masterLiveness;
    private final Expiry<Container> unstartedContainers;

    public ApplicationLifecycle(
            Kernel kernel,
            Supplier<ClusterSettings> settings,
            ApplicationRecords applications,
            ContainerHosts hosts,
            LaunchListener launches,
            AskValidator askValidator,
            ClusterListeners listeners) {
        this.ledger = kernel.ledger();
        this.timers = kernel.timers();
        this.applications = applications;
        this.hosts = hosts;
        this.launches = launches;
        this.askValidator = askValidator;
        this.listeners = listeners;
        this.retryLimits = new AttemptRetries(settings);
        this.reporter = new ApplicationReportBuilder(kernel, settings, applications);
        String expired = "The ApplicationMaster was not heard from for "
                + settings.get().masterExpiry().toSeconds() + " s (yarn.am.liveness-monitor.expiry-interval-ms).";
        this.masterLiveness = timers.expiry(
                settings.get().masterExpiry(), application -> masterGone(application, ExitStatus.NONE, expired));
        this.unstartedContainers = timers.expiry(
                settings.get().containerExpiry(),
                container -> revoke(container, ExitStatus.ABORTED, "Container expired since it was unused."));
    }

    /** Records an application whose attempts are about to start or resume. */
    ApplicationRecord create(Submission submission, Application entry, List<AskRow> masterRows, long submittedAt) {
        entry.profile(new Application.Profile(submission.type(), submittedAt, Estimates.among(submission.tags()), 0));
        ApplicationRecord application =
                new ApplicationRecord(submission, entry, masterRows, submittedAt, masterLiveness);
        applications.add(application);
        return application;
    }

    void start(ApplicationRecord application) {
        boolean isUnmanaged = application.submission.isUnmanaged();
        AttemptId id = application.entry.nextAttempt();
        application.begin(new Attempt(id, AttemptReport.State.SCHEDULED, timers.now()));
        applications.enter(application, State.ACCEPTED);
        askForMaster(application);
        if (isUnmanaged) {
            launched(application);
        }
        listeners.tell(listener -> listener.attemptStarted(id, application.submission));
    }

    /** Goes on with the attempt that an earlier kernel began. */
    void resume(ApplicationRecord application) {
        if (application.attempt().state == AttemptReport.State.SCHEDULED) {
            askForMaster(application);
        } else {
            application.liveness.renew();
        }
        listeners.tell(listener -> listener.attemptStarted(application.attempt().id, application.submission));
    }

    /** Has the current attempt wait for a container for its master. */
    void askForMaster(ApplicationRecord application) {
        application.attempt().state = AttemptReport.State.SCHEDULED;
        application.attempt().master = null;
        application.liveness.cancel();
        // The blacklist was the last master's own.
        application.entry.avoid(List.of(), List.copyOf(application.entry.blacklist()));
        application.entry.failedMasters(retryLimits.failedMasters(application, () -> hostsForMaster(application)));
        askValidator.write(application.entry, application.masterRows, true);
        applications.changed(application);
    }

    private int hostsForMaster(ApplicationRecord application) {
        return application.masterRows.stream()
                .filter(row -> row.location().equals(AskRow.ANYWHERE))
                .flatMap(row -> row.partition().flatMap(ledger::partition).stream())
                .mapToInt(partition -> partition.nodeTable().hosts())
                .sum();
    }

    void launched(ApplicationRecord application) {
        application.attempt().state = AttemptReport.State.LAUNCHED;
        heardFrom(application);
        applications.changed(application);
    }

    void registered(ApplicationRecord application) {
        heardFrom(application);
        Optional.ofNullable(application.attempt().master).ifPresent(launches::worked);
        listeners.tell(listener -> listener.masterRegistered(application.attempt().id));
    }

    void heardFrom(ApplicationRecord application) {
        if (application.launchedAt == 0) {
            application.launchedAt = timers.now();
        }
        application.liveness.renew();
    }

    public void granted(Container container) {
        ApplicationRecord application = applications.ownerOf(container);
        application.nodesUsed.add(container.node());
        application.containersGranted++;
        applications.counters.granted(container);
        listeners.granted(container.grant());
        if (!container.isMaster()) {
            application.updates.add(container);
            listeners.tell(listener -> listener.allocationChanged(application.id()));
            return;
        }
        application.attempt().master = container.grant();
        application.attempt().state = AttemptReport.State.ALLOCATED;
        ledger.asks().withdrawAll(application.entry);
        applications.changed(application);
        Grant master = fetch(container);
        listeners.tell(listener -> listener.masterGranted(master, application.submission));
    }

    /** Lets a container's token out, which starts the time within which it must be used. */
    Grant fetch(Container container) {
        container.fetch(unstartedContainers.watch(container));
        return container.grant();
    }

    public void rejected(Ask request, String cause) {
        LOG.info("A scheduling request of {} is rejected: {}", request.owner().id(), cause);
        ApplicationRecord application = applications.live(request.owner().id()).orElseThrow();
        application.updates.add(new Rejection(request.rows().findFirst().orElseThrow(), cause));
        listeners.tell(listener -> listener.allocationChanged(application.id()));
        application.diagnostics = Attempt.shortened("A scheduling request was rejected: " + cause);
    }

    /** The claimant is the application that needs the room, if any does. */
    public void preempted(Container container, Optional<ApplicationId> claimant, String diagnostics) {
        LOG.info("{} on {}: {}", container.id(), container.node().id(), diagnostics);
        applications.ownerOf(container).notePreemption(container, timers.now());
        applications.counters.preempted(container);
        revoke(
                container,
                new ContainerEnd(EndedContainer.Outcome.PREEMPTED, ExitStatus.PREEMPTED, diagnostics, claimant));
    }

    /** Ends a container that its master has given up. */
    void releasedByMaster(Container container) {
        revoke(container, ContainerEnd.RELEASED);
    }

    /** Ends a container against its node's knowledge. It is harmless if the container has already ended. */
    public void revoke(Container container, int exitStatus, String diagnostics) {
        revoke(container, ContainerEnd.of(exitStatus, diagnostics));
    }

    private void revoke(Container container, ContainerEnd end) {
        if (container.stage() == Container.Stage.ENDED) {
            return;
        }
        ApplicationRecord application = applications.ownerOf(container);
        boolean wasKnown = container.stage() != Container.Stage.GRANTED;
        stop(application, container, end);
        if (wasKnown) {
            Completion completion = new Completion(container.id(), end.exitStatus(), end.diagnostics());
            ended(application, container, new PendingCompletion(completion));
        } else {
            ledger.asks().restore(container);
        }
    }

    /** Ends a container that its node has reported as ended. */
    public void completed(Container container, PendingCompletion pending) {
        ApplicationRecord application = applications.ownerOf(container);
        Completion completion = pending.completion();
        release(application, container, ContainerEnd.of(completion.exitStatus(), completion.diagnostics()));
        ended(application, container, pending);
    }

    private void stop(ApplicationRecord application, Container container, ContainerEnd end) {
        if (container.stage() != Container.Stage.GRANTED) {
            hosts.stop(container);
        }
        release(application, container, end);
    }

    private void release(ApplicationRecord application, Container container, ContainerEnd end) {
        boolean wasKnown = container.stage() != Container.Stage.GRANTED;
        listeners.ended(container.grant(), end.exitStatus(), end.diagnostics());
        applications.counters.released(container);
        ledger.containers().release(container);
        if (wasKnown) {
            applications.noteEnd(application, end.describe(container.grant(), timers.now()));
        }
    }

    /** Remembers the end of an earlier kernel's container, unless that kernel did. */
    void endedUnseen(ApplicationRecord application, NodeId node, Completion completion) {
        ContainerId id = completion.id();
        if (!application.history.has(id)) {
            ContainerEnd end = ContainerEnd.of(completion.exitStatus(), completion.diagnostics());
            applications.noteEnd(
                    application, end.describe(id, node, Resources.NONE, application.hadAsMaster(id), 0, timers.now()));
        }
    }

    private void ended(ApplicationRecord application, Container container, PendingCompletion pending) {
        if (!container.isMaster()) {
            application.updates.add(pending);
            listeners.tell(listener -> listener.allocationChanged(application.id()));
            return;
        }
        pending.acknowledge();
        masterExited(application, pending.completion());
    }

    void masterExited(ApplicationRecord application, Completion completion) {
        String cause =
                "AM Container for " + completion.id().attempt() + " exited with exitCode: " + completion.exitStatus()
                        + (completion.exitStatus() == ExitStatus.SUCCESS ? " without unregistering" : "");
        masterGone(application, completion.exitStatus(), (cause + ".\n" + completion.diagnostics()).strip());
    }

    /** Ends the current attempt: well if its master had unregistered, and otherwise as a failure. */
    void masterGone(ApplicationRecord application, int exitStatus, String diagnostics) {
        Attempt attempt = application.attempt();
        if (attempt.state == AttemptReport.State.FINISHING) {
            endAttempt(application, AttemptReport.State.FINISHED, false);
            retire(application);
            return;
        }
        LOG.info("{} failed: {}", attempt.id, diagnostics);
        attempt.diagnose(diagnostics);
        if (attempt.master != null && AttemptRetries.mayBeHostsFault(exitStatus)) {
            application.masterBlacklist.add(attempt.master.node().host());
            if (!attempt.isRegistered()) {
                launchFailed(application, attempt.master.node());
            }
        }
        boolean retries = retryLimits.allowsRetry(application, exitStatus, timers.now());
        boolean keepContainers = retries && application.submission.retries().keepContainers();
        endAttempt(application, AttemptReport.State.FAILED, keepContainers);
        if (retries) {
            start(application);
        } else {
            String cause = "Application " + application.id() + " failed " + attempt.id.number() + " times (limit "
                    + retryLimits.limit(application.submission) + "). " + diagnostics;
            conclude(application, State.FAILED, FinalStatus.FAILED, cause);
            retire(application);
        }
    }

    /** A master has failed before it could register. If it does so on two nodes, the fault is taken to be its own. */
    private void launchFailed(ApplicationRecord application, NodeId node) {
        application.failedToLaunchOn.add(node);
        if (application.failedToLaunchOn.size() == 1) {
            launches.failed(node, application.entry);
        } else {
            launches.retract(application.failedToLaunchOn.iterator().next(), application.id());
        }
    }

    void kill(ApplicationRecord application, String diagnostics) {
        application.attempt().diagnose(diagnostics);
        endAttempt(application, AttemptReport.State.KILLED, false);
        conclude(application, State.KILLED, FinalStatus.KILLED, diagnostics);
        retire(application);
    }

    /** Ends an application that cannot go on, although nobody has asked for its end. */
    void fail(ApplicationRecord application, String diagnostics) {
        application.attempt().diagnose(diagnostics);
        endAttempt(application, AttemptReport.State.FAILED, false);
        conclude(application, State.FAILED, FinalStatus.FAILED, diagnostics);
        retire(application);
    }

    /** Records a master's final status. A managed one keeps its containers while it cleans up. */
    void unregister(ApplicationRecord application, FinalStatus status, String diagnostics) {
        Attempt attempt = application.attempt();
        attempt.state = AttemptReport.State.FINISHING;
        attempt.diagnose(diagnostics);
        attempt.progress = 1;
        conclude(application, State.FINISHED, status, diagnostics);
        ledger.asks().withdrawAll(application.entry);
        application.updates.takeGranted().forEach(container -> stop(application, container, ContainerEnd.WITH_ATTEMPT));
        if (application.submission.isUnmanaged()) {
            masterGone(application, ExitStatus.SUCCESS, "");
        } else {
            applications.changed(application);
        }
    }

    private void conclude(ApplicationRecord application, State state, FinalStatus status, String diagnostics) {
        applications.enter(application, state);
        application.finalStatus = status;
        application.diagnostics = Attempt.shortened(diagnostics);
        application.finishedAt = timers.now();
        application.lifetime.cancel();
    }

    private void endAttempt(ApplicationRecord application, AttemptReport.State state, boolean keepContainers) {
        Attempt attempt = application.attempt();
        attempt.state = state;
        attempt.finishedAt = timers.now();
        application.liveness.cancel();
        Optional<Grant> runningMaster =
                Optional.ofNullable(attempt.master).filter(master -> application.entry.container(master.id()) != null);
        ledger.asks().withdrawAll(application.entry);
        for (Container container : List.copyOf(application.entry.containers())) {
            if (!keepContainers || container.isMaster() || container.stage() != Container.Stage.RUNNING) {
                stop(application, container, ContainerEnd.WITH_ATTEMPT);
            }
        }
        if (keepContainers) {
            application.updates.resend();
        } else {
            application.updates.discard();
        }
        listeners.tell(listener -> listener.attemptEnded(attempt.id, runningMaster));
    }

    private void retire(ApplicationRecord application) {
        LOG.info("{} is {} with final status {}", application.id(), application.state, application.finalStatus);
        List<NodeSpec> nodesUsed = application.nodesUsed.all();
        nodesUsed.forEach(used -> hosts.cleanUp(used.id(), application.id()));
        application.logs.await(nodesUsed.stream().map(NodeSpec::id).toList(), timers.now());
        applications.retire(new FinishedApplication(
                reporter.describe(application, application.diagnostics),
                application.submission.ownership(),
                application.attemptReports(),
                nodesUsed,
                application.logs,
                application.history.report()));
        ledger.remove(application.entry, application.finalStatus == FinalStatus.SUCCEEDED);
    }
}
