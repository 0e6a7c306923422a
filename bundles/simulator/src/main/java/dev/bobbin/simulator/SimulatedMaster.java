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
import java.time.Duration;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Deque;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeSet;
import java.util.stream.Collectors;

/** Runs one job: it asks for a stage at a time, and again for whatever is preempted. */
final class SimulatedMaster {
    private final VirtualCluster cluster;
    private final WorkloadJob job;
    private final Optional<Duration> resumeCost;
    private final Deque<Integer> stages;
    private final Map<ContainerId, Start> running = new LinkedHashMap<>();

    /** By task, whose index is its request id. */
    private final Map<Integer, Deque<Wanted>> waiting = new HashMap<>();

    private AttemptId attempt;
    private Optional<Grant> own = Optional.empty();

    /** A container that is waited for. It will first restore what an earlier one saved, if any did, and then work. */
    record Wanted(long since, long restoreMillis, long workMillis) {}

    /** A container that has been granted. */
    record Start(Grant container, Wanted wanted, long at) {
        long waitedMillis() {
            return at - wanted.since();
        }

        long end() {
            return at + wanted.restoreMillis() + wanted.workMillis();
        }

        int task() {
            return (int) container.requestId();
        }
    }

    /** Without a {@code resumeCost}, a container that is lost starts again from its beginning. */
    SimulatedMaster(VirtualCluster cluster, WorkloadJob job, Optional<Duration> resumeCost) {
        this.cluster = cluster;
        this.job = job;
        this.resumeCost = resumeCost;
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
        List.copyOf(running.values()).forEach(this::wantAgain);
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
                waitingFor(index)
                        .addAll(Collections.nCopies(task.count(), new Wanted(cluster.now(), 0, task.millis())));
                ask(index);
            }
        }
        return false;
    }

    private void ask(int task) {
        cluster.ask(attempt, job.tasks().get(task), task, waitingFor(task).size());
    }

    private Deque<Wanted> waitingFor(int task) {
        return waiting.computeIfAbsent(task, unused -> new ArrayDeque<>());
    }

    /** Hears of grants and of losses. */
    List<Start> collect() {
        Allocation allocation = cluster.kernel().masters().collect(attempt);
        List<Start> starts = new ArrayList<>();
        for (Grant container : allocation.granted()) {
            int task = (int) container.requestId();
            Start start = new Start(container, waitingFor(task).remove(), cluster.now());
            waiting.computeIfPresent(task, (unused, left) -> left.isEmpty() ? null : left);
            running.put(container.id(), start);
            starts.add(start);
        }
        Set<Integer> hit = new TreeSet<>();
        allocation
                .completed()
                .forEach(completion -> Optional.ofNullable(running.get(completion.id()))
                        .ifPresent(lost -> {
                            wantAgain(lost);
                            hit.add(lost.task());
                        }));
        for (int task : hit) {
            if (job.tasks().get(task).place().isGang()) {
                stopRestOf(task);
            }
            ask(task);
        }
        return starts;
    }

    private void stopRestOf(int gang) {
        for (Start member : List.copyOf(running.values())) {
            if (member.task() == gang) {
                wantAgain(member);
                cluster.exit(member.container());
            }
        }
    }

    private void wantAgain(Start lost) {
        running.remove(lost.container().id());
        long now = cluster.now();
        long whole = job.tasks().get(lost.task()).millis();
        long left = Math.min(lost.wanted().workMillis(), lost.end() - now);
        waitingFor(lost.task())
                .add(resumeCost
                        .filter(unused -> left < whole)
                        .map(cost -> new Wanted(now, cost.toMillis(), left))
                        .orElse(new Wanted(now, 0, whole)));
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
