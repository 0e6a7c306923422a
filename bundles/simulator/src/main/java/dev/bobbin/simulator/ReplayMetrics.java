package dev.bobbin.simulator;

import dev.bobbin.api.cluster.ApplicationId;
import dev.bobbin.simulator.workload.WorkloadJob;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.OptionalLong;
import java.util.function.UnaryOperator;
import java.util.stream.DoubleStream;

/** Measures a replay. Times are in milliseconds from its start. */
final class ReplayMetrics {
    private final Curves curves = new Curves();
    private final List<JobTimes> jobs = new ArrayList<>();
    private final Map<ApplicationId, Integer> indexes = new HashMap<>();
    private final DoubleStream.Builder waits = DoubleStream.builder();
    private final long origin;
    private double memory;
    private double vcores;
    private double gpus;
    private Result.Use integral = new Result.Use(0, 0, 0);
    private long containers;
    private long makespan;

    /** The replay starts at {@code origin} on the jobs' clock. */
    ReplayMetrics(List<WorkloadJob> workload, long origin) {
        this.origin = origin;
        workload.forEach(job -> jobs.add(new JobTimes(
                job.id(), job.submitMillis(), OptionalLong.empty(), OptionalLong.empty(), job.idealMillis())));
    }

    /** The cluster stays as it is until a time. */
    void elapse(VirtualCluster cluster, long until) {
        Result.Use use = cluster.use();
        double millis = (double) (until - cluster.now());
        memory += use.memory() * millis;
        vcores += use.vcores() * millis;
        gpus += use.gpus() * millis;
        if (curves.next() < until / 1e3) {
            Map<String, Double> figures = Curves.figuresOf(cluster);
            figures.put("Waiting containers", (double) cluster.usage().pendingContainers());
            while (curves.next() < until / 1e3) {
                curves.add(figures);
            }
        }
    }

    /** The job with an index in the workload has become an application. */
    void submitted(int index, ApplicationId job) {
        indexes.put(job, index);
    }

    void started(ApplicationId job, long now) {
        update(job, times -> times.startedAt(origin + now));
    }

    void granted(long waited) {
        waits.add(waited / 1e3);
    }

    /** What is held after the last end, by a job that is stuck, does not count. */
    void completed(long now) {
        integral = new Result.Use(memory, vcores, gpus);
        containers++;
        makespan = now;
    }

    void finished(ApplicationId job, long now) {
        update(job, times -> times.endedAt(origin + now));
    }

    private void update(ApplicationId job, UnaryOperator<JobTimes> change) {
        int index = Objects.requireNonNull(indexes.get(job));
        jobs.set(index, change.apply(jobs.get(index)));
    }

    Result result(long wanted, String firstRefusal, long preemptions) {
        List<JobTimes> ended =
                jobs.stream().filter(job -> job.end().isPresent()).toList();
        curves.endAt(makespan / 1e3);
        double span = Math.max(1, (double) makespan);
        return new Result(
                new Result.Use(integral.memory() / span, integral.vcores() / span, integral.gpus() / span),
                curves.meanStranded(),
                containers,
                wanted - containers,
                firstRefusal,
                new Result.Times(
                        Spread.of(waits.build()),
                        Spread.of(ended.stream().mapToDouble(job -> job.took() / 1e3)),
                        Spread.of(ended.stream().mapToDouble(JobTimes::boundedSlowdown)),
                        makespan / 1e3,
                        fairness(ended),
                        preemptions),
                jobs,
                curves);
    }

    private static double fairness(List<JobTimes> ended) {
        double sum = ended.stream().mapToDouble(JobTimes::speed).sum();
        double squares =
                ended.stream().mapToDouble(job -> job.speed() * job.speed()).sum();
        return squares == 0 ? 0 : sum * sum / (squares * ended.size());
    }
}
