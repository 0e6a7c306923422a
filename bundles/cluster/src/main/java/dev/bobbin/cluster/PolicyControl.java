package dev.bobbin.cluster;

import dev.bobbin.api.plugin.PluginKind;
import dev.bobbin.cluster.application.QueueRecords;
import dev.bobbin.cluster.protocol.ClusterSettings;
import dev.bobbin.cluster.protocol.PolicyChange;
import dev.bobbin.kernel.policy.OutcomeFigures;
import dev.bobbin.kernel.policy.PolicyMetrics;
import dev.bobbin.kernel.policy.PolicyRecord;
import dev.bobbin.kernel.policy.PolicyRefusedException;
import dev.bobbin.kernel.policy.PolicyReport;
import dev.bobbin.kernel.policy.PreparedPolicy;
import dev.bobbin.kernel.scheduling.Kernel;
import java.util.List;
import java.util.Optional;

/** Swaps policies between two scheduling rounds. The settings in force change only once the kernel has taken its part of a change. */
public final class PolicyControl {
    private final Kernel kernel;
    private final QueueRecords queueRecords;
    /** Other threads read it too. */
    private volatile ClusterSettings settings;

    PolicyControl(Kernel kernel, ClusterSettings settings, QueueRecords queueRecords) {
        this.kernel = kernel;
        this.settings = settings;
        this.queueRecords = queueRecords;
    }

    /**
     * Makes the whole of a change, or none of it. No container, ask or application is lost; applications whose queue a new
     * plan lacks finish in a draining one.
     *
     * @throws PolicyRefusedException if one of the policies fails when it is first asked
     */
    public void apply(PolicyChange change) {
        kernel.adopt(change.policies(), change.settings().map(ClusterSettings::kernel));
        change.settings().ifPresent(next -> settings = next);
        if (change.policies().stream().anyMatch(policy -> policy.plan().isPresent())) {
            queueRecords.update();
        }
    }

    /** Puts one policy in force. */
    public void adopt(PreparedPolicy policy) {
        apply(new PolicyChange(List.of(policy), Optional.empty()));
    }

    /** Puts settings in force, under the same policies. */
    public void refresh(ClusterSettings settings) {
        apply(new PolicyChange(List.of(), Optional.of(settings)));
    }

    /** As {@link Kernel#dismiss}. */
    public void dismiss(PluginKind kind, String cause) {
        kernel.dismiss(kind, cause);
    }

    public ClusterSettings settings() {
        return settings;
    }

    public PolicyReport current() {
        return kernel.policies();
    }

    /** Takes up what policies have kept under earlier kernels. Call it before the first is adopted. */
    public void restore(List<PolicyRecord> states) {
        kernel.lifecycle().restore(states);
    }

    /** What policies have kept, whether or not they are in force. */
    public List<PolicyRecord> states() {
        return kernel.lifecycle().records();
    }

    /** What has come of the policies' decisions since the last call, without their time. The first call starts the measuring. */
    public OutcomeFigures takeFigures() {
        return kernel.meter().take();
    }

    /** Has the figures tell only of what is decided from now on. */
    public void restartFigures() {
        kernel.meter().restart();
    }

    /** Lets the scheduler destroy a part of the running work from now on, whatever it has before. Until the first call there is no limit. */
    public void allowKilling(double share) {
        kernel.killBudget().renew(share);
    }

    public double killingAllowed() {
        return kernel.killBudget().allowed();
    }

    /** The part of the running work that has been destroyed since {@link #allowKilling}. */
    public double destroyed() {
        return kernel.killBudget().destroyed();
    }

    /** What the policies in force publish. */
    public List<PolicyMetrics> metrics() {
        return kernel.metrics();
    }
}
