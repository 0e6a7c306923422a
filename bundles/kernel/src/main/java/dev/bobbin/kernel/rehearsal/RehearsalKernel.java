package dev.bobbin.kernel.rehearsal;

import dev.bobbin.api.cluster.ApplicationId;
import dev.bobbin.kernel.guard.WriterLease;
import dev.bobbin.kernel.ledger.Application;
import dev.bobbin.kernel.ledger.Container;
import dev.bobbin.kernel.ledger.Ledger;
import dev.bobbin.kernel.ledger.Partition;
import dev.bobbin.kernel.ledger.Queue;
import dev.bobbin.kernel.policy.OutcomeFigures;
import dev.bobbin.kernel.policy.PreparedPolicy;
import dev.bobbin.kernel.policy.Rehearsal;
import dev.bobbin.kernel.protocol.Grant;
import dev.bobbin.kernel.protocol.NodeSpec;
import dev.bobbin.kernel.protocol.QueueReport;
import dev.bobbin.kernel.scheduling.Kernel;
import dev.bobbin.kernel.scheduling.KernelOwner;
import dev.bobbin.kernel.time.Timers;
import java.time.Duration;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.OptionalLong;

/** A ledger rebuilt from a {@link LedgerSnapshot}, with the real scheduling code around it. */
final class RehearsalKernel implements Rehearsal, KernelOwner {

    /** Each is up to ten thousand steps, so only a policy that never comes to rest uses them up. */
    private static final int MAX_ROUNDS_AT_ONE_INSTANT = 100;

    private final Kernel kernel;
    private final Ledger ledger;
    private final List<NodeSpec> models;

    private final List<Grant> granted = new ArrayList<>();
    private final List<Grant> preempted = new ArrayList<>();
    private long now;
    private volatile WriterLease lease = new WriterLease();

    /** @param models for {@link #addLoad} */
    RehearsalKernel(LedgerSnapshot snapshot, List<NodeSpec> models) {
        this.models = models;
        now = snapshot.takenAt();
        kernel = new Kernel(snapshot.settings(), () -> now, this);
        ledger = kernel.ledger();

        snapshot.partitions().forEach(partition -> ledger.declare(partition.name(), partition.isExclusive()));
        kernel.lifecycle().restore(snapshot.states());
        snapshot.policies().forEach(this::adopt);
        ledger.service()
                .restore(snapshot.service(), snapshot.applications().stream().map(LedgerSnapshot.ApplicationCopy::id));
        Map<ApplicationId, Application> applications = new HashMap<>();
        snapshot.applications().forEach(copy -> applications.put(copy.id(), copy.enterIn(ledger)));
        snapshot.nodes().forEach(copy -> copy.enterIn(ledger, applications));
        snapshot.partitions()
                .forEach(partition ->
                        ledger.partitionNamed(partition.name()).history().replace(partition.demand()));
    }

    @Override
    public void adopt(PreparedPolicy policy) {
        kernel.adopt(List.of(policy), Optional.empty());
    }

    @Override
    public Map<String, QueueReport> queues() {
        Map<String, QueueReport> roots = new LinkedHashMap<>();
        for (Partition partition : ledger.partitions()) {
            kernel.limits().refresh(partition);
            roots.put(partition.name(), partition.root().report());
        }
        return roots;
    }

    @Override
    public Map<ApplicationId, Assignment> assignments() {
        Map<ApplicationId, Assignment> assignments = new LinkedHashMap<>();
        for (Application application : ledger.applications()) {
            Queue leaf = application.queue();
            assignments.put(application.id(), new Assignment(leaf.path(), leaf.origin() == Queue.Origin.DRAINING));
        }
        return assignments;
    }

    @Override
    public void addLoad() {
        new SyntheticLoad(kernel).enter(models);
    }

    @Override
    public Thread newThread(Runnable step) {
        WriterLease.Holder thread = new WriterLease.Holder(step, "rehearsal");
        lease = thread.lease();
        return thread;
    }

    @Override
    public OptionalLong callInProgress() {
        return lease.observe().stream().mapToLong(WriterLease.Observation::call).findAny();
    }

    @Override
    public void release(double share) {
        List<Container> tasks = ledger.applications().stream()
                .flatMap(application -> application.containers().stream())
                .filter(container -> !container.isMaster())
                .toList();
        for (int index = 0; index < tasks.size(); index++) {
            if (Math.ceil((index + 1) * share) > Math.ceil(index * share)) {
                ledger.containers().release(tasks.get(index));
            }
        }
    }

    @Override
    public Outcome run(Duration time) {
        granted.clear();
        preempted.clear();
        long end = now + time.toMillis();
        for (long due = settle(); now < end && granted.size() < MAX_GRANTS; due = settle()) {
            now = Math.min(due, end);
        }
        ledger.applications()
                .forEach(application -> application.warned().forEach(victim -> preempted.add(victim.grant())));
        // Or a policy that fails to give them would be put out of force by the first scrape.
        kernel.metrics();
        return new Outcome(
                List.copyOf(granted.subList(0, Math.min(granted.size(), MAX_GRANTS))),
                List.copyOf(preempted),
                kernel.policies().failures());
    }

    /** Returns when there is next something to do. */
    private long settle() {
        for (int round = 0; round < MAX_ROUNDS_AT_ONE_INSTANT && granted.size() < MAX_GRANTS; round++) {
            long due = kernel.advance();
            if (due > now) {
                return due;
            }
        }
        return Timers.NEVER;
    }

    @Override
    public OutcomeFigures figures() {
        return kernel.meter().take();
    }

    @Override
    public void close() {
        kernel.close();
    }

    @Override
    public boolean isRehearsal() {
        return true;
    }

    @Override
    public void granted(Container container) {
        granted.add(container.grant());
    }

    @Override
    public void preempted(Container container, ApplicationId claimant, String diagnostics) {
        preempted.add(container.grant());
        ledger.containers().release(container);
    }
}
