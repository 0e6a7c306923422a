package dev.bobbin.kernel.ledger;

import dev.bobbin.api.resource.GpuNeeds;
import dev.bobbin.api.resource.Resources;
import dev.bobbin.api.view.PartitionView;
import dev.bobbin.kernel.protocol.GpuChoice;
import dev.bobbin.kernel.protocol.Grant;
import java.util.Optional;

/** The entries of the ledger that concern what is held. */
public final class ContainerTable {
    private final Ledger ledger;
    private long lastGpuSlot;

    private long releases;

    ContainerTable(Ledger ledger) {
        this.ledger = ledger;
        // Nodes outlive the kernel, and must never see one number for two slots.
        this.lastGpuSlot = ledger.context.now() * 100_000;
    }

    /**
     * Turns one of an ask's count into a container. On another partition's node, it is a loan.
     *
     * @param size what the application is told that it has
     */
    public Container grant(Ask ask, Node node, Resources size) {
        return grant(ask, node, size, node.book(ask, this::newGpuSlot));
    }

    /** The same, on the GPUs that its {@link #draft} had. */
    public Container grant(Ask ask, Node node, Resources size, GpuBooking booking) {
        Grant grant = new Grant(
                ask.owner().nextContainerId(),
                node.id(),
                node.httpAddress(),
                size,
                ask.priority(),
                ask.key.requestId(),
                node.partition().name(),
                ask.partition().name().equals(PartitionView.DEFAULT),
                ask.tags(),
                ask.isMaster(),
                ledger.context.now(),
                booking.slot(),
                booking.choice());
        if (node.partition() == ask.partition()) {
            node.partition().line().granted(ask);
        }
        // First, or the room of a reservation that ends here would look free for a moment.
        node.charge(ask.owner(), ask.shape(), ask.tags(), booking, 1);
        return enter(new Container(grant, ask, node, ledger.asks().take(ask, node)));
    }

    private long newGpuSlot() {
        return ++lastGpuSlot;
    }

    /** Takes a node's word for the GPUs that a container has. */
    public void rebook(Container container, Optional<GpuChoice> choice) {
        if (!choice.equals(container.grant().gpuChoice())) {
            container.rebook(choice);
            container.node().recountGpus();
            ledger.reconsider(container.node());
        }
    }

    /** Enters a container that was granted elsewhere. */
    public Container reinstate(Application application, Grant grant, Resources shape, Node node) {
        Partition askedIn = grant.isUnlabelled() ? ledger.defaultPartition() : node.partition();
        Ask.Key key = new Ask.Key(grant.priority(), grant.requestId(), grant.isMaster(), null);
        Ask spent = new Ask(application, key, application.account(askedIn));
        spent.footprint = new Footprint(shape, GpuNeeds.NONE);
        spent.tags = grant.tags();
        lastGpuSlot = Math.max(lastGpuSlot, grant.gpuSlot().orElse(0));
        node.charge(application, shape, grant.tags(), GpuBooking.of(grant), 1);
        Container container = enter(new Container(grant, spent, node, Preferences.Taken.NONE));
        container.reach(Container.Stage.RUNNING);
        return container;
    }

    private static Container enter(Container container) {
        Application application = container.owner();

        container.post(container.grant().grantedAt());
        application.start();
        if (container.isMaster()) {
            application.hasMaster = true;
        } else {
            application.workingSince = Math.min(application.workingSince, container.startedAt());
        }
        application.meter.change(container.shape(), 1, container.grant().grantedAt());
        application.containers.put(container.id(), container);
        container.node().containers.enter(container);
        return container;
    }

    /** Charges an ask's shape as a draft, without making a container, to see what else would fit. */
    public GpuBooking draft(Ask ask, Node node) {
        GpuBooking booking = node.book(ask, this::newGpuSlot);
        node.charge(ask.owner(), ask.shape(), ask.tags(), booking, 1);
        ledger.drafts().note(() -> node.charge(ask.owner(), ask.shape(), ask.tags(), booking, -1));
        draftUsage(ask, 1);
        return booking;
    }

    /** Like {@link #draft}, to the accounts alone. */
    public void draftUsage(Ask ask, int count) {
        ask.application().postUse(ask.shape(), count, ask.isMaster());
        ledger.drafts().note(() -> ask.application().postUse(ask.shape(), -count, ask.isMaster()));
    }

    /** Adds an amount to an account and those above it, as a draft. */
    public void draftUsage(Account account, Resources amount, boolean isMaster) {
        account.postUse(amount, 1, isMaster);
        ledger.drafts().note(() -> account.postUse(amount, -1, isMaster));
    }

    /** Takes an amount off an account and those above it, as a draft. */
    public void draftRelease(Account account, Resources amount) {
        account.postUse(amount, -1, false);
        ledger.drafts().note(() -> account.postUse(amount, 1, false));
    }

    public void release(Container container) {
        Application application = container.owner();
        Node node = container.node();
        container.reach(Container.Stage.ENDED);
        application.containers.remove(container.id());
        ledger.claims().withdrawWarning(container);
        long now = ledger.context.now();
        node.lastReleaseAt = now;
        node.lastRelease = ++releases;
        application.meter.change(container.shape(), -1, now);
        node.containers.leave(container);
        Grant grant = container.grant();
        node.charge(application, container.shape(), grant.tags(), GpuBooking.of(grant), -1);
        container.unpost(now);
        ledger.claims().roomFreed(node);
    }
}
