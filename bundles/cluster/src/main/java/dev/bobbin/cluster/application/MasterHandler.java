package dev.bobbin.cluster.application;

import dev.bobbin.api.cluster.AttemptId;
import dev.bobbin.api.cluster.ContainerId;
import dev.bobbin.api.cluster.ExitStatus;
import dev.bobbin.api.placement.Constraint;
import dev.bobbin.api.resource.Resources;
import dev.bobbin.api.view.PartitionView;
import dev.bobbin.cluster.admission.AskQuota;
import dev.bobbin.cluster.admission.AskValidator;
import dev.bobbin.cluster.admission.SchedulingRequestValidator;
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
import dev.bobbin.kernel.scheduling.Kernel;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;

/** Serves ApplicationMasters. */
public record MasterHandler(
        Kernel kernel,
        ApplicationRecords applications,
        ApplicationLifecycle lifecycle,
        ContainerHosts hosts,
        AskValidator askValidator,
        SchedulingRequestValidator requestValidator,
        AskQuota quota)
        implements MasterProtocol {
    private static final int MAX_EARLY_RELEASES = 100_000;

    @Override
    public void launched(AttemptId attempt) {
        beingLaunched(attempt).ifPresent(lifecycle::launched);
    }

    @Override
    public void launchFailed(AttemptId attempt, String diagnostics) {
        beingLaunched(attempt)
                .ifPresent(application -> lifecycle.masterGone(application, ExitStatus.NONE, diagnostics));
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
        AskQuota.checkAddress(address.host());
        AskQuota.checkAddress(address.trackingUrl());
        requestValidator.checkRegistered(constraints);
        attempt.constraints = new LinkedHashMap<>(constraints);
        attempt.state = AttemptReport.State.RUNNING;
        attempt.address = address;
        applications.enter(application, ApplicationReport.State.RUNNING);
        lifecycle.registered(application);
        application.updates.follow(applications.nodeChanges);
        application.entry.countVcores(kernel.ledger().enforcement().limits(Resources.VCORES));
        applications.changed(application);
        Queue queue = application.entry.queue();
        List<Grant> inherited = application.entry.containers().stream()
                .filter(container -> !container.isMaster() && container.stage() != Container.Stage.GRANTED)
                .filter(container -> startsAfresh || !container.id().attempt().equals(id))
                .map(Container::grant)
                .toList();
        return new Registration(queue.path(), askValidator.maximum(queue), application.entry.countsVcores(), inherited);
    }

    @Override
    public void update(AttemptId id, MasterUpdate update) {
        ApplicationRecord application = registered(id);
        lifecycle.heardFrom(application);
        Application entry = application.entry;
        List<AskRow> rows = requestValidator.complete(
                askValidator.normalise(update.asks(), entry.queue(), application.homePartition()),
                entry,
                application.attempt().constraints);
        check(id, update);
        if (application.state.isFinal()) {
            return;
        }
        quota.admit(entry, rows, update.blacklisted());
        application.attempt().progress =
                Float.isNaN(update.progress()) ? 0 : Math.max(0, Math.min(1, update.progress()));
        update.trackingUrl().ifPresent(application.attempt()::trackAt);
        entry.avoid(update.blacklisted(), update.unblacklisted());
        askValidator.write(entry, rows, false);
        for (ContainerId released : update.releases()) {
            Container container = entry.container(released);
            // A master gives up its own container by exiting.
            if (container != null && !container.isMaster() && container.stage() != Container.Stage.GRANTED) {
                lifecycle.releasedByMaster(container);
            } else if (container == null
                    && hosts.awaitsAny()
                    && kernel.ledger().predates(released)
                    && application.releasedEarly.size() < MAX_EARLY_RELEASES) {
                application.releasedEarly.add(released);
            }
        }
    }

    private static void check(AttemptId id, MasterUpdate update) {
        update.trackingUrl().ifPresent(AskQuota::checkAddress);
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
        Application entry = application.entry;
        Ledger ledger = kernel.ledger();
        Partition home = ledger.partition(application.homePartition()).orElseGet(ledger::defaultPartition);
        boolean queueHasLabel = !entry.queue().spec().defaultPartition().equals(PartitionView.DEFAULT);
        // The rules are asked before the updates are taken, so that nothing is lost if they hang.
        Resources headroom = kernel.limits().headroom(entry.account(home));
        return new Allocation(
                application.updates.takeGranted().stream().map(lifecycle::fetch).toList(),
                application.updates.takeInherited(),
                application.updates.takeCompleted(),
                headroom,
                queueHasLabel ? home.nodes().size() : ledger.nodeCount(),
                application.updates.takeChangedNodes(applications.nodeChanges),
                entry.warned().stream().map(Container::grant).toList(),
                application.updates.takeRejected(),
                entry.priority());
    }

    @Override
    public void finish(AttemptId id, FinalStatus status, String diagnostics, String trackingUrl) {
        if (applications.finished(id.application()).isPresent()) {
            return;
        }
        ApplicationRecord application = registered(id);
        lifecycle.heardFrom(application);
        if (!application.state.isFinal()) {
            AskQuota.checkAddress(trackingUrl);
            application.attempt().trackAt(trackingUrl);
            lifecycle.unregister(application, status, diagnostics);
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
