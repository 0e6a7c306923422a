package dev.bobbin.cluster;

import dev.bobbin.api.cluster.ApplicationId;
import dev.bobbin.cluster.admission.AskQuota;
import dev.bobbin.cluster.admission.AskValidator;
import dev.bobbin.cluster.admission.SchedulingRequestValidator;
import dev.bobbin.cluster.application.AccessChecker;
import dev.bobbin.cluster.application.ApplicationLifecycle;
import dev.bobbin.cluster.application.ApplicationRecords;
import dev.bobbin.cluster.application.ApplicationRecovery;
import dev.bobbin.cluster.application.ClientHandler;
import dev.bobbin.cluster.application.ClusterListeners;
import dev.bobbin.cluster.application.MasterHandler;
import dev.bobbin.cluster.application.QueueRecords;
import dev.bobbin.cluster.node.FailingNodes;
import dev.bobbin.cluster.node.LabelHandler;
import dev.bobbin.cluster.node.NodeControlHandler;
import dev.bobbin.cluster.node.NodeRecords;
import dev.bobbin.cluster.node.NodeTracker;
import dev.bobbin.cluster.node.Outages;
import dev.bobbin.cluster.protocol.AccessControl;
import dev.bobbin.cluster.protocol.ChargeProtocol;
import dev.bobbin.cluster.protocol.ClientProtocol;
import dev.bobbin.cluster.protocol.ClusterListener;
import dev.bobbin.cluster.protocol.ClusterSettings;
import dev.bobbin.cluster.protocol.LabelAdministration;
import dev.bobbin.cluster.protocol.MasterProtocol;
import dev.bobbin.cluster.protocol.NodeAdministration;
import dev.bobbin.cluster.protocol.NodeProtocol;
import dev.bobbin.cluster.query.LedgerAudit;
import dev.bobbin.cluster.recovery.Recorder;
import dev.bobbin.cluster.recovery.RecoveredState;
import dev.bobbin.kernel.KernelClock;
import dev.bobbin.kernel.ledger.Ask;
import dev.bobbin.kernel.ledger.ConstraintEvaluator;
import dev.bobbin.kernel.ledger.Container;
import dev.bobbin.kernel.ledger.Ledger;
import dev.bobbin.kernel.policy.PolicyReport;
import dev.bobbin.kernel.policy.Snapshot;
import dev.bobbin.kernel.rehearsal.LedgerCopier;
import dev.bobbin.kernel.scheduling.Kernel;
import dev.bobbin.kernel.scheduling.KernelOwner;
import dev.bobbin.kernel.time.Timers;
import java.util.List;
import java.util.Optional;
import java.util.function.Supplier;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * The applications and nodes of a cluster, on a kernel of their own. It has no threads and does no I/O: one thread at a time
 * calls its protocols and then {@link #advance}. In a daemon that thread is the {@link ClusterLoop}'s.
 */
public final class Cluster {
    private static final Logger LOG = LoggerFactory.getLogger(Cluster.class);

    final Kernel kernel;
    private final ClusterListeners listeners = new ClusterListeners();
    private final QueueRecords queueRecords;
    private final Checkpoints checkpoints;
    private final PolicyControl policies;
    private final Outages outages;
    private final ApplicationLifecycle lifecycle;
    private final AccessChecker access;
    private final Reports reports;
    private final ChargeProtocol charges;
    private final ClientHandler clients;
    private final MasterHandler masters;
    private final NodeTracker tracker;
    private final LabelHandler labels;
    private final NodeControlHandler nodeControl;
    private final ApplicationRecovery recovery;

    /** An empty cluster under the kernel's own policies. */
    public Cluster(ClusterSettings initial, KernelClock clock) {
        long startedAt = clock.millis();
        kernel = new Kernel(initial.kernel(), clock, new Owner());
        queueRecords = new QueueRecords(kernel);
        checkpoints = new Checkpoints(kernel);
        policies = new PolicyControl(kernel, initial, queueRecords);

        Supplier<ClusterSettings> settings = policies::settings;
        Ledger ledger = kernel.ledger();
        Timers timers = kernel.timers();
        NodeRecords nodes = new NodeRecords(ledger, timers);
        FailingNodes failingNodes = new FailingNodes(ledger, timers, settings, nodes);
        ApplicationRecords applications = new ApplicationRecords(timers, startedAt, initial, listeners);
        AskValidator asks = new AskValidator(
                kernel, nodes::largestSize, startedAt + initial.nodeWait(0).toMillis());

        charges = applications.charges;
        access = new AccessChecker(ledger, settings, applications);
        lifecycle = new ApplicationLifecycle(kernel, settings, applications, nodes, failingNodes, asks, listeners);
        clients = new ClientHandler(kernel, settings, applications, lifecycle, nodes, asks, access);
        SchedulingRequestValidator requests = new SchedulingRequestValidator(kernel);
        masters = new MasterHandler(
                kernel, applications, lifecycle, nodes, asks, requests, new AskQuota(ledger, settings));
        recovery = new ApplicationRecovery(kernel, applications, lifecycle, clients, queueRecords);

        tracker = new NodeTracker(kernel, settings, nodes, failingNodes, applications, lifecycle, listeners);
        labels = new LabelHandler(ledger, applications, nodes);
        nodeControl = new NodeControlHandler(ledger, timers, nodes, tracker, lifecycle);
        outages = new Outages(ledger, nodes);
        reports = new Reports(kernel, settings, applications, nodes, outages, asks, access, startedAt);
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
        return policies;
    }

    public ChargeProtocol charges() {
        return charges;
    }

    public Reports reports() {
        return reports;
    }

    /** Adds a listener for what happens from now on. */
    public void listen(ClusterListener listener) {
        listeners.add(listener);
    }

    /**
     * Takes up what earlier kernels have recorded, and records from now on. Call it once, with the policies and labels in force,
     * and before any node or client is served. If containers may be running, only what is safe without them is granted until every known node has
     * registered, or {@link ClusterSettings#nodeWait} has passed.
     */
    public void resume(RecoveredState state, Recorder recorder) {
        recovery.resume(state, recorder);
        tracker.resume(state.nodes(), recorder);
        checkpoints.recordTo(recorder);
    }

    /** Records what a crash would lose, closes the policies, and schedules no more. */
    public void shutDown() {
        checkpoints.recordAll();
        kernel.close();
    }

    public Snapshot.Builder beginSnapshot() {
        return new LedgerCopier(kernel, false);
    }

    /** The same for a snapshot whose size is bounded. Of a small cluster it has everything. */
    public Snapshot.Builder beginSample() {
        return new LedgerCopier(kernel, true);
    }

    /**
     * Fires the timers that are due and runs one bounded scheduling round.
     *
     * @return when to call again, by the kernel's clock, if nothing else is called before; not in the future if work remains
     */
    public long advance() {
        return kernel.advance();
    }

    /** When to {@link #advance} at the latest, for a caller that lets the periodic reviews run late. */
    public long nextDeadline() {
        return kernel.timers().nextDeadline();
    }

    /** Recounts the whole ledger, and describes each discrepancy. Slow: this is for tests. */
    public List<String> audit() {
        return LedgerAudit.of(kernel.ledger());
    }

    /** Passes each of the kernel's calls to the part that it concerns. */
    private final class Owner implements KernelOwner {
        @Override
        public void granted(Container container) {
            lifecycle.granted(container);
        }

        @Override
        public void preempted(Container container, ApplicationId claimant, String diagnostics) {
            lifecycle.preempted(container, Optional.of(claimant), diagnostics);
        }

        @Override
        public void rejected(Ask request, String cause) {
            lifecycle.rejected(request, cause);
        }

        @Override
        public boolean awaitsAbsentNode(Ask ask, ConstraintEvaluator evaluator) {
            return outages.delay(ask, evaluator);
        }

        @Override
        public void roundEnded() {
            queueRecords.catchUp();
            checkpoints.catchUp();
        }

        @Override
        public void policyFailed(PolicyReport.Failure failure) {
            LOG.error(
                    "The {} {} {}",
                    failure.isQueuePlan() ? "queue plan of" : failure.kind().label(),
                    failure.name(),
                    failure.cause());
            listeners.tell(listener -> listener.policyFailed(failure));
        }
    }
}
