package dev.bobbin.node.docker;

import dev.bobbin.node.cgroup.CgroupLimits;
import dev.bobbin.node.cgroup.MemoryLimit;
import dev.bobbin.node.port.Signal;
import dev.bobbin.node.process.ContainerProcess;
import dev.bobbin.node.process.Execution;
import dev.bobbin.node.process.Proc;
import dev.bobbin.node.process.ProcessTable;
import dev.bobbin.node.process.Reaper;
import java.time.Duration;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeUnit;

/**
 * A Docker container, and the client that is attached to it.
 *
 * <p>The container's processes descend from the engine, so they are told by its first process, which the engine names.
 * They carry a mark of their own, by which they are ended if the engine is gone.
 */
final class DockerExecution implements Execution {
    private static final Duration LAST_OUTPUT = Duration.ofSeconds(2);

    private final DockerEngine engine;
    private final Reaper reaper;
    private final String name;
    private final long mark;
    private final ContainerProcess client;
    private volatile MemoryLimit memoryLimit;
    private CompletableFuture<Optional<Long>> firstProcess = CompletableFuture.completedFuture(Optional.empty());

    DockerExecution(
            DockerEngine engine, Reaper reaper, String name, long mark, ContainerProcess client, CgroupLimits limits) {
        this.engine = engine;
        this.reaper = reaper;
        this.name = name;
        this.mark = mark;
        this.client = client;
        memoryLimit = limits.memory().isPresent() ? MemoryLimit.HELD : MemoryLimit.NONE;
    }

    @Override
    public CompletableFuture<Integer> exit() {
        return client.exit();
    }

    @Override
    public Set<Proc> members(ProcessTable table) {
        Optional<Proc> first = firstProcess(table).flatMap(table::find);
        if (first.isEmpty()) {
            return Set.of();
        }
        // In the host's PID namespace, an orphan does not descend from the first process.
        String cgroups = first.get().cgroups();
        Set<Proc> members = table.marked(mark, process -> process.cgroups().equals(cgroups));
        members.addAll(table.withDescendants(List.of(first.get())));
        return members;
    }

    /** Asks the engine in the background once the container seems to run, so that a hung engine holds up no caller. */
    private synchronized Optional<Long> firstProcess(ProcessTable table) {
        Optional<Long> known = firstProcess.getNow(Optional.empty());
        if (known.isEmpty()
                && firstProcess.isDone()
                && !table.marked(mark, any -> true).isEmpty()) {
            firstProcess = engine.firstProcess(name);
        }
        return known;
    }

    @Override
    public Set<Proc> marked(ProcessTable table) {
        // No process can leave a Docker container's cgroups.
        return Set.of();
    }

    @Override
    public void signal(Signal signal) {
        engine.signalSoon(name, signal);
    }

    @Override
    public MemoryLimit memoryLimit() {
        return memoryLimit;
    }

    @Override
    public void end() {
        if (client.running() && engine.stop(name)) {
            client.exit()
                    .completeOnTimeout(0, LAST_OUTPUT.toMillis(), TimeUnit.MILLISECONDS)
                    .join();
        }
        // The client may still be pulling the image; and a container outlives a client that has lost its engine.
        reaper.end(client);
        reaper.endMarked(List.of(mark));
        if (memoryLimit == MemoryLimit.HELD && engine.ranOutOfMemory(name)) {
            memoryLimit = MemoryLimit.HIT;
        }
    }
}
