package dev.bobbin.cluster.application;

import dev.bobbin.api.cluster.ApplicationId;
import dev.bobbin.api.cluster.AttemptId;
import dev.bobbin.api.cluster.ExitStatus;
import dev.bobbin.api.queue.Applicant;
import dev.bobbin.api.queue.QueueChoice;
import dev.bobbin.api.queue.QueueTerms;
import dev.bobbin.api.queue.User;
import dev.bobbin.api.view.QueueView;
import dev.bobbin.cluster.admission.AskValidator;
import dev.bobbin.cluster.admission.Estimates;
import dev.bobbin.cluster.admission.QueueAdmission;
import dev.bobbin.cluster.protocol.ClientProtocol;
import dev.bobbin.cluster.protocol.ClusterSettings;
import dev.bobbin.cluster.protocol.ContainerSignal;
import dev.bobbin.cluster.protocol.Submission;
import dev.bobbin.cluster.report.ApplicationReport;
import dev.bobbin.cluster.report.EndedContainers;
import dev.bobbin.kernel.ledger.Application;
import dev.bobbin.kernel.ledger.Container;
import dev.bobbin.kernel.ledger.Ledger;
import dev.bobbin.kernel.ledger.Queue;
import dev.bobbin.kernel.ledger.QueueTree;
import dev.bobbin.kernel.protocol.AskRow;
import dev.bobbin.kernel.protocol.KernelException;
import dev.bobbin.kernel.protocol.KernelException.Fault;
import dev.bobbin.kernel.scheduling.Kernel;
import java.time.Instant;
import java.util.List;
import java.util.Optional;
import java.util.function.Supplier;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Serves those who submit and control applications. */
public record ClientHandler(
        Kernel kernel,
        Supplier<ClusterSettings> settings,
        ApplicationRecords applications,
        ApplicationLifecycle lifecycle,
        ContainerHosts hosts,
        AskValidator askValidator,
        AccessChecker access)
        implements ClientProtocol {
    private static final Logger LOG = LoggerFactory.getLogger(ClientHandler.class);
    private static final int MASTER_PRIORITY = 0;

    @Override
    public ApplicationId newApplication() {
        return applications.newId();
    }

    @Override
    public void submit(Submission submission, Optional<User> placedAs) {
        if (applications.knows(submission.id())) {
            return;
        }
        Ledger ledger = kernel.ledger();
        Applicant applicant = QueueAdmission.applicant(
                submission.ownership().owner(), submission.queue(), submission.name(), submission.tags());
        QueueAdmission admission =
                placedAs.flatMap(other -> inPlaceOf(other, applicant)).orElseGet(() -> choose(applicant));
        if (admission instanceof QueueAdmission.Denied denied) {
            reject(submission, applicant.queue(), denied.cause());
            return;
        }
        Queue leaf = ((QueueAdmission.Into) admission).leaf();
        ledger.drafts().tentatively(() -> {
            ledger.drafts().note(() -> ledger.queues().prune(leaf));
            access.requireSubmit(applicant.user(), leaf);
            QueueAdmission.crowding(applicant, leaf, ledger, kernel.rules())
                    .ifPresentOrElse(
                            cause -> reject(submission, leaf.path(), cause), () -> accept(submission, applicant, leaf));
            return leaf;
        });
    }

    private QueueAdmission choose(Applicant applicant) {
        QueueTree tree = kernel.ledger().queues();
        return QueueAdmission.to(kernel.rules().choose(applicant, tree), tree);
    }

    /** Empty if no rule is for the other user, or it leads to a queue that is closed to the submitter. */
    private Optional<QueueAdmission> inPlaceOf(User other, Applicant submitter) {
        QueueTree tree = kernel.ledger().queues();
        Applicant applicant = new Applicant(other, submitter.queue(), submitter.name(), submitter.tags());
        if (!kernel.rules().hasRuleFor(applicant, tree)) {
            return Optional.empty();
        }
        QueueAdmission admission = choose(applicant);
        if (admission instanceof QueueAdmission.Into into
                && !access.maySubmit(submitter.user(), into.leaf().path())) {
            tree.prune(into.leaf());
            return Optional.empty();
        }
        return Optional.of(admission);
    }

    private void reject(Submission submission, String queue, String cause) {
        String diagnostics = "Application " + submission.id() + " submitted by user " + submission.user()
                + " was rejected: " + cause;
        LOG.info("{}", diagnostics);
        ApplicationReport report = ApplicationReportBuilder.rejected(
                submission, queue, diagnostics, kernel.timers().now());
        applications.retire(new FinishedApplication(
                report, submission.ownership(), List.of(), List.of(), new LogAggregationState(), EndedContainers.NONE));
    }

    private void accept(Submission submission, Applicant applicant, Queue leaf) {
        Estimates.check(submission.tags());
        AskValidator.checkGpuNeeds(submission.tags());
        QueueTerms terms = leaf.spec().terms();
        String home = submission.partition().orElse(leaf.spec().defaultPartition());
        List<AskRow> masterRows = askValidator.normalise(masterRows(submission), leaf, home);
        int priority = capped(submission.priority().orElseGet(() -> defaultPriority(applicant.user(), leaf)));
        requirePriority(applicant.user(), leaf, priority);
        Application entry = kernel.ledger().admit(submission.id(), applicant, priority, leaf);
        long now = kernel.timers().now();
        ApplicationRecord application = lifecycle.create(submission, entry, masterRows, now);
        LOG.info("Accepted {} of {} into {}", submission.id(), submission.user(), leaf.path());
        submission
                .lifetime()
                .or(terms::defaultLifetime)
                .or(terms::maximumLifetime)
                .ifPresent(lifetime -> expireAt(application, now + lifetime.toMillis()));
        lifecycle.start(application);
    }

    /** Whatever the submitter wrote, a master is one container of one ask. */
    static List<AskRow> masterRows(Submission submission) {
        if (!submission.isUnmanaged()
                && submission.master().stream().noneMatch(row -> row.location().equals(AskRow.ANYWHERE))) {
            throw new KernelException(
                    Fault.INVALID_RESOURCE, "Invalid resource request: the ApplicationMaster needs a request for '*'.");
        }
        return submission.master().stream()
                .map(row -> new AskRow(
                        MASTER_PRIORITY,
                        -1,
                        row.location(),
                        row.size(),
                        1,
                        row.relaxLocality(),
                        row.partition(),
                        row.tags()))
                .toList();
    }

    @Override
    public void kill(ApplicationId application, String diagnostics) {
        applications.unlessEnded(application).ifPresent(live -> lifecycle.kill(live, diagnostics));
    }

    @Override
    public void failAttempt(AttemptId attempt, String diagnostics) {
        applications.unlessEnded(attempt.application()).ifPresent(live -> {
            int current = live.attempt().id.number();
            if (attempt.number() > current || attempt.number() < 1) {
                throw new KernelException(
                        Fault.UNKNOWN_ATTEMPT, "ApplicationAttempt with id '" + attempt + "' doesn't exist in RM.");
            }
            if (attempt.number() == current) {
                lifecycle.masterGone(live, ExitStatus.STOPPED_BY_MASTER, diagnostics);
            }
        });
    }

    @Override
    public void move(ApplicationId id, String queue, User mover) {
        Ledger ledger = kernel.ledger();
        Application application = live(id).entry;
        QueueAdmission admission = QueueAdmission.to(new QueueChoice.Existing(queue), ledger.queues());
        if (admission instanceof QueueAdmission.Denied denied) {
            throw cannotMove(id, denied.cause());
        }
        Queue leaf = ((QueueAdmission.Into) admission).leaf();
        if (leaf == application.queue()) {
            return;
        }
        access.requireSubmit(mover, leaf);
        Optional<String> objection = application
                .partitionsInUse()
                .filter(partition -> !leaf.mayUse(partition))
                .map(partition -> AskValidator.labelRefusal(leaf, partition) + ".")
                .findFirst()
                .or(() -> QueueAdmission.crowding(application.applicant(), leaf, ledger, kernel.rules()));
        if (objection.isPresent()) {
            throw cannotMove(id, objection.get());
        }
        Queue former = application.queue();
        LOG.info("{} moves {} from {} to {}", mover.name(), id, former.path(), leaf.path());
        ledger.move(application, leaf);
        applications.changed(live(id));
    }

    private static KernelException cannotMove(ApplicationId id, String cause) {
        return new KernelException(Fault.INVALID_REQUEST, "Cannot move " + id + ": " + cause);
    }

    @Override
    public int prioritise(ApplicationId application, int priority) {
        int allowed = capped(priority);
        kernel.ledger().prioritise(live(application).entry, allowed);
        applications.changed(live(application));
        return allowed;
    }

    @Override
    public void requirePriority(ApplicationId application, int priority, User user) {
        requirePriority(user, live(application).entry.queue(), capped(priority));
    }

    private void requirePriority(User user, Queue leaf, int priority) {
        if (settings.get().aclsEnabled()) {
            kernel.rules().objectionToPriority(user, view(leaf), priority).ifPresent(cause -> {
                throw new KernelException(Fault.ACCESS_DENIED, cause);
            });
        }
    }

    private int defaultPriority(User user, Queue leaf) {
        int ofQueue = leaf.spec().terms().defaultPriority();
        return settings.get().aclsEnabled()
                ? kernel.rules().defaultPriority(user, view(leaf)).orElse(ofQueue)
                : ofQueue;
    }

    private int capped(int priority) {
        return Math.min(priority, settings.get().maxPriority());
    }

    private QueueView view(Queue leaf) {
        return leaf.account(kernel.ledger().defaultPartition());
    }

    @Override
    public long expireAt(ApplicationId application, long deadline) {
        if (deadline <= kernel.timers().now()) {
            throw new KernelException(
                    Fault.INVALID_REQUEST,
                    "The expiry time " + Instant.ofEpochMilli(deadline) + " has already passed.");
        }
        long granted = expireAt(live(application), deadline);
        applications.changed(live(application));
        return granted;
    }

    long expireAt(ApplicationRecord application, long wanted) {
        QueueTerms terms = application.entry.queue().spec().terms();
        long deadline = terms.maximumLifetime()
                .map(lifetime -> Math.min(wanted, application.submittedAt + lifetime.toMillis()))
                .orElse(wanted);
        application.expiresAt = deadline;
        application.entry.profile(application.entry.profile().expiringAt(deadline));
        application.lifetime.cancel();
        if (!application.state.isFinal()) {
            String cause = "Application is killed by ResourceManager as it has exceeded its lifetime.";
            application.lifetime = kernel.timers().at(deadline, () -> lifecycle.kill(application, cause));
        }
        return deadline;
    }

    @Override
    public void signal(ContainerSignal signal) {
        Container container = live(signal.container().application()).entry.container(signal.container());
        if (container == null) {
            throw new KernelException(
                    Fault.UNKNOWN_CONTAINER, "The container " + signal.container() + " is not running.");
        }
        hosts.signal(container, signal);
    }

    private ApplicationRecord live(ApplicationId id) {
        return applications
                .unlessEnded(id)
                .orElseThrow(() -> new KernelException(Fault.INVALID_REQUEST, "The application " + id + " has ended."));
    }
}
