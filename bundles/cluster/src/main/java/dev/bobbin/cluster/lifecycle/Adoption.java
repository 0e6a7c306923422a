package dev.bobbin.cluster.lifecycle;

import dev.bobbin.api.cluster.ContainerId;
import dev.bobbin.api.cluster.ExitStatus;
import dev.bobbin.api.cluster.NodeId;
import dev.bobbin.api.resource.GpuUnits;
import dev.bobbin.api.resource.Resources;
import dev.bobbin.cluster.protocol.RunningContainer;
import dev.bobbin.cluster.report.AttemptReport;
import dev.bobbin.kernel.ledger.Container;
import dev.bobbin.kernel.ledger.Ledger;
import dev.bobbin.kernel.ledger.Node;
import dev.bobbin.kernel.protocol.Completion;
import dev.bobbin.kernel.protocol.Grant;
import dev.bobbin.kernel.scheduling.Kernel;
import java.time.Duration;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Rebuilds the containers of an earlier kernel from their nodes' reports, and holds scheduling up until those have come. */
public final class Adoption {
    private static final Logger LOG = LoggerFactory.getLogger(Adoption.class);

    private final Kernel kernel;
    private final Ledger ledger;
    private final Applications applications;
    private final Nodes nodes;
    private final Attempts attempts;

    /** The masters' containers that no node has spoken for yet, by the node that should have them. */
    private final Map<NodeId, List<Grant>> unconfirmedMasters = new LinkedHashMap<>();

    public Adoption(Kernel kernel, Applications applications, Nodes nodes, Attempts attempts) {
        this.kernel = kernel;
        this.ledger = kernel.ledger();
        this.applications = applications;
        this.nodes = nodes;
        this.attempts = attempts;
    }

    /** Begins to wait, once the applications and the known nodes have been resumed. */
    void begin(Duration patience) {
        boolean mayHaveContainers = false;
        for (ApplicationRecord application : applications.live()) {
            Grant master = application.attempt().master;
            if (master != null) {
                unconfirmedMasters
                        .computeIfAbsent(master.node(), node -> new ArrayList<>())
                        .add(master);
            }
            mayHaveContainers |= application.attempt().state != AttemptReport.State.SCHEDULED
                    || application.submission.retries().keepContainers();
        }
        if (mayHaveContainers && nodes.awaitsAny()) {
            hold(true);
            kernel.timers().at(kernel.timers().now() + patience.toMillis(), () -> hold(false));
        }
    }

    private void hold(boolean holds) {
        if (nodes.holdUpScheduling && !holds) {
            LOG.info(
                    "Scheduling resumes, with {} known nodes yet to report",
                    nodes.awaited().size());
        }
        nodes.holdUpScheduling = holds;
        kernel.pause(holds);
    }

    /** Takes the first report of a node that this kernel has not given up. */
    void adopt(NodeRecord node, List<RunningContainer> survivors, List<Completion> completed) {
        for (RunningContainer survivor : survivors) {
            owner(survivor.id()).ifPresent(application -> adopt(node, application, survivor));
        }
        for (Completion completion : completed) {
            owner(completion.id()).ifPresent(application -> pass(application, completion, node));
        }
    }

    /** The application, if the container is an earlier kernel's and still of use to it. */
    private Optional<ApplicationRecord> owner(ContainerId id) {
        return applications
                .live(id.application())
                .filter(application -> ledger.predates(id) && application.books.container(id) == null)
                .filter(application -> id.attempt().equals(application.attempt().id)
                        ? application.attempt().state != AttemptReport.State.SCHEDULED
                        : application.submission.retries().keepContainers()
                                && id.attempt().number()
                                        < application.attempt().id.number()
                                && !application.hadAsMaster(id));
    }

    private void adopt(NodeRecord record, ApplicationRecord application, RunningContainer survivor) {
        Node node = record.usable;
        if (node == null) {
            pass(
                    application,
                    new Completion(
                            survivor.id(),
                            ExitStatus.ABORTED,
                            "Container released on a node that is unhealthy: " + record.spec.id() + "."),
                    null);
            return;
        }
        Grant grant = new Grant(
                survivor.id(),
                node.id(),
                record.spec.httpAddress(),
                survivor.size(),
                survivor.priority(),
                survivor.requestId(),
                node.partition().name(),
                survivor.isUnlabelled(),
                survivor.tags(),
                application.hadAsMaster(survivor.id()),
                survivor.grantedAt(),
                survivor.gpuSlot());
        GpuUnits gpus = ledger.types().gpus();
        Resources shape = gpus.devices(grant.size()) > 0
                ? gpus.withDevices(grant.size(), gpus.devices(grant.size()))
                : grant.size();
        Container container = ledger.containers()
                .reinstate(
                        application.books,
                        grant,
                        shape,
                        grant.isUnlabelled() ? ledger.defaultPartition() : node.partition(),
                        node);
        record.running.add(container.id());
        application.nodesUsed.add(node);
        if (application.releasedEarly.remove(container.id()) && !container.isMaster()) {
            attempts.revoke(container, ExitStatus.ABORTED, "Container released by application");
        } else if (container.isMaster() && application.attempt().state == AttemptReport.State.ALLOCATED) {
            attempts.launched(application);
        } else if (!container.id().attempt().equals(application.attempt().id)
                && application.attempt().isRegistered()) {
            application.mailbox.inherit(container);
        }
    }

    /** Passes on the end of a container that the ledger never had. A master may have heard of it before. */
    private void pass(ApplicationRecord application, Completion completion, @Nullable NodeRecord reporter) {
        if (application.hadAsMaster(completion.id())) {
            attempts.masterExited(application, completion);
            return;
        }
        Ending ending = new Ending(completion);
        if (reporter != null) {
            reporter.awaitAcknowledgement(ending);
        }
        application.mailbox.add(ending);
    }

    /** A node has registered or been given up, so a master that should be there and is not in the ledger is gone. */
    void settle(NodeId node) {
        for (Grant master : Objects.requireNonNullElse(unconfirmedMasters.remove(node), List.<Grant>of())) {
            applications
                    .running(master.id().attempt())
                    .filter(application -> application.books.container(master.id()) == null)
                    .ifPresent(application -> miss(application, master));
        }
        if (!nodes.awaitsAny()) {
            hold(false);
        }
    }

    /** Like {@link #settle}, for every node that has not come. */
    void settleAll() {
        List.copyOf(unconfirmedMasters.keySet()).forEach(this::settle);
        applications.live().forEach(application -> application.releasedEarly.clear());
    }

    /** A launch that the crash cut short costs no attempt. */
    private void miss(ApplicationRecord application, Grant master) {
        if (application.attempt().state == AttemptReport.State.ALLOCATED) {
            attempts.askForMaster(application);
        } else {
            attempts.masterExited(
                    application,
                    new Completion(
                            master.id(),
                            ExitStatus.ABORTED,
                            "Its node " + master.node() + " did not report it after the ResourceManager restarted."));
        }
    }
}
