package dev.bobbin.itests.traffic;

import java.io.IOException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.concurrent.Callable;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.TimeoutException;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.concurrent.locks.LockSupport;
import java.util.stream.IntStream;

/**
 * Simulated nodes and masters that drive a ResourceManager on loopback, over Hadoop's RPC. The first failed call or
 * {@link Violation} is thrown by every later wait. The caller bounds the time, by interrupting and closing.
 */
public final class Traffic implements AutoCloseable {
    private static final int NODE_THREADS = 4;
    private static final int MASTER_THREADS = 8;
    private static final Duration POLL = Duration.ofMillis(100);

    private final Plan plan;
    private final Managers managers;
    private final Random seeds;
    private final Tally tally = new Tally();
    private final Map<String, SimulatedNode> nodes = new HashMap<>();
    private final List<NodeGroup> groups = new ArrayList<>();
    private final List<SimulatedMaster> masters = new CopyOnWriteArrayList<>();
    private final ExecutorService threads = Executors.newCachedThreadPool();
    private final CompletableFuture<Void> fault = new CompletableFuture<>();
    private final CountDownLatch nodesAtRest;
    private volatile boolean isLeaving;

    /** Work on one of several things, counted from 0. */
    public interface Step {
        void take(int index) throws Exception;
    }

    /** @param ports the first of each ResourceManager's: for clients, then masters, then nodes */
    public Traffic(Plan plan, List<Integer> ports, long seed) {
        this.plan = plan;
        managers = new Managers(ports, plan.has(Plan.Trait.RECOVERING));
        seeds = new Random(seed);
        int count = Math.min(NODE_THREADS, plan.nodes());
        for (int group = 0; group < count; group++) {
            List<SimulatedNode> own = IntStream.iterate(group, index -> index < plan.nodes(), index -> index + count)
                    .mapToObj(index -> new SimulatedNode(plan, index))
                    .toList();
            own.forEach(node -> nodes.put(node.id().getHost(), node));
            groups.add(new NodeGroup(managers, tally, own));
        }
        nodesAtRest = new CountDownLatch(count);
    }

    /** Returns once all nodes and masters have registered. Masters that want containers then keep calling. */
    public void start() throws Exception {
        startNodes();
        startMasters();
    }

    /** The first half of {@link #start}. */
    public void startNodes() throws Exception {
        CountDownLatch joined = new CountDownLatch(groups.size());
        for (NodeGroup group : groups) {
            spawn(() -> {
                group.join();
                joined.countDown();
                while (!isLeaving) {
                    group.work();
                }
                nodesAtRest.countDown();
                return null;
            });
        }
        await(() -> joined.getCount() == 0);
    }

    public void startMasters() throws Exception {
        inParallel(plan.masters(), index -> masters.add(newMaster(index)));
        for (int thread = 0; plan.containers() > 0 && thread < Math.min(MASTER_THREADS, plan.masters()); thread++) {
            int first = thread;
            spawn(() -> callInTurn(first));
        }
    }

    private SimulatedMaster newMaster(int index) throws IOException, InterruptedException {
        return new SimulatedMaster(plan, index, seeds.nextLong(), managers, nodes);
    }

    /** Each of a thread's masters calls once in an interval, or as often as the answers allow. */
    private Void callInTurn(int first) throws IOException, InterruptedException {
        long slot = plan.masterInterval().toNanos() / plan.masters();
        for (long round = System.nanoTime(); !isLeaving; ) {
            for (int index = first; index < plan.masters(); index += MASTER_THREADS) {
                LockSupport.parkNanos(round + index * slot - System.nanoTime());
                tally.granted(masters.get(index).heartbeat());
            }
            round = Math.max(round + plan.masterInterval().toNanos(), System.nanoTime() - first * slot);
        }
        return null;
    }

    private void spawn(Callable<Void> work) {
        threads.execute(() -> {
            try {
                work.call();
            } catch (Exception e) {
                fault.completeExceptionally(e);
            }
        });
    }

    /** Takes each step once, on a few threads, and waits for all. */
    public void inParallel(int count, Step step) throws Exception {
        AtomicInteger next = new AtomicInteger();
        AtomicInteger working = new AtomicInteger(MASTER_THREADS);
        CompletableFuture<Void> done = new CompletableFuture<>();
        for (int thread = 0; thread < MASTER_THREADS; thread++) {
            spawn(() -> {
                for (int index = next.getAndIncrement(); index < count; index = next.getAndIncrement()) {
                    step.take(index);
                }
                if (working.decrementAndGet() == 0) {
                    done.complete(null);
                }
                return null;
            });
        }
        try {
            CompletableFuture.anyOf(fault, done).get();
        } catch (ExecutionException e) {
            throw (Exception) e.getCause();
        }
    }

    /** Lets it run. */
    public void run(Duration time) throws Exception {
        try {
            fault.get(time.toNanos(), TimeUnit.NANOSECONDS);
        } catch (TimeoutException allIsWell) {
            return;
        } catch (ExecutionException e) {
            throw (Exception) e.getCause();
        }
    }

    public void await(Callable<Boolean> condition) throws Exception {
        run(Duration.ZERO);
        while (!condition.call()) {
            run(POLL);
        }
    }

    public Plan plan() {
        return plan;
    }

    public Tally tally() {
        return tally;
    }

    public Submitter submitter(String user) {
        return new Submitter(managers, user);
    }

    /** The containers of all masters. */
    public int held() {
        return masters.stream().mapToInt(SimulatedMaster::held).sum();
    }

    /** Whether each master has had a grant after a {@link System#nanoTime}. */
    public boolean hasServedAllSince(long time) {
        return masters.stream().allMatch(master -> master.lastGrant() > time);
    }

    /** For a plan without containers: has a master ask for one, and call until it has come. */
    public void obtainOne() throws IOException, InterruptedException {
        masters.get(0).obtainOne();
        tally.granted(1);
    }

    /** For the same: a call that asks for nothing. */
    public void callIdly() throws IOException, InterruptedException {
        masters.get(0).callIdly();
    }

    /** Ends a master once it has heard of the end of all its containers, and starts another. So it waits for ever if one is lost. */
    public void replaceMaster(int index) throws Exception {
        SimulatedMaster old = masters.get(index);
        await(old::drain);
        old.finish();
        masters.set(index, newMaster(index));
    }

    /** Ends the applications and takes the nodes out, which leaves the ResourceManager ready for other traffic. */
    public void leave() throws Exception {
        isLeaving = true;
        await(() -> nodesAtRest.getCount() == 0);
        // Without demand, the room that one master leaves goes to no other, which would overfill the nodes here.
        inParallel(masters.size(), index -> masters.get(index).drain());
        inParallel(masters.size(), index -> masters.get(index).finish());
        inParallel(groups.size(), index -> groups.get(index).leave());
    }

    @Override
    public void close() throws IOException {
        isLeaving = true;
        threads.shutdownNow();
        managers.close();
    }
}
