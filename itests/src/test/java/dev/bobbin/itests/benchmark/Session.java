package dev.bobbin.itests.benchmark;

import dev.bobbin.itests.rig.Make;
import dev.bobbin.itests.rig.ManagersUnderLoad;
import dev.bobbin.itests.traffic.Plan;
import dev.bobbin.itests.traffic.Traffic;
import java.io.IOException;
import java.time.Duration;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.TimeoutException;
import java.util.function.ObjDoubleConsumer;

/** Puts loads on one make in turn. It keeps a warm ResourceManager for as long as the next load can use it. */
final class Session implements AutoCloseable {
    private static final Duration SETTLING = Duration.ofSeconds(Integer.getInteger("settle", 10));
    private static final Duration LIMIT = Duration.ofSeconds(Integer.getInteger("limit", 150));
    private static final Duration CLEARING_LIMIT = Duration.ofSeconds(40);

    private final Make make;

    /** With two cores for everything, the compiler's threads take that long. */
    private final Duration warming;

    private final ExecutorService worker = Executors.newCachedThreadPool();
    private ManagersUnderLoad managers;
    private Traffic traffic;
    private Setup setup;
    private int queues;

    Session(Make make) {
        this.make = make;
        warming = Duration.ofSeconds(Integer.getInteger("warm", make == Make.HADOOP ? 90 : 60));
    }

    /** @throws TimeoutException if its preparation, or one of its runs, passes the limit */
    void measure(BenchmarkLoad load, int runs, ObjDoubleConsumer<String> figures) throws Exception {
        Plan plan = load.plan().dividedBy(Trial.DIVISOR);
        boolean isCold = setup != load.setup() || !clear();
        boolean isUsable = false;
        try {
            if (isCold) {
                start(load.setup(), plan);
            }
            traffic = new Traffic(plan, managers.ports(), 1);
            Trial trial = new Trial(managers, traffic, isCold && setup.needsWarming() ? warming : SETTLING, figures);
            within(LIMIT.plus(trial.warming()), () -> {
                trial.traffic().startNodes();
                // Hadoop recomputes every queue for each node that joins, so the queues come second.
                if (plan.queues() > queues) {
                    queues = plan.queues();
                    setup.writeQueues(managers, queues);
                    managers.refreshQueues();
                }
                trial.traffic().startMasters();
                load.measure().prepare(trial);
            });
            for (int run = 0; run < runs; run++) {
                within(LIMIT, () -> load.measure().run(trial));
            }
            // Only containers that come and go warm the compiler for other loads.
            isUsable = setup.needsWarming()
                    && (!isCold || plan.life().isZero())
                    && load.measure().leavesItUsable();
        } finally {
            if (!isUsable) {
                stop();
            }
        }
    }

    private void start(Setup wanted, Plan plan) throws IOException {
        stop();
        managers = wanted.prepare(make, plan);
        setup = wanted;
        queues = Setup.FIRST_QUEUES;
        managers.start();
        managers.awaitNodes(0);
    }

    /** Takes the last load's traffic away. False if that fails, or takes longer than it is worth. */
    private boolean clear() throws IOException {
        try {
            within(CLEARING_LIMIT, () -> {
                traffic.leave();
                managers.awaitNodes(0);
            });
        } catch (Exception e) {
            System.out.println("The next load gets a new ResourceManager: " + e);
            return false;
        }
        endTraffic();
        return true;
    }

    private void endTraffic() throws IOException {
        if (traffic != null) {
            traffic.close();
            traffic = null;
            // This process collects now, and not while it measures.
            System.gc();
        }
    }

    private void within(Duration limit, Trial.Action action) throws Exception {
        Future<?> work = worker.submit(() -> {
            action.perform();
            return null;
        });
        try {
            work.get(limit.toSeconds(), TimeUnit.SECONDS);
        } catch (TimeoutException e) {
            work.cancel(true);
            throw new TimeoutException("Not done in " + limit.toSeconds() + " s");
        } catch (ExecutionException e) {
            throw e.getCause() instanceof Exception cause ? cause : e;
        }
    }

    private void stop() throws IOException {
        endTraffic();
        if (managers != null) {
            managers.close();
        }
        managers = null;
        setup = null;
    }

    @Override
    public void close() throws IOException {
        worker.shutdownNow();
        stop();
    }
}
