package dev.bobbin.client.job;

import dev.bobbin.api.cluster.ApplicationId;
import dev.bobbin.api.cluster.AttemptId;
import dev.bobbin.api.cluster.ContainerId;
import dev.bobbin.api.cluster.ExitStatus;
import dev.bobbin.api.resource.ResourceTypes;
import dev.bobbin.api.resource.Resources;
import dev.bobbin.client.yarn.ApplicationMaster;
import dev.bobbin.client.yarn.ApplicationMaster.Allocation;
import dev.bobbin.client.yarn.ApplicationMaster.Completion;
import dev.bobbin.client.yarn.ApplicationMaster.Launch;
import dev.bobbin.client.yarn.ApplicationSpec;
import dev.bobbin.client.yarn.ContainerGroup;
import dev.bobbin.client.yarn.UnmanagedApplication;
import java.io.IOException;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicLong;
import java.util.stream.Stream;

/** A scripted cluster. A container writes its output at once, and ends at the next heartbeat. */
final class FakeCluster implements UnmanagedApplication, ApplicationMaster {
    static final ApplicationId ID = new ApplicationId(1, 1);

    final List<String> calls = new ArrayList<>();
    final List<ContainerId> released = new ArrayList<>();
    final AtomicLong nanos = new AtomicLong();

    /** The statuses of the first containers to start. The others succeed. */
    final Deque<Integer> statuses = new ArrayDeque<>();

    int surplus;
    int refusedStarts;
    boolean hasLogs = true;

    /** Each takes a second on the clock. */
    int heartbeatsWithoutRoom;

    String diagnostics = "The queue is full.";

    HeartbeatAction onHeartbeat = () -> {};

    private final FakeNode node;
    private final List<Completion> endings = new ArrayList<>();
    private int granted;

    interface HeartbeatAction {
        void run() throws IOException;
    }

    FakeCluster(FakeNode node) {
        this.node = node;
    }

    @Override
    public Allocation heartbeat(List<Integer> wanted, List<ContainerId> release, float progress) throws IOException {
        onHeartbeat.run();
        if (heartbeatsWithoutRoom-- > 0) {
            nanos.addAndGet(TimeUnit.SECONDS.toNanos(1));
            return new Allocation(List.of(), List.of());
        }
        released.addAll(release);
        release.forEach(id -> endings.add(new Completion(id, ExitStatus.ABORTED, "Released")));
        Allocation allocation = new Allocation(
                Stream.generate(() -> node.grant(new ContainerId(new AttemptId(ID, 1), ++granted)))
                        .limit((long) wanted.get(0) + surplus)
                        .toList(),
                List.copyOf(endings));
        surplus = 0;
        endings.clear();
        return allocation;
    }

    @Override
    public Map<ContainerId, String> start(List<Launch> launches) {
        Map<ContainerId, String> failures = new HashMap<>();
        for (Launch launch : launches) {
            ContainerId id = launch.grant().id();
            if (refusedStarts-- > 0) {
                failures.put(id, "Connection refused");
                continue;
            }
            if (hasLogs) {
                node.append(
                        id,
                        "stdout",
                        launch.environment().get("BOBBIN_INDEX") + " of "
                                + launch.environment().get("BOBBIN_COUNT"));
                node.append(id, "stderr", "");
            }
            endings.add(new Completion(
                    id,
                    Objects.requireNonNullElse(statuses.poll(), 0),
                    "The cause.\nLast 4096 bytes of stderr:\nseen already"));
        }
        return failures;
    }

    @Override
    public void unregister(boolean succeeded, String diagnostics) {
        calls.add("unregister " + succeeded);
    }

    @Override
    public ApplicationId id() {
        return ID;
    }

    @Override
    public ResourceTypes resourceTypes() {
        return ResourceTypes.DEFAULT;
    }

    @Override
    public List<Resources> nodeSizes() {
        return List.of(Resources.of(4096, 1), Resources.of(1024, 4));
    }

    @Override
    public List<ContainerGroup> submit(ApplicationSpec spec) {
        calls.add("submit " + resourceTypes().format(spec.size()));
        return List.of(new ContainerGroup("", spec.layout().count()));
    }

    @Override
    public Optional<ApplicationMaster> tryToRegister() {
        return Optional.of(this);
    }

    @Override
    public String diagnostics() {
        return diagnostics;
    }

    @Override
    public void kill(String reason) {
        calls.add("kill");
    }

    @Override
    public void fail(String reason) {
        calls.add("fail");
    }

    @Override
    public void close() {}
}
