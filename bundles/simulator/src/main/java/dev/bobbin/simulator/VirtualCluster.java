package dev.bobbin.simulator;

import dev.bobbin.api.cluster.ApplicationId;
import dev.bobbin.api.cluster.AttemptId;
import dev.bobbin.api.cluster.ExitStatus;
import dev.bobbin.api.cluster.NodeId;
import dev.bobbin.api.placement.Constraint;
import dev.bobbin.api.queue.User;
import dev.bobbin.api.resource.ResourceType;
import dev.bobbin.api.resource.ResourceTypes;
import dev.bobbin.api.resource.Resources;
import dev.bobbin.api.settings.ConfigurationException;
import dev.bobbin.cluster.Cluster;
import dev.bobbin.cluster.protocol.Labelling;
import dev.bobbin.cluster.protocol.MasterUpdate;
import dev.bobbin.cluster.protocol.NodeStatus;
import dev.bobbin.cluster.protocol.Ownership;
import dev.bobbin.cluster.protocol.Payload;
import dev.bobbin.cluster.protocol.Submission;
import dev.bobbin.cluster.report.ApplicationReport;
import dev.bobbin.cluster.report.MasterAddress;
import dev.bobbin.cluster.report.PartitionReport;
import dev.bobbin.kernel.KernelClock;
import dev.bobbin.kernel.protocol.AskRow;
import dev.bobbin.kernel.protocol.Completion;
import dev.bobbin.kernel.protocol.Grant;
import dev.bobbin.kernel.protocol.KernelException;
import dev.bobbin.kernel.protocol.NodeSpec;
import dev.bobbin.kernel.protocol.QueueReport;
import dev.bobbin.kernel.protocol.Usage;
import dev.bobbin.resourcemanager.policy.AdmissionChain;
import dev.bobbin.simulator.workload.Task;
import dev.bobbin.simulator.workload.WorkloadJob;
import dev.bobbin.simulator.workload.WorkloadNode;
import java.time.Instant;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.OptionalInt;
import java.util.Set;
import java.util.function.Function;
import java.util.stream.Stream;

/** A kernel on a virtual clock, with a workload's nodes. */
final class VirtualCluster {
    private static final long EPOCH = Instant.parse("2026-01-01T00:00:00Z").toEpochMilli();
    private static final String GPU_MODEL = Labelling.REPORTED + "gpu-model";

    private final Cluster kernel;
    private final AdmissionChain admission;
    private final ResourceTypes types;
    private final Map<String, WorkloadNode> byName = new HashMap<>();
    private final List<String> partitions;
    private final Resources total;
    private long now;

    /** The function makes a kernel with its policies in force. */
    VirtualCluster(Function<KernelClock, Cluster> maker, AdmissionChain admission, List<WorkloadNode> nodes) {
        this.admission = admission;
        kernel = maker.apply(this::millis);
        types = kernel.policies().settings().resourceTypes();
        partitions = Stream.concat(Stream.of(""), nodes.stream().map(WorkloadNode::partition))
                .distinct()
                .toList();
        for (String label : partitions.subList(1, partitions.size())) {
            kernel.labels().apply(kernel.labels().current().declaring(label, true));
        }
        for (WorkloadNode node : nodes) {
            byName.put(node.name(), node);
            kernel.nodes().register(spec(node), NodeStatus.IDLE, Set.of());
        }
        total = kernel.reports().cluster().total();
    }

    private NodeSpec spec(WorkloadNode node) {
        NodeId id = new NodeId(node.name(), 8041);
        Resources capacity = types.gpus().wholeOnly(resources(node.capacity()));
        Map<String, String> attributes = node.gpuModel().isEmpty() ? Map.of() : Map.of(GPU_MODEL, node.gpuModel());
        return new NodeSpec(id, 8042, node.rack(), node.partition(), capacity, "simulated", attributes, true);
    }

    private long millis() {
        return EPOCH + now;
    }

    Cluster kernel() {
        return kernel;
    }

    WorkloadNode nodeOf(Grant container) {
        return Objects.requireNonNull(byName.get(container.node().host()));
    }

    /** In milliseconds from the start. */
    long now() {
        return now;
    }

    void moveTo(long time) {
        now = time;
    }

    /** Schedules until nothing more can be done at this instant, and returns when the kernel next has something to do. */
    long settle() throws InterruptedException {
        long due;
        do {
            if (Thread.interrupted()) {
                throw new InterruptedException();
            }
            due = kernel.advance();
        } while (due <= millis());
        return due - EPOCH;
    }

    /** When the kernel next has something to do other than a periodic review. */
    long nextDeadline() {
        return kernel.nextDeadline() - EPOCH;
    }

    private Resources resources(Map<String, Long> amounts) {
        return Resources.of(types.all().stream()
                .mapToLong(type -> amounts.getOrDefault(type.name(), 0L))
                .toArray());
    }

    /**
     * Submits a job, and registers its master if that is unmanaged.
     *
     * @throws KernelException if it is refused
     */
    AttemptId submit(WorkloadJob job) {
        ApplicationId id = kernel.clients().newApplication();
        kernel.clients()
                .submit(admission.review(new Submission(
                        id,
                        Ownership.of(User.named(job.header().user())),
                        job.header().name(),
                        "SIMULATED",
                        job.header().queue(),
                        OptionalInt.empty(),
                        job.header().tags(),
                        job.master().isEmpty() ? List.of() : List.of(AskRow.anywhere(0, resources(job.master()), 1)),
                        Optional.empty(),
                        Submission.Retries.DEFAULT,
                        Optional.empty(),
                        Payload.EMPTY)));
        ApplicationReport report = kernel.reports().outline(id).orElseThrow();
        if (report.state().isFinal()) {
            throw new KernelException(KernelException.Fault.INVALID_REQUEST, report.diagnostics());
        }
        AttemptId attempt = new AttemptId(id, 1);
        if (job.master().isEmpty()) {
            kernel.masters().register(attempt, MasterAddress.NONE);
        }
        return attempt;
    }

    /** Says how many containers of a task are wanted. Its grants carry the request id. */
    void ask(AttemptId attempt, Task task, long requestId, int count) {
        Task.Place place = task.place();
        Optional<Constraint> models = place.gpuModels().isEmpty()
                ? Optional.empty()
                : Optional.of(new Constraint.AnyOf(place.gpuModels().stream()
                        .<Constraint>map(model -> new Constraint.Attribute(GPU_MODEL, true, model))
                        .toList()));
        AskRow anywhere = new AskRow(
                task.priority(),
                requestId,
                AskRow.ANYWHERE,
                resources(task.size()),
                count,
                true,
                Optional.of(place.partition()).filter(label -> !label.isEmpty()),
                place.isGang() ? Set.of(AskRow.GANG) : Set.of(),
                place.isGang() ? models.or(() -> Optional.of(Constraint.none())) : models);
        // A preference for a host counts only beside one for its rack. A gang can have neither.
        String rack = Optional.ofNullable(byName.get(place.host()))
                .map(WorkloadNode::rack)
                .orElse(place.rack());
        List<AskRow> rows = Stream.of(place.host(), rack, AskRow.ANYWHERE)
                .filter(location -> location.equals(AskRow.ANYWHERE) || !(location.isEmpty() || place.isGang()))
                .map(location -> anywhere.at(location, count, true))
                .toList();
        kernel.masters().update(attempt, MasterUpdate.of(rows, List.of()));
    }

    void exit(Grant container) {
        Completion completion = new Completion(container.id(), ExitStatus.SUCCESS, "");
        kernel.nodes().heartbeat(container.node(), new NodeStatus(true, "", List.of(), List.of(completion)));
    }

    /** The cluster's own report would count every application. */
    Usage usage() {
        return partitions.stream()
                .flatMap(label -> kernel.reports().queues(label).stream())
                .map(QueueReport::usage)
                .reduce(Usage.NONE, Usage::plus);
    }

    /** The fractions of the memory, the vcores and the GPUs that containers have. */
    Result.Use use() {
        Resources used = usage().used();
        return new Result.Use(
                fraction(used.memory(), total.memory()),
                fraction(used.vcores(), total.vcores()),
                fraction(types.gpus().thousandths(used), types.gpus().thousandths(total)));
    }

    private static double fraction(long part, long whole) {
        return whole == 0 ? 0 : (double) part / whole;
    }

    /** This visits every node. */
    double strandedGpus() {
        return kernel.reports().partitions().stream()
                .flatMap(partition -> partition.devices().stream())
                .filter(devices -> devices.type().equals(ResourceType.GPU))
                .mapToDouble(PartitionReport.Devices::stranded)
                .sum();
    }

    /** The kernel puts its own in the place of a policy that fails, and admission refuses, so the figures would not be the policy's. */
    void requireSoundPolicies() {
        List<String> failures = Stream.concat(
                        kernel.policies().current().failures().stream(), admission.failures().stream())
                .map(failure -> "The " + failure.kind().label() + " " + failure.name() + " " + failure.cause())
                .toList();
        if (!failures.isEmpty()) {
            throw new ConfigurationException(failures);
        }
    }
}
