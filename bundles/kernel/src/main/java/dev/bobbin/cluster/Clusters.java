package dev.bobbin.cluster;

import dev.bobbin.cluster.lifecycle.AssembledKernel;
import dev.bobbin.kernel.KernelClock;
import dev.bobbin.kernel.KernelSettings;
import dev.bobbin.kernel.loop.WriterLoop;

/** Makes kernels. */
public final class Clusters {
    private Clusters() {}

    /** An empty cluster under the kernel's own policies. */
    public static Cluster create(KernelSettings settings, KernelClock clock) {
        return new AssembledKernel(settings, clock);
    }

    /** Hands a kernel from {@link #create} to a thread of its own. From then on it may be reached only through the loop. */
    public static ClusterLoop start(Cluster kernel, KernelClock clock) {
        return WriterLoop.start(kernel, ((AssembledKernel) kernel).recovery(), clock);
    }
}
