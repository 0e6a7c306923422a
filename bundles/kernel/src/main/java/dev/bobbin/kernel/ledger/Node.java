package dev.bobbin.kernel.ledger;

import dev.bobbin.api.cluster.ApplicationId;
import dev.bobbin.api.cluster.ContainerId;
import dev.bobbin.api.cluster.NodeId;
import dev.bobbin.api.placement.Constraint;
import dev.bobbin.api.resource.GpuPool;
import dev.bobbin.api.resource.GpuUnits;
import dev.bobbin.api.resource.Resources;
import dev.bobbin.api.view.NodeView;
import dev.bobbin.kernel.protocol.NodeSpec;
import java.util.ArrayList;
import java.util.Collection;
import java.util.Collections;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.OptionalLong;
import java.util.Set;
import java.util.function.LongSupplier;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/** A usable node. One that turns unusable leaves the ledger, and comes back as a new object. */
public final class Node implements NodeView {
    private final TagCounts tags = new TagCounts();

    private final List<Ask> reservations = new ArrayList<>(0);
    private Partition partition;
    private TagCounts rackTags;
    private NodeSpec spec;
    private String httpAddress;
    private Resources capacity;
    private Resources used = Resources.NONE;
    private Resources reserved = Resources.NONE;
    private TakenGpus takenGpus = TakenGpus.NONE;
    private boolean hasShrunk;

    final NodeContainers containers = new NodeContainers();
    /** Its place in the partition's node table; negative once it has left. */
    int slot = -1;

    final Set<Container> warned = new LinkedHashSet<>(0);

    /** Its containers that are expected to end before the room that is held here is needed. */
    final List<Container> leaving = new ArrayList<>(0);

    long lastReleaseAt;
    boolean isLate;
    boolean isDraining;
    Avoidance avoidance = Avoidance.NONE;

    /** See {@link #lastRelease()}. */
    long lastRelease;

    /** Its part in the partition's total. */
    Resources counted = Resources.NONE;

    /** Whether its reservations are all for preemption. Otherwise none is. */
    boolean isClaimed;

    Node(NodeSpec spec, Partition partition, TagCounts rackTags) {
        this.spec = spec;
        this.httpAddress = spec.httpAddress();
        this.capacity = spec.capacity();
        this.partition = partition;
        this.rackTags = rackTags;
    }

    void charge(Application application, Resources shape, Set<String> containerTags, GpuBooking booking, int count) {
        used = used.plusTimes(shape, count);
        if (!containerTags.isEmpty()) {
            tags.add(application, containerTags, count);
            rackTags.add(application, containerTags, count);
        }
        takenGpus = takenGpus.plus(booking, shape, this, count);
        if (isDraining) {
            partition.count(this, offered());
        }
        partition.nodeTable().changed(slot);
    }

    /** The GPUs for a container that fits. Those that are kept for others are taken last. */
    GpuBooking book(Ask ask, LongSupplier newSlot) {
        if (gpus().thousandths(ask.shape()) == 0) {
            return GpuBooking.NONE;
        }
        return keptGpus(other -> other != ask)
                .book(ask.footprint(), this, newSlot)
                .or(() -> takenGpus.book(ask.footprint(), this, newSlot))
                .orElseGet(() -> new GpuBooking(
                        gpus().fraction(ask.shape()) == 0 ? OptionalLong.empty() : OptionalLong.of(newSlot.getAsLong()),
                        Optional.empty()));
    }

    /** The GPUs that are taken and, of each pool, those that some reservations will need once what gives way to them has gone. */
    private TakenGpus keptGpus(Predicate<Ask> counts) {
        if (!hasGpuPools() || gpus().devices(reserved) == 0) {
            return takenGpus;
        }
        TakenGpus then = takenGpus;
        for (Container container : containers) {
            if (container.isWarned() || leaving.contains(container)) {
                then = then.plus(GpuBooking.of(container.grant()), container.shape(), this, -1);
            }
        }
        for (Ask ask : reservations) {
            then = counts.test(ask) ? then.plus(new Footprint(keptFor(ask), ask.gpuNeeds()), this) : then;
        }
        return takenGpus.atLeast(then);
    }

    /** A fraction keeps a whole GPU, since nobody knows on which one its room will come. */
    public static Resources keptFor(Ask ask) {
        GpuUnits gpus = ask.partition().enforcement().types().gpus();
        return gpus.fraction(ask.shape()) > 0 ? gpus.withDevices(ask.shape(), 1) : ask.shape();
    }

    void reserve(Ask ask, int count) {
        reserved = reserved.plusTimes(keptFor(ask), count);
        if (count > 0) {
            reservations.add(ask);
        } else {
            reservations.remove(ask);
        }
        partition.nodeTable().changed(slot);
    }

    void respecify(NodeSpec newSpec, Partition newPartition, TagCounts newRackTags) {
        if (newRackTags != rackTags) {
            for (Container container : containers) {
                rackTags.add(container.owner(), container.tags(), -1);
                newRackTags.add(container.owner(), container.tags(), 1);
            }
        }
        rackTags = newRackTags;
        partition = newPartition;
        hasShrunk |= !capacity.fitsIn(newSpec.capacity());
        spec = newSpec;
        httpAddress = newSpec.httpAddress();
        capacity = newSpec.capacity();
        recountGpus();
    }

    void recountGpus() {
        takenGpus = Load.of(containers.stream(), this).gpus();
    }

    /** Whether it has missed heartbeats, or is being decommissioned. It keeps its containers, and gets no more. */
    public boolean isLate() {
        return isLate || isDraining;
    }

    /** Whether it is being decommissioned. */
    public boolean isDraining() {
        return isDraining;
    }

    /** What it adds to its partition: its capacity or, while it drains, only what it still holds. */
    public Resources offered() {
        return isDraining ? used.min(capacity) : capacity;
    }

    /** If so, it may hold more than its capacity. */
    public boolean hasShrunk() {
        return hasShrunk;
    }

    public Avoidance avoidance() {
        return avoidance;
    }

    /** The serial number, among all the ledger's, of the last container to end here; zero if none has. */
    public long lastRelease() {
        return lastRelease;
    }

    public boolean isClaimed() {
        return isClaimed;
    }

    /** What is used or reserved. */
    private Resources committed() {
        return reserved.isNone() ? used : used.plus(reserved.minusOrZero(comingInTime()));
    }

    /** No container that needs more of a type has room. For devices this may overstate, since a container cannot use all. */
    public long room(int type) {
        Resources taken = type > Resources.VCORES && hasGpuPools() ? used : committed();
        return Math.max(0, capacity.get(type) - taken.get(type));
    }

    /** The room that will come free before the hold on this node needs it, and so need not be kept now. */
    public Resources comingInTime() {
        Resources sum = Resources.NONE;
        for (Container container : leaving) {
            sum = container.stage() == Container.Stage.ENDED ? sum : sum.plus(container.shape());
        }
        return sum;
    }

    /** What it holds. */
    public Load load() {
        return new Load(used, takenGpus);
    }

    /** What is used or reserved. While a GPU is waited for, the shared ones are left to empty. */
    public Load committedLoad() {
        return new Load(
                committed(),
                gpus().devices(reserved) > 0 ? keptGpus(any -> true).closed() : takenGpus);
    }

    /** {@link #committedLoad}, as it counts against one more container. */
    public Resources committedAgainst(Footprint footprint) {
        Resources shape = footprint.shape();
        boolean isPlainSum = gpus().thousandths(shape) == 0
                || (gpus().fraction(shape) == 0
                        && sharedGpus().isEmpty()
                        && footprint.needs().isNone()
                        && (reserved.isNone() || !hasGpuPools()));
        return isPlainSum ? committed() : committedLoad().against(footprint, this);
    }

    /** What it will hold once the warned containers have gone and the reserved ones have come. */
    public Load expectedLoad() {
        Load load = load();
        for (Container victim : warned) {
            load = new Load(
                    load.used().minus(victim.shape()),
                    load.gpus().plus(GpuBooking.of(victim.grant()), victim.shape(), this, -1));
        }
        for (Ask ask : reservations) {
            load = load.plus(ask.footprint(), this);
        }
        return load;
    }

    public GpuUnits gpus() {
        return partition.enforcement().types().gpus();
    }

    public Map<String, Integer> tagTotals() {
        return tags.totals();
    }

    TagCounts tags(Constraint.Scope scope) {
        return scope == Constraint.Scope.NODE ? tags : rackTags;
    }

    /** Its containers that are about to be preempted. */
    public Set<Container> warned() {
        return Collections.unmodifiableSet(warned);
    }

    /** When a container last ended here, or else when the node came. */
    public long lastReleaseAt() {
        return lastReleaseAt;
    }

    public NodeSpec spec() {
        return spec;
    }

    String httpAddress() {
        return httpAddress;
    }

    public Partition partition() {
        return partition;
    }

    public int slot() {
        return slot;
    }

    public boolean isUsable() {
        return slot >= 0;
    }

    public @Nullable Container container(ContainerId id) {
        return containers.find(id);
    }

    @Override
    public NodeId id() {
        return spec.id();
    }

    @Override
    public String rack() {
        return spec.rack();
    }

    @Override
    public Resources capacity() {
        return capacity;
    }

    @Override
    public Resources used() {
        return used;
    }

    @Override
    public Collection<Container> containers() {
        return containers;
    }

    @Override
    public int tagCount(String tag, Predicate<ApplicationId> applications) {
        return tags.count(tag, owner -> applications.test(owner.id()));
    }

    @Override
    public List<Ask> reservations() {
        return reservations.isEmpty() ? List.of() : Collections.unmodifiableList(reservations);
    }

    @Override
    public Map<String, String> attributes() {
        return spec.attributes();
    }

    @Override
    public List<Integer> sharedGpus() {
        return takenGpus.shared();
    }

    boolean hasGpuPools() {
        return spec.gpuPools().isPresent();
    }

    @Override
    public List<GpuPool> gpuPools() {
        return spec.gpuPools().orElse(List.of());
    }

    @Override
    public List<GpuPool> freeGpus() {
        return load().freeGpus(this);
    }
}
