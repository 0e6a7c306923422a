package dev.bobbin.cluster;

import dev.bobbin.cluster.application.QueueRecords;
import dev.bobbin.cluster.protocol.ClusterSettings;
import dev.bobbin.cluster.protocol.PolicyChange;
import dev.bobbin.cluster.protocol.PolicyControl;
import dev.bobbin.kernel.policy.PolicyReport;
import dev.bobbin.kernel.scheduling.Kernel;

/** Keeps the settings in force, and changes them only once the kernel has taken its part of a change. */
final class PolicyHandler implements PolicyControl {
    private final Kernel kernel;
    private final QueueRecords queueRecords;
    /** Other threads read it too. */
    private volatile ClusterSettings settings;

    PolicyHandler(Kernel kernel, ClusterSettings settings, QueueRecords queueRecords) {
        this.kernel = kernel;
        this.settings = settings;
        this.queueRecords = queueRecords;
    }

    @Override
    public void apply(PolicyChange change) {
        kernel.adopt(change.policies(), change.settings().map(ClusterSettings::kernel));
        change.settings().ifPresent(next -> settings = next);
        if (change.policies().stream().anyMatch(policy -> policy.plan().isPresent())) {
            queueRecords.update();
        }
    }

    @Override
    public ClusterSettings settings() {
        return settings;
    }

    @Override
    public PolicyReport current() {
        return kernel.policies();
    }
}
