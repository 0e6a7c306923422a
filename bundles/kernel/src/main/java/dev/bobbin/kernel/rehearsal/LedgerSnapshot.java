package dev.bobbin.kernel.rehearsal;

import dev.bobbin.api.cluster.ApplicationId;
import dev.bobbin.api.queue.Applicant;
import dev.bobbin.api.ranker.Demand;
import dev.bobbin.api.resource.Resources;
import dev.bobbin.api.view.PartitionView;
import dev.bobbin.kernel.KernelSettings;
import dev.bobbin.kernel.ledger.Application;
import dev.bobbin.kernel.ledger.Ask;
import dev.bobbin.kernel.ledger.Ledger;
import dev.bobbin.kernel.ledger.Node;
import dev.bobbin.kernel.ledger.Partition;
import dev.bobbin.kernel.ledger.Queue;
import dev.bobbin.kernel.ledger.QueueTree;
import dev.bobbin.kernel.policy.PolicyRecord;
import dev.bobbin.kernel.policy.PreparedPolicy;
import dev.bobbin.kernel.policy.QueueRecord;
import dev.bobbin.kernel.policy.Rehearsal;
import dev.bobbin.kernel.policy.ServiceRecord;
import dev.bobbin.kernel.policy.Snapshot;
import dev.bobbin.kernel.protocol.AskRow;
import dev.bobbin.kernel.protocol.Grant;
import dev.bobbin.kernel.protocol.NodeSpec;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/**
 * What a {@link LedgerCopier} has copied.
 *
 * @param policies stand in for the queue plan and the calculator that were in force, without their code
 */
record LedgerSnapshot(
        long takenAt,
        KernelSettings settings,
        List<PreparedPolicy> policies,
        List<PolicyRecord> states,
        List<ServiceRecord> service,
        List<PartitionCopy> partitions,
        List<NodeCopy> nodes,
        List<ApplicationCopy> applications)
        implements Snapshot {
    record PartitionCopy(String name, boolean isExclusive, Demand demand) {
        PartitionCopy(Partition partition) {
            this(partition.name(), partition.isExclusive(), partition.history().demand());
        }
    }

    record ContainerCopy(Grant grant, Resources shape) {}

    record NodeCopy(NodeSpec spec, boolean isLate, boolean isDraining, List<ContainerCopy> containers) {
        static NodeCopy of(Node node) {
            List<ContainerCopy> containers = new ArrayList<>(node.containers().size());
            node.containers().forEach(each -> containers.add(new ContainerCopy(each.grant(), each.shape())));
            return new NodeCopy(node.spec(), node.isLate(), node.isDraining(), containers);
        }

        void enterIn(Ledger ledger, Map<ApplicationId, Application> applications) {
            Node node = ledger.addNode(spec);
            ledger.markLate(node, isLate);
            ledger.markDraining(node, isDraining);
            for (ContainerCopy container : containers) {
                Application owner = applications.get(container.grant.id().application());
                if (owner != null) {
                    ledger.containers().reinstate(owner, container.grant, container.shape, node);
                }
            }
        }
    }

    record RowCopy(AskRow row, long askedAt) {}

    /** An application that wants its master wants nothing else. */
    record ApplicationCopy(
            ApplicationId id,
            Applicant applicant,
            Application.Profile profile,
            int priority,
            QueueRecord queue,
            boolean isDraining,
            List<String> blacklist,
            Application.Progress progress,
            List<RowCopy> asks,
            boolean wantsMaster) {
        static ApplicationCopy of(Application application, QueueRecord queue) {
            List<RowCopy> rows = new ArrayList<>();
            boolean wantsMaster = false;
            for (Ask ask : application.asks()) {
                if (ask.count() > 0) {
                    ask.rows().forEach(row -> rows.add(new RowCopy(row, ask.askedAt())));
                    wantsMaster |= ask.isMaster();
                }
            }
            return new ApplicationCopy(
                    application.id(),
                    application.applicant(),
                    application.profile(),
                    application.priority(),
                    queue,
                    application.queue().origin() == Queue.Origin.DRAINING,
                    List.copyOf(application.blacklist()),
                    application.progress(),
                    rows,
                    wantsMaster);
        }

        Application enterIn(Ledger ledger) {
            QueueTree tree = ledger.queues();
            Optional<Queue> leaf = isDraining ? Optional.empty() : tree.create(queue.spec());
            leaf.ifPresent(created -> created.inheritShares(queue));
            Application application = ledger.admit(id, applicant, priority, leaf.orElseGet(() -> tree.drain(queue)));
            application.profile(profile);
            application.resume(progress);
            application.avoid(blacklist, List.of());
            for (RowCopy copy : asks) {
                copy.row.partition().flatMap(ledger::partition).ifPresent(partition -> {
                    ledger.asks().write(application, copy.row, partition, wantsMaster);
                    ledger.asks().backdate(application, copy.row, wantsMaster, copy.askedAt);
                });
            }
            return application;
        }
    }

    @Override
    public Rehearsal rehearse() {
        return new RehearsalKernel(this, models());
    }

    @Override
    public Rehearsal rehearseVacant() {
        return new RehearsalKernel(
                new LedgerSnapshot(takenAt, settings, policies, states, List.of(), partitions, List.of(), List.of()),
                models());
    }

    private List<NodeSpec> models() {
        return nodes.stream()
                .map(NodeCopy::spec)
                .filter(spec -> spec.partition().equals(PartitionView.DEFAULT))
                .toList();
    }

    /** Lists nothing, since there may be a hundred thousand containers. */
    @Override
    public String toString() {
        return "snapshot of " + nodes.size() + " nodes and " + applications.size() + " applications";
    }
}
