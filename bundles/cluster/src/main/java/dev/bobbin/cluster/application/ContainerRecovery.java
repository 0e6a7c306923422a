package dev.bobbin.cluster.application;

import dev.bobbin.api.cluster.ApplicationId;
import dev.bobbin.api.cluster.ContainerId;
import dev.bobbin.api.cluster.ExitStatus;
import dev.bobbin.api.cluster.NodeId;
import dev.bobbin.api.resource.GpuUnits;
import dev.bobbin.api.resource.Resources;
import dev.bobbin.cluster.protocol.RunningContainer;
import dev.bobbin.cluster.report.AttemptReport;
import dev.bobbin.kernel.ledger.Ask;
import dev.bobbin.kernel.ledger.Container;
import dev.bobbin.kernel.ledger.Ledger;
import dev.bobbin.kernel.ledger.Node;
import dev.bobbin.kernel.protocol.Completion;
import dev.bobbin.kernel.protocol.Grant;
import dev.bobbin.kernel.protocol.NodeSpec;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** Rebuilds the containers of an earlier kernel from their nodes' reports. */
public final class ContainerRecovery {
    private final Ledger ledger;
    private final ApplicationRecords applications;
    private final ApplicationLifecycle lifecycle;

    /** The masters' containers that no node has spoken for yet, by the node that should have them. */
    private final Map<NodeId, List<Grant>> unconfirmedMasters = new LinkedHashMap<>();

    private Resources unconfirmedSize = Resources.NONE;

    /** The applications that have been resumed, and whose containers outlast their attempts. */
    private final Set<ApplicationId> keepers = new HashSet<>();

    public ContainerRecovery(Ledger ledger, ApplicationRecords applications, ApplicationLifecycle lifecycle) {
        this.applications = applications;
        this.lifecycle = lifecycle;
        this.ledger = ledger;
    }

    /** Call it once the applications have been resumed. Returns whether any of them may have containers. */
    public boolean begin() {
        boolean mayHaveContainers = false;
        for (ApplicationRecord application : applications.live()) {
            Grant master = application.attempt().master;
            if (master != null) {
                unconfirmedMasters
                        .computeIfAbsent(master.node(), node -> new ArrayList<>())
                        .add(master);
                unconfirmedSize = unconfirmedSize.plus(master.size());
            }
            if (application.submission.retries().keepContainers()) {
                keepers.add(application.id());
            }
            mayHaveContainers |= application.attempt().state != AttemptReport.State.SCHEDULED
                    || application.submission.retries().keepContainers();
        }
        return mayHaveContainers;
    }

    /** What the masters hold whose nodes have yet to report. */
    public Resources unconfirmedMasters() {
        return unconfirmedSize;
    }

    /** Whether a master may ask only because it has yet to hear of containers that it inherits. */
    public boolean mayBeMetAlready(Ask ask) {
        ApplicationId id = ask.owner().id();
        return !ask.isMaster()
                && keepers.contains(id)
                && applications
                        .live(id)
                        .filter(application -> application.submission.isUnmanaged()
                                || application.attempt().id.number() > 1)
                        .isPresent();
    }

    /**
     * Takes a running container from the first report of a node, and returns whether the ledger has entered it.
     *
     * @param node null for one that is unhealthy
     */
    public boolean adopt(RunningContainer survivor, NodeSpec spec, @Nullable Node node) {
        Optional<ApplicationRecord> owner = owner(survivor.id());
        if (owner.isPresent() && node != null) {
            adopt(owner.get(), survivor, node);
            return true;
        }
        String cause = "Container released on a node that is unhealthy: " + spec.id() + ".";
        owner.ifPresent(
                application -> pass(application, spec.id(), new Completion(survivor.id(), ExitStatus.ABORTED, cause)));
        return false;
    }

    /** The same for one that has ended. The result is present if a master has yet to hear of it. */
    public Optional<PendingCompletion> adopt(NodeId node, Completion completion) {
        return owner(completion.id()).flatMap(application -> pass(application, node, completion));
    }

    /** The application, if the container is an earlier kernel's and still of use to it. */
    private Optional<ApplicationRecord> owner(ContainerId id) {
        return applications
                .live(id.application())
                .filter(application -> ledger.predates(id) && application.entry.container(id) == null)
                .filter(application -> id.attempt().equals(application.attempt().id)
                        ? application.attempt().state != AttemptReport.State.SCHEDULED
                        : application.submission.retries().keepContainers()
                                && id.attempt().number()
                                        < application.attempt().id.number()
                                && !application.hadAsMaster(id));
    }

    private void adopt(ApplicationRecord application, RunningContainer survivor, Node node) {
        Grant grant = new Grant(
                survivor.id(),
                node.id(),
                node.spec().httpAddress(),
                survivor.size(),
                survivor.priority(),
                survivor.requestId(),
                node.partition().name(),
                survivor.isUnlabelled(),
                survivor.tags(),
                application.hadAsMaster(survivor.id()),
                survivor.grantedAt(),
                survivor.gpuSlot(),
                survivor.gpuChoice());
        GpuUnits gpus = ledger.types().gpus();
        Resources shape = gpus.devices(grant.size()) > 0
                ? gpus.withDevices(grant.size(), gpus.devices(grant.size()))
                : grant.size();
        Container container = ledger.containers().reinstate(application.entry, grant, shape, node);
        applications.charges.adopted(application, container);

        application.nodesUsed.add(node.spec());
        if (application.releasedEarly.remove(container.id()) && !container.isMaster()) {
            lifecycle.releasedByMaster(container);
        } else if (container.isMaster() && application.attempt().state == AttemptReport.State.ALLOCATED) {
            lifecycle.launched(application);
        } else if (!container.id().attempt().equals(application.attempt().id)
                && application.attempt().isRegistered()) {
            application.updates.inherit(container);
        }
    }

    /** Passes on the end of a container that the ledger never had. A master may have heard of it before. */
    private Optional<PendingCompletion> pass(ApplicationRecord application, NodeId node, Completion completion) {
        lifecycle.endedUnseen(application, node, completion);
        if (application.hadAsMaster(completion.id())) {
            lifecycle.masterExited(application, completion);
            return Optional.empty();
        }
        PendingCompletion pending = new PendingCompletion(completion);
        application.updates.add(pending);
        return Optional.of(pending);
    }

    /** A node has registered or been given up, so a master that should be there and is not in the ledger is gone. */
    public void settle(NodeId node) {
        for (Grant master : Objects.requireNonNullElse(unconfirmedMasters.remove(node), List.<Grant>of())) {
            unconfirmedSize = unconfirmedSize.minus(master.size());
            applications
                    .running(master.id().attempt())
                    .filter(application -> application.entry.container(master.id()) == null)
                    .ifPresent(application -> miss(application, master));
        }
    }

    /** Like {@link #settle}, for every node that has not come. */
    public void settleAll() {
        List.copyOf(unconfirmedMasters.keySet()).forEach(this::settle);
        keepers.clear();
        applications.live().forEach(application -> application.releasedEarly.clear());
    }

    /** A launch that the crash cut short costs no attempt. */
    private void miss(ApplicationRecord application, Grant master) {
        if (application.attempt().state == AttemptReport.State.ALLOCATED) {
            lifecycle.askForMaster(application);
        } else {
            String cause = "Its node " + master.node() + " did not report it after the ResourceManager restarted.";
            Completion completion = new Completion(master.id(), ExitStatus.ABORTED, cause);
            lifecycle.endedUnseen(application, master.node(), completion);
            lifecycle.masterExited(application, completion);
        }
    }
}
