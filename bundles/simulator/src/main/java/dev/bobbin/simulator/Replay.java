package dev.bobbin.simulator;

import dev.bobbin.api.cluster.ApplicationId;
import dev.bobbin.api.cluster.AttemptId;
import dev.bobbin.cluster.protocol.ClusterListener;
import dev.bobbin.cluster.protocol.Submission;
import dev.bobbin.kernel.protocol.Grant;
import dev.bobbin.kernel.protocol.KernelException;
import dev.bobbin.simulator.workload.Workload;
import dev.bobbin.simulator.workload.WorkloadJob;
import java.time.Duration;
import java.util.Comparator;
import java.util.HashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.PriorityQueue;
import java.util.Set;
import java.util.function.Consumer;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** Submits each job at its time, and runs until all have ended or nothing more can happen. */
final class Replay {
    /** With no container running and no job to come, work that has not been granted after this never will be. */
    private static final long PATIENCE_MILLIS = Duration.ofHours(1).toMillis();

    /** While nothing happens, a review may come late by this part of the lull, so that one of months costs little more than one of hours. */
    private static final double REVIEW_LAG = 0.01;

    /** The same where there are only gangs, as in logs of many months. No timeout of a queue preempts for a gang. */
    private static final double REVIEW_LAG_FOR_GANGS = 9;

    /** Reviews are on time for this long after an event, which is what the guard needs by default to see a stall. */
    private static final long PUNCTUAL_MILLIS = 3000;

    private final VirtualCluster cluster;
    private final Optional<Duration> resumeCost;
    private final Runnable progress;
    private final double reviewLag;
    private final PriorityQueue<Event> events =
            new PriorityQueue<>(Comparator.comparingLong(Event::at).thenComparingLong(Event::order));
    private final Map<ApplicationId, SimulatedMaster> masters = new HashMap<>();
    private final Set<ApplicationId> toCollect = new LinkedHashSet<>();
    private final ReplayMetrics metrics;
    private long order;
    private long lastEvent;
    private String firstRefusal = "";

    private record Event(long at, long order, Runnable action) {}

    private Replay(VirtualCluster cluster, Workload workload, Optional<Duration> resumeCost, Runnable progress) {
        this.cluster = cluster;
        this.resumeCost = resumeCost;
        this.progress = progress;
        reviewLag = workload.tasks().allMatch(task -> task.place().isGang()) ? REVIEW_LAG_FOR_GANGS : REVIEW_LAG;
        List<WorkloadJob> jobs = workload.jobs();
        long origin = jobs.stream().mapToLong(WorkloadJob::submitMillis).min().orElse(0);
        metrics = new ReplayMetrics(jobs, origin);
        IntStream.range(0, jobs.size())
                .forEach(index -> at(jobs.get(index).submitMillis() - origin, () -> submit(index, jobs.get(index))));
    }

    /** {@code progress} hears of each container that ends. */
    static Result run(VirtualCluster cluster, Workload workload, Optional<Duration> resumeCost, Runnable progress)
            throws InterruptedException {
        Replay replay = new Replay(cluster, workload, resumeCost, progress);
        cluster.kernel().listen(replay.new Listener());
        replay.run();
        replay.explainUnfinished();
        cluster.requireSoundPolicies();
        return replay.metrics.result(
                workload.containers(),
                replay.firstRefusal,
                cluster.kernel().reports().totals().preemptions());
    }

    private final class Listener implements ClusterListener {
        @Override
        public void allocationChanged(ApplicationId application) {
            toCollect.add(application);
        }

        @Override
        public void attemptEnded(AttemptId attempt, Optional<Grant> container) {
            drive(attempt.application(), SimulatedMaster::loseAll);
        }

        @Override
        public void applicationEnded(ApplicationId application) {
            masters.remove(application);
        }

        @Override
        public void masterGranted(Grant container, Submission submission) {
            Consumer<SimulatedMaster> launch = master -> {
                metrics.started(master.id(), cluster.now());
                master.launchIn(container);
            };
            at(cluster.now(), () -> drive(submission.id(), launch.andThen(Replay.this::proceed)));
        }
    }

    private void at(long time, Runnable action) {
        events.add(new Event(time, order++, action));
    }

    private void run() throws InterruptedException {
        while (true) {
            long due = finishInstant();
            long idle = cluster.now() - lastEvent;
            Event next = events.peek();
            if (next == null && (masters.isEmpty() || idle > PATIENCE_MILLIS)) {
                return;
            }
            long lag = (long) (reviewLag * (double) Math.max(0, idle - PUNCTUAL_MILLIS));
            long time = Math.min(
                    Math.min(Math.max(due, cluster.now() + lag), cluster.nextDeadline()),
                    next == null ? lastEvent + PATIENCE_MILLIS + 1 : next.at());
            metrics.elapse(cluster, time);
            cluster.moveTo(time);
        }
    }

    private void explainUnfinished() {
        masters.values().stream()
                .sorted(Comparator.comparing(SimulatedMaster::id))
                .flatMap(master -> cluster.kernel().reports().waits(master.id()).stream()
                        .map(wait -> about(master.job(), wait.text())))
                .findFirst()
                .ifPresent(this::note);
    }

    private long finishInstant() throws InterruptedException {
        long due;
        do {
            while (hasEventNow()) {
                lastEvent = cluster.now();
                events.remove().action().run();
            }
            due = cluster.settle();
            toCollect.forEach(id -> at(cluster.now(), () -> drive(id, this::collect)));
            toCollect.clear();
        } while (hasEventNow());
        return due;
    }

    private boolean hasEventNow() {
        return !events.isEmpty() && events.element().at() <= cluster.now();
    }

    private void submit(int index, WorkloadJob job) {
        try {
            SimulatedMaster master = new SimulatedMaster(cluster, job, resumeCost);
            masters.put(master.id(), master);
            metrics.submitted(index, master.id());
            if (job.master().isEmpty()) {
                drive(master.id(), this::proceed);
            }
        } catch (KernelException refusal) {
            note(about(job, refusal.getMessage()));
        }
    }

    /** A job that is refused an ask is given up. A master whose attempt has ended waits for the next. */
    private void drive(ApplicationId id, Consumer<SimulatedMaster> step) {
        SimulatedMaster master = masters.get(id);
        if (master == null) {
            return;
        }
        try {
            step.accept(master);
        } catch (KernelException refusal) {
            if (refusal.fault() != KernelException.Fault.UNKNOWN_ATTEMPT
                    && refusal.fault() != KernelException.Fault.NOT_REGISTERED) {
                note(about(master.job(), refusal.getMessage()));
                masters.remove(id);
                cluster.kernel().clients().kill(id, "");
            }
        }
    }

    /** The kernel's messages have the application's id, which is not in the trace. */
    private static String about(WorkloadJob job, @Nullable String cause) {
        return "job '" + job.id() + "': " + cause;
    }

    private void note(String cause) {
        firstRefusal = firstRefusal.isEmpty() ? cause : firstRefusal;
    }

    private void collect(SimulatedMaster master) {
        for (SimulatedMaster.Start start : master.collect()) {
            metrics.started(master.id(), cluster.now());
            metrics.granted(start.waitedMillis());
            at(start.end(), () -> drive(master.id(), same -> complete(same, start.container())));
        }
    }

    private void complete(SimulatedMaster master, Grant container) {
        if (master.complete(container)) {
            metrics.completed(cluster.now());
            progress.run();
            proceed(master);
        }
    }

    private void proceed(SimulatedMaster master) {
        if (master.proceed()) {
            masters.remove(master.id());
            metrics.finished(master.id(), cluster.now());
        }
    }
}
