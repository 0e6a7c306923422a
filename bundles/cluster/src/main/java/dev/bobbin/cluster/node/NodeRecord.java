package dev.bobbin.cluster.node;

import dev.bobbin.api.cluster.ApplicationId;
import dev.bobbin.api.cluster.ContainerId;
import dev.bobbin.api.resource.Resources;
import dev.bobbin.cluster.application.PendingCompletion;
import dev.bobbin.cluster.protocol.ContainerSignal;
import dev.bobbin.cluster.protocol.NodeOrders;
import dev.bobbin.cluster.report.NodeReport;
import dev.bobbin.cluster.report.NodeReport.State;
import dev.bobbin.cluster.report.Utilisation;
import dev.bobbin.kernel.ledger.Container;
import dev.bobbin.kernel.ledger.Node;
import dev.bobbin.kernel.protocol.NodeSpec;
import dev.bobbin.kernel.time.Expiry;
import dev.bobbin.kernel.time.Timers;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Collection;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.OptionalLong;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** A registered node: how it is, and what it has yet to be told. */
final class NodeRecord {
    final Set<ContainerId> toKill = new LinkedHashSet<>();
    final Set<ApplicationId> finishedApplications = new LinkedHashSet<>();
    final List<ContainerSignal> signals = new ArrayList<>();
    /** The containers that the ledger has as running here. */
    final ContainerSetDigest running = new ContainerSetDigest();

    /** The ends that it has reported, and has not been told to forget. */
    private final List<PendingCompletion> unacknowledged = new ArrayList<>();

    /** The containers that it has reported as completed since its last orders, and that the ledger does not have. */
    private final Set<ContainerId> unknown = new LinkedHashSet<>();

    final Expiry.Deadline liveness;
    Expiry.Deadline lateness = Expiry.Deadline.NONE;

    /** After how long it is to report again. */
    Duration interval = Duration.ZERO;

    /** The devices that have failed under each container. They are part of the capacity that it reports. */
    final Map<ContainerId, Resources> failedDevices = new HashMap<>(0);

    /** Those of them whose holders the ledger no longer has. The node says so only once it has ended them. */
    Resources lostDevices = Resources.NONE;

    /** What it says of itself. */
    NodeSpec reported;

    /** What the cluster takes it to be. */
    NodeSpec spec;

    /** What an administrator has put in the place of the amounts that it reports. */
    Optional<Resources> size = Optional.empty();

    /** When it is decommissioned at the latest, once that has begun. */
    OptionalLong drainsUntil = OptionalLong.empty();

    /** The applications whose end its decommissioning waits for. */
    final Set<ApplicationId> awaitedApplications = new HashSet<>(0);

    final LaunchFailures failures = new LaunchFailures();

    /** Forgets those failures. */
    Timers.Timer failuresExpiry = Timers.Timer.NONE;

    /** Preempts what does not fit after an administrator has made it smaller. */
    Timers.Timer overcommit = Timers.Timer.NONE;

    boolean isHealthy;
    String healthReport = "";
    long lastHeardAt;
    Utilisation utilisation = Utilisation.NONE;

    // Its part in the cluster's sums.
    long utilisedMemory;
    long utilisedVcores;

    /** Its entry in the ledger, while it is healthy or draining. */
    @Nullable
    Node usable;

    NodeRecord(NodeSpec spec, Expiry<NodeRecord> silentNodes) {
        this.reported = spec;
        this.spec = spec;
        this.liveness = silentNodes.watch(this);
    }

    /** Call it before the ledger releases one of its containers. */
    void released(Container container) {
        if (container.stage() == Container.Stage.RUNNING) {
            running.remove(container.id());
        }
    }

    void loseFailedDevicesOf(ContainerId container) {
        lostDevices = lostDevices.plus(Objects.requireNonNullElse(failedDevices.remove(container), Resources.NONE));
    }

    void awaitAcknowledgement(PendingCompletion pending) {
        unacknowledged.add(pending);
    }

    /** Deals with the completion of a container that the ledger does not have. */
    void forget(ContainerId container) {
        unknown.add(container);
    }

    NodeOrders takeOrders() {
        return new NodeOrders(drain(toKill), takeForgettable(), drain(finishedApplications), drain(signals), interval);
    }

    /** All that have completed, but for those of which a master has yet to hear. */
    private List<ContainerId> takeForgettable() {
        if (unacknowledged.isEmpty()) {
            return drain(unknown);
        }
        List<ContainerId> forgettable = new ArrayList<>(unacknowledged.size());
        for (PendingCompletion pending : unacknowledged) {
            ContainerId id = pending.completion().id();
            if (!unknown.isEmpty()) {
                unknown.remove(id);
            }
            if (pending.isAcknowledged()) {
                forgettable.add(id);
            }
        }
        unacknowledged.removeIf(PendingCompletion::isAcknowledged);
        forgettable.addAll(drain(unknown));
        return forgettable;
    }

    private static <T> List<T> drain(Collection<T> orders) {
        if (orders.isEmpty()) {
            return List.of();
        }
        List<T> taken = List.copyOf(orders);
        orders.clear();
        return taken;
    }

    /** What it offers, as an administrator has set or else as it reports. */
    Resources capacity() {
        Resources capacity = reported.capacity().minusOrZero(lostDevices);
        for (int type = 0; size.isPresent() && type < Math.max(size.get().length(), Resources.VCORES + 1); type++) {
            long amount = size.get().get(type);
            capacity = type <= Resources.VCORES || amount > 0 ? capacity.with(type, amount) : capacity;
        }
        return capacity;
    }

    NodeReport report() {
        if (usable == null) {
            return idleReport(State.UNHEALTHY);
        }
        State state = drainsUntil.isPresent() ? State.DECOMMISSIONING : State.RUNNING;
        int containers = usable.containers().size();
        return new NodeReport(
                spec,
                state,
                usable.used(),
                containers,
                healthAndAvoidance(),
                lastHeardAt,
                utilisation,
                usable.freeGpus());
    }

    /** The health report is the one text about a node that every tool shows. */
    private String healthAndAvoidance() {
        String avoidance = failures.describe();
        return healthReport + (healthReport.isEmpty() || avoidance.isEmpty() ? "" : "; ") + avoidance;
    }

    NodeReport idleReport(State state) {
        Utilisation measured = state == State.UNHEALTHY ? utilisation : Utilisation.NONE;
        return new NodeReport(spec, state, Resources.NONE, 0, healthReport, lastHeardAt, measured, List.of());
    }
}
