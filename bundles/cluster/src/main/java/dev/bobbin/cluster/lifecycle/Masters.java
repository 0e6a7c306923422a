package dev.bobbin.cluster.lifecycle;

import dev.bobbin.api.cluster.AttemptId;
import dev.bobbin.api.cluster.ContainerId;
import dev.bobbin.api.cluster.ExitStatus;
import dev.bobbin.api.placement.Constraint;
import dev.bobbin.api.resource.Resources;
import dev.bobbin.api.view.PartitionView;
import dev.bobbin.cluster.protocol.Allocation;
import dev.bobbin.cluster.protocol.MasterProtocol;
import dev.bobbin.cluster.protocol.MasterUpdate;
import dev.bobbin.cluster.protocol.Registration;
import dev.bobbin.cluster.protocol.Submission;
import dev.bobbin.cluster.report.ApplicationReport;
import dev.bobbin.cluster.report.AttemptReport;
import dev.bobbin.cluster.report.FinalStatus;
import dev.bobbin.cluster.report.MasterAddress;
import dev.bobbin.kernel.ledger.Application;
import dev.bobbin.kernel.ledger.Container;
import dev.bobbin.kernel.ledger.Ledger;
import dev.bobbin.kernel.ledger.Partition;
import dev.bobbin.kernel.ledger.Queue;
import dev.bobbin.kernel.protocol.AskRow;
import dev.bobbin.kernel.protocol.Grant;
import dev.bobbin.kernel.protocol.KernelException;
import dev.bobbin.kernel.protocol.KernelException.Fault;
import dev.bobbin.kernel.scheduling.Limits;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;

/** The desk for ApplicationMasters. */
public final class Masters implements MasterProtocol {
    private static final int MAX_EARLY_RELEASES = 100_000;

    private final Ledger ledger;
    private final Limits limits;
    private final Applications applications;
    private final Attempts attempts;
    private final AskRules askRules;
    private final RequestRules requestRules;
    private final Nodes nodes;
    private final Allowance allowance;

    public Masters(
            Ledger ledger,
            Limits limits,
            Applications applications,
            Attempts attempts,
            AskRules askRules,
            RequestRules requestRules,
            Allowance allowance,
            Nodes nodes) {
        this.nodes = nodes;
        this.allowance = allowance;
        this.requestRules = requestRules;
        this.ledger = ledger;
        this.limits = limits;
        this.applications = applications;
        this.attempts = attempts;
        this.askRules = askRules;
    }

    @Override
    public void launched(AttemptId attempt) {
        beingLaunched(attempt).ifPresent(attempts::launched);
    }

    @Override
    public void launchFailed(AttemptId attempt, String diagnostics) {
        beingLaunched(attempt).ifPresent(application -> attempts.masterGone(application, ExitStatus.NONE, diagnostics));
    }

    private Optional<ApplicationRecord> beingLaunched(AttemptId attempt) {
        return applications
                .running(attempt)
                .filter(application -> application.attempt().state == AttemptReport.State.ALLOCATED);
    }

    @Override
    public Registration register(AttemptId id, MasterAddress address, Map<Set<String>, Constraint> constraints) {
        ApplicationRecord application = running(id);
        Attempt attempt = application.attempt();
        Submission submission = application.submission;
        if (attempt.state == AttemptReport.State.SCHEDULED) {
            throw new KernelException(
                    Fault.INVALID_REQUEST, "The ApplicationMaster of " + id + " has not been launched.");
        }
        boolean startsAfresh = submission.isUnmanaged() && submission.retries().keepContainers();
        if (attempt.isRegistered() && !startsAfresh) {
            throw new KernelException(
                    Fault.ALREADY_REGISTERED, "Application Master is already registered : " + id.application());
        }
        Allowance.checkAddress(address.host());
        Allowance.checkAddress(address.trackingUrl());
        requestRules.checkRegistered(constraints);
        attempt.constraints = new LinkedHashMap<>(constraints);
        attempt.state = AttemptReport.State.RUNNING;
        attempt.address = address;
        application.state = ApplicationReport.State.RUNNING;
        attempts.registered(application);
        application.books.countVcores(ledger.enforcement().limits(Resources.VCORES));
        applications.changed(application);
        Queue queue = application.books.queue();
        List<Grant> inherited = application.books.containers().stream()
                .filter(container -> !container.isMaster() && container.stage() != Container.Stage.GRANTED)
                .filter(container -> startsAfresh || !container.id().attempt().equals(id))
                .map(Container::grant)
                .toList();
        return new Registration(queue.path(), askRules.maximum(queue), application.books.countsVcores(), inherited);
    }

    @Override
    public void update(AttemptId id, MasterUpdate update) {
        ApplicationRecord application = registered(id);
        attempts.heardFrom(application);
        Application books = application.books;
        List<AskRow> rows = requestRules.complete(
                askRules.normalise(update.asks(), books.queue(), application.homePartition()),
                books,
                application.attempt().constraints);
        check(id, update);
        if (application.state.isFinal()) {
            return;
        }
        allowance.admit(books, rows, update.blacklisted());
        application.attempt().progress =
                Float.isNaN(update.progress()) ? 0 : Math.max(0, Math.min(1, update.progress()));
        update.trackingUrl().ifPresent(application.attempt()::trackAt);
        books.avoid(update.blacklisted(), update.unblacklisted());
        askRules.write(books, rows, false);
        for (ContainerId released : update.releases()) {
            Container container = books.container(released);
            // A master gives up its own container by exiting.
            if (container != null && !container.isMaster() && container.stage() != Container.Stage.GRANTED) {
                attempts.revoke(container, ExitStatus.ABORTED, "Container released by application");
            } else if (container == null
                    && nodes.awaitsAny()
                    && ledger.predates(released)
                    && application.releasedEarly.size() < MAX_EARLY_RELEASES) {
                application.releasedEarly.add(released);
            }
        }
    }

    private static void check(AttemptId id, MasterUpdate update) {
        update.trackingUrl().ifPresent(Allowance::checkAddress);
        if (update.blacklisted().contains(AskRow.ANYWHERE)) {
            throw new KernelException(Fault.INVALID_BLACKLIST, "Cannot add " + AskRow.ANYWHERE + " to the blacklist.");
        }
        for (ContainerId released : update.releases()) {
            if (!released.application().equals(id.application())) {
                throw new KernelException(
                        Fault.INVALID_RELEASE,
                        "Cannot release " + released + ", which does not belong to " + id.application() + ".");
            }
        }
    }

    @Override
    public Allocation collect(AttemptId id) {
        ApplicationRecord application = registered(id);
        Application books = application.books;
        Partition home = ledger.partition(application.homePartition()).orElseGet(ledger::defaultPartition);
        boolean queueHasLabel = !books.queue().spec().defaultPartition().equals(PartitionView.DEFAULT);
        // The rules are asked before the mailbox is emptied, so that nothing is lost if they hang.
        Resources headroom = limits.headroom(books.account(home));
        return new Allocation(
                application.mailbox.takeGranted().stream().map(attempts::fetch).toList(),
                application.mailbox.takeInherited().stream()
                        .map(Container::grant)
                        .toList(),
                application.mailbox.takeCompleted(),
                headroom,
                queueHasLabel ? home.nodes().size() : ledger.nodeCount(),
                application.mailbox.takeChangedNodes(),
                books.warned().stream().map(Container::grant).toList(),
                application.mailbox.takeRejected(),
                books.priority());
    }

    @Override
    public void finish(AttemptId id, FinalStatus status, String diagnostics, String trackingUrl) {
        if (applications.finished(id.application()).isPresent()) {
            return;
        }
        ApplicationRecord application = registered(id);
        attempts.heardFrom(application);
        if (!application.state.isFinal()) {
            Allowance.checkAddress(trackingUrl);
            application.attempt().trackAt(trackingUrl);
            attempts.unregister(application, status, diagnostics);
        }
    }

    private ApplicationRecord running(AttemptId id) {
        return applications
                .running(id)
                .orElseThrow(() -> new KernelException(
                        Fault.UNKNOWN_ATTEMPT, "Application attempt " + id + " doesn't exist or has ended."));
    }

    private ApplicationRecord registered(AttemptId id) {
        ApplicationRecord application = running(id);
        if (!application.attempt().isRegistered()) {
            throw new KernelException(Fault.NOT_REGISTERED, "The ApplicationMaster of " + id + " is not registered.");
        }
        return application;
    }
}
