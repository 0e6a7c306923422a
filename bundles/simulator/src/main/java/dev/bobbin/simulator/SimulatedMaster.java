package dev.bobbin.simulator;

import dev.bobbin.api.cluster.ApplicationId;
import dev.bobbin.api.cluster.AttemptId;
import dev.bobbin.api.cluster.ContainerId;
import dev.bobbin.cluster.protocol.Allocation;
import dev.bobbin.cluster.report.FinalStatus;
import dev.bobbin.cluster.report.MasterAddress;
import dev.bobbin.kernel.protocol.Grant;
import dev.bobbin.simulator.workload.Task;
import dev.bobbin.simulator.workload.WorkloadJob;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Deque;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Collectors;

/** Runs one job: it asks for a stage at a time, and again for whatever is preempted. */
final class SimulatedMaster {
    private final VirtualCluster cluster;
    private final WorkloadJob job;
    private final Deque<Integer> stages;
    private final Map<ContainerId, Grant> running = new HashMap<>();

    /** By task, whose index is its request id: since when each container that is wanted has waited. */
    private final Map<Integer, Deque<Long>> waiting = new HashMap<>();

    private AttemptId attempt;
    private Optional<Grant> own = Optional.empty();

    SimulatedMaster(VirtualCluster cluster, WorkloadJob job) {
        this.cluster = cluster;
        this.job = job;
        stages = job.tasks().stream()
                .filter(task -> task.count() > 0)
                .map(Task::stage)
                .distinct()
                .sorted()
                .collect(Collectors.toCollection(ArrayDeque::new));
        attempt = cluster.submit(job);
    }

    ApplicationId id() {
        return attempt.application();
    }

    WorkloadJob job() {
        return job;
    }

    /** Registers a managed master. One that follows a preempted one asks again for what that had. */
    void launchIn(Grant container) {
        own = Optional.of(container);
        attempt = container.id().attempt();
        cluster.kernel().masters().launched(attempt);
        cluster.kernel().masters().register(attempt, MasterAddress.NONE);
        waiting.keySet().forEach(this::ask);
    }

    /** The attempt has ended, and its containers with it. */
    void loseAll() {
        running.values().forEach(lost -> waitingFor((int) lost.requestId()).add(cluster.now()));
        running.clear();
    }

    /** Asks for the next stage if this one is over, and returns whether the whole job is. */
    boolean proceed() {
        if (!running.isEmpty() || !waiting.isEmpty()) {
            return false;
        }
        Integer stage = stages.poll();
        if (stage == null) {
            cluster.kernel().masters().finish(attempt, FinalStatus.SUCCEEDED, "", "");
            own.ifPresent(cluster::exit);
            return true;
        }
        for (int index = 0; index < job.tasks().size(); index++) {
            Task task = job.tasks().get(index);
            if (task.stage() == stage && task.count() > 0) {
                waiting.put(index, new ArrayDeque<>(Collections.nCopies(task.count(), cluster.now())));
                ask(index);
            }
        }
        return false;
    }

    private void ask(int task) {
        cluster.ask(attempt, job.tasks().get(task), task, waitingFor(task).size());
    }

    private Deque<Long> waitingFor(int task) {
        return waiting.computeIfAbsent(task, unused -> new ArrayDeque<>());
    }

    /** A container that has been granted after a wait, and that will run for a time. */
    record Start(Grant container, long waitedMillis, long millis) {}

    /** Hears of grants and of losses. */
    List<Start> collect() {
        Allocation allocation = cluster.kernel().masters().collect(attempt);
        List<Start> starts = new ArrayList<>();
        for (Grant container : allocation.granted()) {
            int task = (int) container.requestId();
            starts.add(new Start(
                    container,
                    cluster.now() - waitingFor(task).remove(),
                    job.tasks().get(task).millis()));
            waiting.computeIfPresent(task, (unused, left) -> left.isEmpty() ? null : left);
            running.put(container.id(), container);
        }
        allocation.completed().forEach(completion -> lose(completion.id()));
        return starts;
    }

    private void lose(ContainerId id) {
        Grant lost = running.remove(id);
        if (lost != null) {
            waitingFor((int) lost.requestId()).add(cluster.now());
            ask((int) lost.requestId());
        }
    }

    /** Returns false for a container that was lost before its time was up. */
    boolean complete(Grant container) {
        boolean isRunning = running.remove(container.id()) != null;
        if (isRunning) {
            cluster.exit(container);
        }
        return isRunning;
    }
}
