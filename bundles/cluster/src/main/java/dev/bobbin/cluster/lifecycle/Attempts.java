package dev.bobbin.cluster.lifecycle;

import dev.bobbin.api.cluster.AttemptId;
import dev.bobbin.api.cluster.ExitStatus;
import dev.bobbin.cluster.protocol.ClusterListener;
import dev.bobbin.cluster.protocol.Submission;
import dev.bobbin.cluster.report.ApplicationReport.State;
import dev.bobbin.cluster.report.AttemptReport;
import dev.bobbin.cluster.report.FinalStatus;
import dev.bobbin.kernel.KernelSettings;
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
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Moves applications from attempt to attempt and to their end, and their containers from grant to completion. */
public final class Attempts {
    private static final Logger LOG = LoggerFactory.getLogger(Attempts.class);

    private final Ledger ledger;
    private final Applications applications;
    private final Nodes nodes;
    private final AskRules askRules;
    private final RetryRules retryRules;
    private final FailingNodes failingNodes;
    private final Reporter reporter;
    private final ClusterListener listener;
    private final Timers timers;
    private final Expiry<ApplicationRecord> silentMasters;
    private final Expiry<Container> unstartedContainers;

    public Attempts(
            Ledger ledger,
            Applications applications,
            Nodes nodes,
            AskRules askRules,
            Reporter reporter,
            ClusterListener listener,
            Kernel kernel,
            Timers timers) {
        KernelSettings settings = kernel.settings();
        this.ledger = ledger;
        this.applications = applications;
        this.nodes = nodes;
        this.askRules = askRules;
        this.retryRules = new RetryRules(kernel::settings);
        this.failingNodes = new FailingNodes(ledger, nodes, retryRules, timers);
        this.reporter = reporter;
        this.listener = listener;
        this.timers = timers;
        String silence = "The ApplicationMaster was not heard from for "
                + settings.masterExpiry().toSeconds() + " s (yarn.am.liveness-monitor.expiry-interval-ms).";
        this.silentMasters = timers.expiry(
                settings.masterExpiry(), application -> masterGone(application, ExitStatus.NONE, silence));
        this.unstartedContainers = timers.expiry(
                settings.containerExpiry(),
                container -> revoke(container, ExitStatus.ABORTED, "Container expired since it was unused."));
    }

    /** Records an application whose attempts are about to start or resume. */
    ApplicationRecord enrol(Submission submission, Application books, List<AskRow> masterRows, long submittedAt) {
        ApplicationRecord application =
                new ApplicationRecord(submission, books, masterRows, submittedAt, silentMasters);
        applications.add(application);
        return application;
    }

    void start(ApplicationRecord application) {
        boolean isUnmanaged = application.submission.isUnmanaged();
        AttemptId id = application.books.nextAttempt();
        application.begin(new Attempt(id, AttemptReport.State.SCHEDULED, timers.now()));
        application.state = State.ACCEPTED;
        askForMaster(application);
        if (isUnmanaged) {
            launched(application);
        }
        listener.attemptStarted(id, application.submission);
    }

    /** Goes on with the attempt that an earlier kernel began. */
    void resume(ApplicationRecord application) {
        if (application.attempt().state == AttemptReport.State.SCHEDULED) {
            askForMaster(application);
        } else {
            application.silence.renew();
        }
        listener.attemptStarted(application.attempt().id, application.submission);
    }

    /** Has the current attempt wait for a container for its master. */
    void askForMaster(ApplicationRecord application) {
        application.attempt().state = AttemptReport.State.SCHEDULED;
        application.attempt().master = null;
        application.silence.cancel();
        // The blacklist was the last master's own.
        application.books.avoid(List.of(), List.copyOf(application.books.blacklist()));
        application.books.failedMasters(retryRules.failedMasters(application, () -> hostsForMaster(application)));
        askRules.write(application.books, application.masterRows, true);
        applications.changed(application);
    }

    private int hostsForMaster(ApplicationRecord application) {
        return application.masterRows.stream()
                .filter(row -> row.location().equals(AskRow.ANYWHERE))
                .flatMap(row -> row.partition().flatMap(ledger::partition).stream())
                .mapToInt(partition -> partition.roster().hosts())
                .sum();
    }

    void launched(ApplicationRecord application) {
        application.attempt().state = AttemptReport.State.LAUNCHED;
        heardFrom(application);
        applications.changed(application);
    }

    void registered(ApplicationRecord application) {
        heardFrom(application);
        Optional.ofNullable(application.attempt().master).ifPresent(failingNodes::masterRegistered);
    }

    void heardFrom(ApplicationRecord application) {
        if (application.launchedAt == 0) {
            application.launchedAt = timers.now();
        }
        application.silence.renew();
    }

    public void granted(Container container) {
        ApplicationRecord application = applications.ownerOf(container);
        application.nodesUsed.add(container.node());
        applications.grants.count(container.grant().grantedAt());
        applications.scoreboard.granted(container);
        if (!container.isMaster()) {
            application.mailbox.add(container);
            listener.allocationChanged(application.submission.id());
            return;
        }
        application.attempt().master = container.grant();
        application.attempt().state = AttemptReport.State.ALLOCATED;
        ledger.asks().withdrawAll(application.books);
        applications.changed(application);
        listener.masterGranted(fetch(container), application.submission);
    }

    /** Lets a container's token out, which starts the time within which it must be used. */
    Grant fetch(Container container) {
        container.fetch(unstartedContainers.watch(container));
        return container.grant();
    }

    /** Notes that a node has reported a container. */
    void seenRunning(Container container, NodeRecord node) {
        if (container.stage() == Container.Stage.FETCHED) {
            container.reach(Container.Stage.RUNNING);
            node.running.add(container.id());
        }
    }

    public void rejected(Ask request, String cause) {
        LOG.info("A scheduling request of {} is rejected: {}", request.owner().id(), cause);
        ApplicationRecord application = applications.live(request.owner().id()).orElseThrow();
        application.mailbox.add(new Rejection(request.rows().findFirst().orElseThrow(), cause));
        listener.allocationChanged(application.submission.id());
        application.diagnostics = Attempt.shortened("A scheduling request was rejected: " + cause);
    }

    public void preempted(Container container, String diagnostics) {
        LOG.info("{} on {}: {}", container.id(), container.node().id(), diagnostics);
        applications.ownerOf(container).notePreemption(container, timers.now());
        applications.scoreboard.preempted(container);
        revoke(container, ExitStatus.PREEMPTED, diagnostics);
    }

    /** Ends a container against its node's knowledge. It is harmless if the container has already ended. */
    void revoke(Container container, int exitStatus, String diagnostics) {
        if (container.stage() == Container.Stage.ENDED) {
            return;
        }
        ApplicationRecord application = applications.ownerOf(container);
        boolean wasKnown = container.stage() != Container.Stage.GRANTED;
        stop(container);
        if (wasKnown) {
            ended(application, container, new Ending(new Completion(container.id(), exitStatus, diagnostics)));
        } else {
            ledger.asks().restore(container);
        }
    }

    /** Ends a container on its node's word. */
    void completed(Container container, Completion completion, NodeRecord node) {
        ApplicationRecord application = applications.ownerOf(container);
        release(container, node);
        failingNodes.containerEnded(application, container, completion.exitStatus(), node);
        Ending ending = new Ending(completion);
        node.awaitAcknowledgement(ending);
        ended(application, container, ending);
    }

    private void stop(Container container) {
        NodeRecord node = nodes.hostOf(container);
        if (container.stage() != Container.Stage.GRANTED) {
            node.toKill.add(container.id());
        }
        release(container, node);
    }

    private void release(Container container, NodeRecord node) {
        if (container.stage() == Container.Stage.RUNNING) {
            node.running.remove(container.id());
        }

        applications.scoreboard.released(container);
        ledger.containers().release(container);
    }

    private void ended(ApplicationRecord application, Container container, Ending ending) {
        if (!container.isMaster()) {
            application.mailbox.add(ending);
            listener.allocationChanged(application.submission.id());
            return;
        }
        ending.acknowledge();
        masterExited(application, ending.completion());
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
        if (attempt.master != null && RetryRules.castsSuspicion(exitStatus)) {
            application.masterBlacklist.add(attempt.master.node().host());
            if (!attempt.isRegistered()) {
                failingNodes.masterFailed(application, attempt.master.node());
            }
        }
        boolean retries = retryRules.allowsRetry(application, exitStatus, timers.now());
        endAttempt(
                application,
                AttemptReport.State.FAILED,
                retries && application.submission.retries().keepContainers());
        if (retries) {
            start(application);
        } else {
            conclude(
                    application,
                    State.FAILED,
                    FinalStatus.FAILED,
                    "Application " + application.id() + " failed " + attempt.id.number() + " times (limit "
                            + retryRules.limit(application.submission) + "). " + diagnostics);
            retire(application);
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

    /** Records a master's verdict. A managed one keeps its containers while it cleans up. */
    void unregister(ApplicationRecord application, FinalStatus status, String diagnostics) {
        Attempt attempt = application.attempt();
        attempt.state = AttemptReport.State.FINISHING;
        attempt.diagnose(diagnostics);
        attempt.progress = 1;
        conclude(application, State.FINISHED, status, diagnostics);
        ledger.asks().withdrawAll(application.books);
        application.mailbox.takeGranted().forEach(this::stop);
        if (application.submission.isUnmanaged()) {
            masterGone(application, ExitStatus.SUCCESS, "");
        } else {
            applications.changed(application);
        }
    }

    private void conclude(ApplicationRecord application, State state, FinalStatus status, String diagnostics) {
        application.state = state;
        application.finalStatus = status;
        application.diagnostics = Attempt.shortened(diagnostics);
        application.finishedAt = timers.now();
        application.lifetime.cancel();
    }

    private void endAttempt(ApplicationRecord application, AttemptReport.State state, boolean keepContainers) {
        Attempt attempt = application.attempt();
        attempt.state = state;
        attempt.finishedAt = timers.now();
        application.silence.cancel();
        Optional<Grant> runningMaster =
                Optional.ofNullable(attempt.master).filter(master -> application.books.container(master.id()) != null);
        ledger.asks().withdrawAll(application.books);
        for (Container container : List.copyOf(application.books.containers())) {
            if (!keepContainers || container.isMaster() || container.stage() != Container.Stage.RUNNING) {
                stop(container);
            }
        }
        if (keepContainers) {
            application.mailbox.resend();
        } else {
            application.mailbox.discard();
        }
        listener.attemptEnded(attempt.id, runningMaster);
    }

    private void retire(ApplicationRecord application) {
        LOG.info("{} is {} with final status {}", application.id(), application.state, application.finalStatus);
        List<NodeSpec> nodesUsed = application.nodesUsed.all();
        for (NodeSpec used : nodesUsed) {
            nodes.find(used.id()).ifPresent(node -> node.finishedApplications.add(application.id()));
        }
        application.logs.await(nodesUsed.stream().map(NodeSpec::id).toList(), timers.now());
        applications.retire(new Applications.Finished(
                reporter.describe(application),
                application.submission.ownership(),
                application.attemptReports(),
                nodesUsed,
                application.logs));
        ledger.dismiss(application.books);
    }
}
