package dev.bobbin.itests.product;

import static dev.bobbin.itests.rig.Patience.await;
import static org.assertj.core.api.Assertions.assertThat;

import dev.bobbin.itests.rig.Admin;
import dev.bobbin.itests.rig.Cluster;
import dev.bobbin.itests.rig.Patience;
import dev.bobbin.itests.rig.Rig;
import dev.bobbin.itests.rig.Soak;
import dev.bobbin.itests.rig.UnmanagedMaster;
import java.io.IOException;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.concurrent.Semaphore;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.apache.hadoop.ipc.RPC;
import org.apache.hadoop.yarn.api.ApplicationClientProtocol;
import org.apache.hadoop.yarn.api.protocolrecords.GetNewApplicationRequest;
import org.apache.hadoop.yarn.api.protocolrecords.KillApplicationRequest;
import org.apache.hadoop.yarn.api.protocolrecords.SubmitApplicationRequest;
import org.apache.hadoop.yarn.api.records.ApplicationId;
import org.apache.hadoop.yarn.api.records.ApplicationReport;
import org.apache.hadoop.yarn.api.records.ApplicationSubmissionContext;
import org.apache.hadoop.yarn.api.records.Container;
import org.apache.hadoop.yarn.api.records.ContainerId;
import org.apache.hadoop.yarn.api.records.ContainerLaunchContext;
import org.apache.hadoop.yarn.client.ClientRMProxy;
import org.apache.hadoop.yarn.exceptions.YarnException;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.ExtendWith;

/** Kills the ResourceManager at seeded moments, under submissions, grants and swaps. {@code -Dcrashes} says how often. */
@ExtendWith(Rig.class)
@Soak
class ManyCrashesIT {
    private static final int CRASHES = Integer.getInteger("crashes", 4);
    private static final long SEED = Long.getLong("seed", 7);

    private final Set<ApplicationId> acknowledged = ConcurrentHashMap.newKeySet();
    private final List<ContainerId> granted = new CopyOnWriteArrayList<>();
    private final AtomicInteger swaps = new AtomicInteger();
    private final Semaphore events = new Semaphore(0);
    private volatile boolean isOver;

    @Test
    void noAcknowledgedApplicationIsLostAndNoContainerIdRepeats() throws Exception {
        Map<String, String> settings = new HashMap<>(Cluster.PATIENT);
        settings.put("yarn.resourcemanager.max-completed-applications", "1000000");
        Cluster cluster = Cluster.ofOneNode(settings);
        Random random = new Random(SEED);
        ExecutorService users = Executors.newCachedThreadPool();
        try (UnmanagedMaster master = new UnmanagedMaster(cluster)) {
            master.start(master.obtain(1024), "sleep 3600");
            List<Future<?>> work = Stream.<Step>of(
                            () -> submit(cluster), () -> submit(cluster), () -> churn(master), () -> swap(cluster))
                    .<Future<?>>map(step -> users.submit(() -> repeat(step)))
                    .toList();
            for (int crash = 0; crash < CRASHES; crash++) {
                awaitProgress(work);
                events.drainPermits();
                assertThat(events.tryAcquire(1 + random.nextInt(40), Patience.LIMIT.toSeconds(), TimeUnit.SECONDS))
                        .isTrue();
                cluster.crash(0);
            }
            awaitProgress(work);
            isOver = true;
            for (Future<?> each : work) {
                each.get(Patience.LIMIT.toSeconds(), TimeUnit.SECONDS);
            }

            assertThat(cluster.client().getApplications().stream()
                            .map(ApplicationReport::getApplicationId)
                            .collect(Collectors.toSet())
                            .containsAll(acknowledged))
                    .isTrue();
            assertThat(granted).doesNotHaveDuplicates();
            assertThat(granted.containsAll(master.ended()))
                    .as("only released containers have ended")
                    .isTrue();
            System.out.printf(
                    "%d crashes: %d applications, %d containers, %d swaps%n",
                    CRASHES, acknowledged.size(), granted.size(), swaps.get());
        } finally {
            isOver = true;
            users.shutdownNow();
        }
    }

    private interface Step {
        void take() throws Exception;
    }

    private Void repeat(Step step) throws Exception {
        while (!isOver) {
            step.take();
            events.release();
        }
        return null;
    }

    private void awaitProgress(List<Future<?>> work) {
        int applications = acknowledged.size();
        int containers = granted.size();
        int swapped = swaps.get();
        await("every kind of work to go on").until(() -> {
            for (Future<?> each : work) {
                if (each.isDone()) {
                    each.get();
                }
            }
            return acknowledged.size() > applications + 2
                    && granted.size() > containers + 1
                    && swaps.get() > swapped + 1;
        });
    }

    /** Through the bare protocol, since Hadoop's client would cover a loss by submitting again. */
    private void submit(Cluster cluster) throws IOException, YarnException {
        ApplicationClientProtocol manager =
                ClientRMProxy.createRMProxy(cluster.configuration(), ApplicationClientProtocol.class);
        try {
            ApplicationId id = manager.getNewApplication(GetNewApplicationRequest.newInstance())
                    .getApplicationId();
            ContainerLaunchContext nothing = ContainerLaunchContext.newInstance(null, null, null, null, null, null);
            manager.submitApplication(SubmitApplicationRequest.newInstance(ApplicationSubmissionContext.newInstance(
                    id, "crash", "default", null, nothing, true, false, 1, null)));
            acknowledged.add(id);
            manager.forceKillApplication(KillApplicationRequest.newInstance(id));
        } finally {
            RPC.stopProxy(manager);
        }
    }

    private void churn(UnmanagedMaster master) {
        Container container = master.obtain(128);
        granted.add(container.getId());
        master.release(container);
    }

    private void swap(Cluster cluster) {
        await("a swap")
                .ignoreExceptionsInstanceOf(IOException.class)
                .until(() -> new Admin(cluster).use("scheduler", swaps.get() % 2 == 0 ? "fair" : "capacity") != null);
        swaps.incrementAndGet();
    }
}
