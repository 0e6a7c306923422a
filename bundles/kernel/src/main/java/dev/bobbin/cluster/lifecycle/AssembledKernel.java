package dev.bobbin.cluster.lifecycle;

import dev.bobbin.cluster.Cluster;
import dev.bobbin.cluster.protocol.AccessControl;
import dev.bobbin.cluster.protocol.ClientProtocol;
import dev.bobbin.cluster.protocol.ClusterListener;
import dev.bobbin.cluster.protocol.LabelAdministration;
import dev.bobbin.cluster.protocol.MasterProtocol;
import dev.bobbin.cluster.protocol.NodeAdministration;
import dev.bobbin.cluster.protocol.NodeProtocol;
import dev.bobbin.cluster.recovery.Recovery;
import dev.bobbin.cluster.report.Reports;
import dev.bobbin.kernel.KernelClock;
import dev.bobbin.kernel.KernelSettings;
import dev.bobbin.kernel.guard.Policies;
import dev.bobbin.kernel.guard.Recoverable;
import dev.bobbin.kernel.ledger.Audit;
import dev.bobbin.kernel.ledger.Ledger;
import dev.bobbin.kernel.policy.PolicyControl;
import dev.bobbin.kernel.scheduling.Scheduling;
import dev.bobbin.kernel.time.Timers;
import java.util.List;
import java.util.function.LongSupplier;

/** The kernel's parts, put together. */
public final class AssembledKernel implements Cluster {
    private final Listeners listeners = new Listeners();
    private final Scheduling scheduling;
    private final LongSupplier advancer;
    private final Access access;
    private final Reporter reporter;
    private final Clients clients;
    private final Masters masters;
    private final NodeTracker tracker;
    private final Labels labels;
    private final NodeControl nodeControl;
    private final Resumption resumption;

    public AssembledKernel(KernelSettings settings, KernelClock clock) {
        long startedAt = clock.millis();
        scheduling = new Scheduling(settings, clock, listeners);
        Ledger ledger = scheduling.ledger;
        Policies policies = scheduling.policies;
        Timers timers = scheduling.timers;
        Chronicle chronicle = new Chronicle(timers);
        Applications applications = new Applications(settings.finishedApplications(), chronicle, listeners);
        Nodes nodes = new Nodes(chronicle, timers);
        Outages outages = new Outages(ledger, nodes);
        AskRules askRules = new AskRules(ledger, nodes.sizes, policies, timers);
        access = new Access(ledger, policies, applications);
        Fitter fitter = new Fitter(ledger, policies, askRules, access, outages, scheduling.trial, timers);
        reporter = new Reporter(
                ledger,
                scheduling.limits,
                applications,
                nodes,
                askRules,
                new Waits(scheduling.explainer, nodes, outages),
                fitter,
                policies,
                timers,
                startedAt);
        Attempts attempts = new Attempts(ledger, applications, nodes, askRules, reporter, listeners, policies, timers);
        advancer = scheduling.advancer(attempts, outages);
        clients = new Clients(ledger, policies, applications, nodes, attempts, askRules, access, timers, startedAt);
        masters = new Masters(
                ledger,
                scheduling.limits,
                applications,
                attempts,
                askRules,
                new RequestRules(ledger, policies),
                new Allowance(applications, policies::settings),
                nodes);
        Adoption adoption = new Adoption(scheduling, applications, nodes, attempts);
        tracker = new NodeTracker(ledger, applications, nodes, attempts, adoption, listeners, settings, timers);
        labels = new Labels(ledger, applications, nodes, tracker);
        nodeControl = new NodeControl(ledger, nodes, tracker, attempts, timers);
        resumption = new Resumption(scheduling, chronicle, applications, attempts, clients, tracker);
    }

    public Recoverable recovery() {
        return scheduling.swaps;
    }

    @Override
    public AccessControl access() {
        return access;
    }

    @Override
    public ClientProtocol clients() {
        return clients;
    }

    @Override
    public MasterProtocol masters() {
        return masters;
    }

    @Override
    public NodeProtocol nodes() {
        return tracker;
    }

    @Override
    public NodeAdministration nodeControl() {
        return nodeControl;
    }

    @Override
    public Recovery memory() {
        return resumption;
    }

    @Override
    public LabelAdministration labels() {
        return labels;
    }

    @Override
    public PolicyControl policies() {
        return scheduling.swaps;
    }

    @Override
    public Reports reports() {
        return reporter;
    }

    @Override
    public void listen(ClusterListener listener) {
        listeners.add(listener);
    }

    @Override
    public long advance() {
        return advancer.getAsLong();
    }

    @Override
    public List<String> audit() {
        return Audit.of(scheduling.ledger);
    }
}
