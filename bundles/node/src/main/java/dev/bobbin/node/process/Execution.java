package dev.bobbin.node.process;

import dev.bobbin.node.cgroup.MemoryLimit;
import dev.bobbin.node.port.Signal;
import java.io.IOException;
import java.util.Set;
import java.util.concurrent.CompletableFuture;

/** One run of a container's command. Thread-safe. */
public interface Execution {
    /** Completes with the command's exit code. Other processes may outlive it. */
    CompletableFuture<Integer> exit();

    /** The processes that the kernel shows to be its own: by their cgroup, their session or their descent. */
    Set<Proc> members(ProcessTable table);

    /**
     * Where it has no cgroup, those that carry its mark and run as its user, with their descendants. Other containers of that
     * user may have copied the mark.
     */
    Set<Proc> marked(ProcessTable table);

    /** Signals the command's process group, without waiting. */
    void signal(Signal signal) throws IOException;

    /** Quick to ask. It may learn of a kill only in {@link #end}. */
    MemoryLimit memoryLimit();

    /** Ends whatever still runs, and returns when it is gone. */
    void end();
}
