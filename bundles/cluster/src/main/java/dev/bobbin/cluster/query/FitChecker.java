package dev.bobbin.cluster.query;

import dev.bobbin.api.queue.Applicant;
import dev.bobbin.api.resource.Resources;
import dev.bobbin.cluster.admission.AskValidator;
import dev.bobbin.cluster.admission.QueueAdmission;
import dev.bobbin.cluster.application.AccessChecker;
import dev.bobbin.cluster.node.Outages;
import dev.bobbin.cluster.report.FitQuery;
import dev.bobbin.cluster.report.FitReport;
import dev.bobbin.cluster.report.FitReport.Outcome;
import dev.bobbin.kernel.ledger.Footprint;
import dev.bobbin.kernel.ledger.Ledger;
import dev.bobbin.kernel.ledger.Partition;
import dev.bobbin.kernel.ledger.Queue;
import dev.bobbin.kernel.protocol.AskRow;
import dev.bobbin.kernel.protocol.KernelException;
import dev.bobbin.kernel.scheduling.Kernel;
import dev.bobbin.kernel.scheduling.PlacementProbe;
import java.util.Collections;
import java.util.List;
import java.util.Optional;
import java.util.function.BiFunction;
import java.util.function.UnaryOperator;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** Answers whether a job would fit, by trying it: on the cluster as it is and, failing that, on an idle copy. */
public final class FitChecker {
    private final Ledger ledger;
    private final Kernel kernel;
    private final AskValidator askValidator;
    private final AccessChecker access;
    private final Outages outages;
    private final FitSimulation live;

    public FitChecker(Kernel kernel, AskValidator askValidator, AccessChecker access, Outages outages) {
        this.kernel = kernel;
        this.askValidator = askValidator;
        this.access = access;
        this.outages = outages;
        this.ledger = kernel.ledger();
        this.live = new FitSimulation(kernel.probe(), kernel);
    }

    public FitReport fit(FitQuery query) {
        checkLimits(query);
        Applicant applicant = QueueAdmission.applicant(
                query.user(), query.queue(), "", query.gpuNeeds().tags());
        QueueAdmission admission =
                QueueAdmission.to(kernel.rules().choose(applicant, ledger.queues()), ledger.queues());
        if (admission instanceof QueueAdmission.Denied denied) {
            return refused(Outcome.NEVER, applicant.queue(), query, "It would be rejected: " + denied.cause());
        }
        Queue leaf = ((QueueAdmission.Into) admission).leaf();
        return ledger.drafts().tentatively(() -> {
            ledger.drafts().note(() -> ledger.queues().prune(leaf));
            return fitInto(leaf, applicant, query);
        });
    }

    private FitReport fitInto(Queue leaf, Applicant applicant, FitQuery query) {
        String partition = query.partition().orElse(leaf.spec().defaultPartition());
        FitQuery sized;
        try {
            access.requireSubmit(query.user(), leaf);
            sized = normalise(query, leaf, partition);
        } catch (KernelException e) {
            return refused(Outcome.NEVER, leaf.path(), query, String.valueOf(e.getMessage()));
        }
        Optional<String> crowding = QueueAdmission.crowding(applicant, leaf, ledger, kernel.rules());
        if (crowding.isPresent()) {
            return refused(
                    isCrowdedWhenIdle(applicant, leaf) ? Outcome.NEVER : Outcome.AFTER_WAITING,
                    leaf.path(),
                    sized,
                    "It would be rejected: " + crowding.get());
        }
        Optional<Outages.Outage> outage = outage(sized, partition);
        if (outage.isPresent()) {
            return refused(
                    Outcome.AFTER_WAITING,
                    leaf.path(),
                    sized,
                    "For now, " + outage.get().cause());
        }
        return tryOut(sized, leaf.path(), loans(partition), (simulation, goal) -> {
            Queue there = simulation.ledger().queues().create(leaf.spec()).orElseThrow();
            return simulation.run(applicant, there, partition, sized.master(), sized.groups(), goal);
        });
    }

    private Optional<Outages.Outage> outage(FitQuery job, String partitionName) {
        return ledger.partition(partitionName)
                .flatMap(partition -> Stream.concat(
                                job.master().stream(), job.groups().stream().map(FitQuery.Group::size))
                        .flatMap(shape ->
                                outages
                                        .of(
                                                partition,
                                                Footprint.of(
                                                        shape,
                                                        job.gpuNeeds(),
                                                        ledger.types().gpus()))
                                        .stream())
                        .findFirst());
    }

    private boolean isCrowdedWhenIdle(Applicant applicant, Queue leaf) {
        PlacementProbe probe = kernel.probe().onIdleCopy();
        Ledger idle = probe.ledger();
        Queue there = idle.queues().create(leaf.spec()).orElseThrow();
        idle.partitions().forEach(probe.limits()::refresh);
        return QueueAdmission.crowding(applicant, there, idle, kernel.rules()).isPresent();
    }

    /** A loan is no promise, so it is mentioned and not counted. */
    private String loans(String partition) {
        String lenders = ledger.partitions().stream()
                .filter(other -> !other.isExclusive() && !other.nodes().isEmpty())
                .map(Partition::name)
                .collect(Collectors.joining(", "));
        return lenders.isEmpty() || !partition.isEmpty()
                ? ""
                : " That does not count the idle nodes of " + lenders + ", which it may borrow.";
    }

    private FitReport tryOut(
            FitQuery job,
            String queue,
            String footnote,
            BiFunction<FitSimulation, FitSimulation.Goal, FitSimulation.Result> run) {
        FitSimulation.Result now = run.apply(live, FitSimulation.Goal.WHOLE_JOB);
        List<Integer> largest = run.apply(live, FitSimulation.Goal.LARGEST_JOB).placed();
        if (now.obstacle().isEmpty()) {
            // The other order of placement may have packed worse.
            boolean isLarger = IntStream.range(0, largest.size())
                    .allMatch(group -> largest.get(group) >= now.placed().get(group));
            return new FitReport(Outcome.NOW, queue, job.master(), job.groups(), isLarger ? largest : now.placed(), "");
        }
        Optional<String> forGood = ledger.nodeCount() == 0
                ? Optional.empty()
                : run.apply(new FitSimulation(kernel.probe().onIdleCopy(), kernel), FitSimulation.Goal.WHOLE_JOB)
                        .obstacle();
        return new FitReport(
                forGood.isEmpty() ? Outcome.AFTER_WAITING : Outcome.NEVER,
                queue,
                job.master(),
                job.groups(),
                largest,
                forGood.map(cause -> "On the idle cluster, beside the job's other containers: " + cause)
                                .orElse(now.obstacle().get())
                        + footnote);
    }

    private FitQuery normalise(FitQuery query, Queue leaf, String partition) {
        UnaryOperator<Resources> rounded = size -> askValidator
                .normalise(List.of(AskRow.anywhere(0, size, 1)), leaf, partition)
                .get(0)
                .size();
        return new FitQuery(
                query.user(),
                query.queue(),
                query.partition(),
                query.master().map(rounded),
                query.groups().stream()
                        .map(group -> new FitQuery.Group(rounded.apply(group.size()), group.count()))
                        .toList(),
                query.gpuNeeds());
    }

    private static FitReport refused(Outcome outcome, String queue, FitQuery job, String cause) {
        return new FitReport(
                outcome,
                queue,
                job.master(),
                job.groups(),
                Collections.nCopies(job.groups().size(), 0),
                cause);
    }

    private static void checkLimits(FitQuery query) {
        if (query.groups().size() > FitQuery.MAX_GROUPS
                || query.groups().stream().anyMatch(group -> group.count() < 1)
                || query.groups().stream().mapToLong(FitQuery.Group::count).sum() > FitQuery.MAX_CONTAINERS) {
            throw new KernelException(
                    KernelException.Fault.INVALID_REQUEST,
                    "A job to try may have up to " + FitQuery.MAX_GROUPS
                            + " shapes, with at least one container each and up to " + FitQuery.MAX_CONTAINERS
                            + " in all.");
        }
    }
}
