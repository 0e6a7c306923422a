package dev.bobbin.cluster;

import dev.bobbin.cluster.lifecycle.Access;
import dev.bobbin.cluster.lifecycle.Adoption;
import dev.bobbin.cluster.lifecycle.Allowance;
import dev.bobbin.cluster.lifecycle.Applications;
import dev.bobbin.cluster.lifecycle.AskRules;
import dev.bobbin.cluster.lifecycle.Attempts;
import dev.bobbin.cluster.lifecycle.Chronicle;
import dev.bobbin.cluster.lifecycle.Clients;
import dev.bobbin.cluster.lifecycle.Explainer;
import dev.bobbin.cluster.lifecycle.Fitter;
import dev.bobbin.cluster.lifecycle.Labels;
import dev.bobbin.cluster.lifecycle.Listeners;
import dev.bobbin.cluster.lifecycle.Masters;
import dev.bobbin.cluster.lifecycle.NodeControl;
import dev.bobbin.cluster.lifecycle.NodeTracker;
import dev.bobbin.cluster.lifecycle.Nodes;
import dev.bobbin.cluster.lifecycle.Outages;
import dev.bobbin.cluster.lifecycle.QueueRecords;
import dev.bobbin.cluster.lifecycle.Reporter;
import dev.bobbin.cluster.lifecycle.RequestRules;
import dev.bobbin.cluster.lifecycle.Resumption;
import dev.bobbin.cluster.lifecycle.Waits;
import dev.bobbin.cluster.protocol.AccessControl;
import dev.bobbin.cluster.protocol.ClientProtocol;
import dev.bobbin.cluster.protocol.ClusterListener;
import dev.bobbin.cluster.protocol.LabelAdministration;
import dev.bobbin.cluster.protocol.MasterProtocol;
import dev.bobbin.cluster.protocol.NodeAdministration;
import dev.bobbin.cluster.protocol.NodeProtocol;
import dev.bobbin.cluster.recovery.Recorder;
import dev.bobbin.cluster.recovery.RecoveredState;
import dev.bobbin.cluster.report.Reports;
import dev.bobbin.kernel.KernelClock;
import dev.bobbin.kernel.KernelSettings;
import dev.bobbin.kernel.ledger.Ask;
import dev.bobbin.kernel.ledger.Audit;
import dev.bobbin.kernel.ledger.Conditions;
import dev.bobbin.kernel.ledger.Container;
import dev.bobbin.kernel.ledger.Ledger;
import dev.bobbin.kernel.policy.PolicyControl;
import dev.bobbin.kernel.policy.PolicyReport;
import dev.bobbin.kernel.policy.SnapshotBuilder;
import dev.bobbin.kernel.rehearsal.LedgerCopier;
import dev.bobbin.kernel.scheduling.Kernel;
import dev.bobbin.kernel.scheduling.KernelOwner;
import dev.bobbin.kernel.time.Timers;
import java.util.List;

/**
 * The applications and nodes of a cluster, on a kernel of their own. It has no threads and does no I/O: one thread at a time
 * calls its protocols and then {@link #advance}. In a daemon that thread is the {@link ClusterLoop}'s.
 */
public final class Cluster {
    final Kernel kernel;
    private final Listeners listeners = new Listeners();
    private final QueueRecords queueRecords;
    private final Outages outages;
    private final Attempts attempts;
    private final Access access;
    private final Reporter reporter;
    private final Clients clients;
    private final Masters masters;
    private final NodeTracker tracker;
    private final Labels labels;
    private final NodeControl nodeControl;
    private final Resumption resumption;

    /** An empty cluster under the kernel's own policies. */
    public Cluster(KernelSettings settings, KernelClock clock) {
        long startedAt = clock.millis();
        kernel = new Kernel(settings, clock, new Owner());
        Ledger ledger = kernel.ledger();
        Timers timers = kernel.timers();
        Chronicle chronicle = new Chronicle(timers);
        Applications applications = new Applications(settings.finishedApplications(), chronicle, listeners);
        Nodes nodes = new Nodes(chronicle, timers);
        AskRules askRules = new AskRules(ledger, nodes.sizes, kernel, timers);
        queueRecords = new QueueRecords(ledger, kernel.limits(), timers);
        outages = new Outages(ledger, nodes);
        access = new Access(ledger, kernel, applications);
        Fitter fitter = new Fitter(ledger, kernel, askRules, access, outages);
        reporter = new Reporter(
                ledger,
                kernel.limits(),
                applications,
                nodes,
                askRules,
                new Waits(new Explainer(kernel.probe(), kernel), nodes, outages),
                fitter,
                kernel,
                timers,
                startedAt);
        attempts = new Attempts(ledger, applications, nodes, askRules, reporter, listeners, kernel, timers);
        clients = new Clients(ledger, kernel, applications, nodes, attempts, askRules, access, timers, startedAt);
        masters = new Masters(
                ledger,
                kernel.limits(),
                applications,
                attempts,
                askRules,
                new RequestRules(ledger, kernel),
                new Allowance(applications, kernel::settings),
                nodes);
        Adoption adoption = new Adoption(kernel, applications, nodes, attempts);
        tracker = new NodeTracker(ledger, applications, nodes, attempts, adoption, listeners, settings, timers);
        labels = new Labels(ledger, applications, nodes, tracker);
        nodeControl = new NodeControl(ledger, nodes, tracker, attempts, timers);
        resumption = new Resumption(kernel, queueRecords, chronicle, applications, attempts, clients, tracker);
    }

    public ClientProtocol clients() {
        return clients;
    }

    public MasterProtocol masters() {
        return masters;
    }

    public NodeProtocol nodes() {
        return tracker;
    }

    public NodeAdministration nodeControl() {
        return nodeControl;
    }

    public LabelAdministration labels() {
        return labels;
    }

    public AccessControl access() {
        return access;
    }

    public PolicyControl policies() {
        return kernel.policies();
    }

    public Reports reports() {
        return reporter;
    }

    /** Adds a listener for what happens from now on. */
    public void listen(ClusterListener listener) {
        listeners.add(listener);
    }

    /**
     * Takes up what earlier clusters have recorded, and records from now on. Call it once, with the policies and labels in force,
     * and before any node or client is served. If containers may be running, nothing is granted until every known node has
     * registered, or {@link KernelSettings#nodeWait} has passed.
     */
    public void resume(RecoveredState state, Recorder recorder) {
        resumption.resume(state, recorder);
    }

    public SnapshotBuilder beginSnapshot() {
        return new LedgerCopier(kernel);
    }

    /**
     * Fires the timers that are due and runs one bounded scheduling round.
     *
     * @return when to call again, by the kernel's clock, if nothing else is called before; not in the future if work remains
     */
    public long advance() {
        return kernel.advance();
    }

    /** Recounts the whole ledger, and describes each discrepancy. Slow: this is for tests. */
    public List<String> audit() {
        return Audit.of(kernel.ledger());
    }

    /** Passes each of the kernel's calls to the part that it concerns. */
    private final class Owner implements KernelOwner {
        @Override
        public void granted(Container container) {
            attempts.granted(container);
        }

        @Override
        public void preempted(Container container, String diagnostics) {
            attempts.preempted(container, diagnostics);
        }

        @Override
        public void rejected(Ask request, String cause) {
            attempts.rejected(request, cause);
        }

        @Override
        public boolean awaitsAbsentNode(Ask ask, Conditions conditions) {
            return outages.holdUp(ask, conditions);
        }

        @Override
        public void roundEnded() {
            queueRecords.catchUp();
        }

        @Override
        public void queuesReplaced() {
            queueRecords.update();
        }

        @Override
        public void refreshed(KernelSettings settings) {
            listeners.refreshed(settings);
        }

        @Override
        public void policyFailed(PolicyReport.Failure failure) {
            listeners.policyFailed(failure);
        }
    }
}
