package dev.bobbin.cluster.recovery;

import dev.bobbin.kernel.KernelSettings;
import org.osgi.annotation.versioning.ProviderType;

/** Lets a kernel go on where another left off. */
@ProviderType
public interface Recovery {
    /**
     * Takes up applications and nodes, and records from now on. Call it once, with the policies and labels in force, and before any
     * node or client is served. If containers may be running, nothing is granted until every known node has registered, or
     * {@link KernelSettings#nodeWait} has passed.
     */
    void resume(RecoveredState memory, Recorder recorder);
}
