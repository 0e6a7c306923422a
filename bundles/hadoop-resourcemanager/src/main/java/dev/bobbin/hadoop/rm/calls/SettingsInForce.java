package dev.bobbin.hadoop.rm.calls;

import dev.bobbin.cluster.ClusterLoop;
import dev.bobbin.cluster.protocol.ClusterListener;
import dev.bobbin.kernel.KernelSettings;

/** The kernel's settings, for threads other than the kernel's. */
public final class SettingsInForce implements ClusterListener {
    private volatile KernelSettings settings;

    private SettingsInForce(KernelSettings settings) {
        this.settings = settings;
    }

    /** Follows every refresh from now on. */
    public static SettingsInForce of(ClusterLoop kernel) {
        return kernel.call(k -> {
            SettingsInForce follower = new SettingsInForce(k.policies().settings());
            k.listen(follower);
            return follower;
        });
    }

    @Override
    public void refreshed(KernelSettings next) {
        settings = next;
    }

    public KernelSettings get() {
        return settings;
    }
}
