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
import java.util.Map;
import java.util.Optional;
import java.util.PriorityQueue;
import java.util.Set;
import java.util.function.Consumer;

/** Submits each job at its time, and runs until all have ended or nothing more can happen. */
final class Replay {
    /** With no container running and no job to come, work that has not been granted after this never will be. */
    private static final long PATIENCE_MILLIS = Duration.ofHours(1).toMillis();

    /** While nothing happens, the kernel's timers may fire late by this part of the idle time, so that a wait of months takes no longer than one of hours. */
    private static final int IDLE_PER_STEP = 100;

    private final VirtualCluster cluster;
    private final Runnable progress;
    private final PriorityQueue<Event> events =
            new PriorityQueue<>(Comparator.comparingLong(Event::at).thenComparingLong(Event::order));
    private final Map<ApplicationId, SimulatedMaster> masters = new HashMap<>();
    private final Set<ApplicationId> toCollect = new LinkedHashSet<>();
    private final ReplayMetrics metrics = new ReplayMetrics();
    private long order;
    private long lastEvent;
    private String firstRefusal = "";

    private record Event(long at, long order, Runnable action) {}

    private Replay(VirtualCluster cluster, Runnable progress) {
        this.cluster = cluster;
        this.progress = progress;
    }

    /** {@code progress} hears of each container that ends. */
    static Result run(VirtualCluster cluster, Workload workload, Runnable progress) throws InterruptedException {
        Replay replay = new Replay(cluster, progress);
        cluster.kernel().listen(replay.new Listener());
        long first = workload.jobs().stream()
                .mapToLong(WorkloadJob::submitMillis)
                .min()
                .orElse(0);
        workload.jobs().forEach(job -> replay.at(job.submitMillis() - first, () -> replay.submit(job)));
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
            Consumer<SimulatedMaster> launch = master -> master.launchIn(container);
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
            long time = Math.min(
                    Math.max(due, cluster.now() + idle / IDLE_PER_STEP),
                    next == null ? lastEvent + PATIENCE_MILLIS + 1 : next.at());
            metrics.elapse(cluster, time);
            cluster.moveTo(time);
        }
    }

    private void explainUnfinished() {
        masters.keySet().stream()
                .sorted()
                .flatMap(id -> cluster.kernel().reports().waits(id).stream())
                .findFirst()
                .ifPresent(wait -> note(wait.text()));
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

    private void submit(WorkloadJob job) {
        try {
            SimulatedMaster master = new SimulatedMaster(cluster, job);
            masters.put(master.id(), master);
            metrics.submitted(master.id(), cluster.now());
            if (job.master().isEmpty()) {
                drive(master.id(), this::proceed);
            }
        } catch (KernelException refusal) {
            note(refusal);
        }
    }

    /** A job that is refused an ask is given up. A master whose attempt has ended waits for the next. */
    private void drive(ApplicationId id, Consumer<SimulatedMaster> step) {
        try {
            Optional.ofNullable(masters.get(id)).ifPresent(step);
        } catch (KernelException refusal) {
            if (refusal.fault() != KernelException.Fault.UNKNOWN_ATTEMPT
                    && refusal.fault() != KernelException.Fault.NOT_REGISTERED) {
                note(refusal);
                masters.remove(id);
                cluster.kernel().clients().kill(id, "");
            }
        }
    }

    private void note(KernelException refusal) {
        note(String.valueOf(refusal.getMessage()));
    }

    private void note(String cause) {
        firstRefusal = firstRefusal.isEmpty() ? cause : firstRefusal;
    }

    private void collect(SimulatedMaster master) {
        for (SimulatedMaster.Start start : master.collect()) {
            metrics.granted(start.waitedMillis());
            at(cluster.now() + start.millis(), () -> drive(master.id(), same -> complete(same, start.container())));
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
            metrics.finished(master.id(), master.job().idealMillis(), cluster.now());
        }
    }
}
