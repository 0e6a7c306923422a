package dev.bobbin.kernel.ledger;

import dev.bobbin.api.resource.GpuNeeds;
import dev.bobbin.api.resource.GpuUnits;
import dev.bobbin.api.resource.Resources;
import dev.bobbin.kernel.protocol.GpuChoice;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import java.util.OptionalLong;
import java.util.function.LongSupplier;
import java.util.stream.Stream;

/** The GPUs of a node that are taken, or would be: the shared ones and, if the node has pools, the whole ones too. Immutable. */
public final class TakenGpus {
    static final TakenGpus NONE = new TakenGpus(List.of(), false);

    /** The pool of a GPU that was granted before its node had told of pools. */
    private static final String UNKNOWN = "";

    private record Gpu(String pool, OptionalLong slot, int thousandths) {
        static Gpu whole(String pool) {
            return new Gpu(pool, OptionalLong.empty(), GpuUnits.WHOLE);
        }
    }

    private final List<Gpu> all;
    private final List<Integer> shared;
    private final boolean isShort;

    private TakenGpus(List<Gpu> all, boolean isShort) {
        this.all = all;
        this.shared = all.stream()
                .filter(gpu -> gpu.slot.isPresent())
                .map(Gpu::thousandths)
                .toList();
        this.isShort = isShort;
    }

    /** The thousandths in use on each GPU that holds fractions. */
    List<Integer> shared() {
        return shared;
    }

    /** Whether a container was added for which the pools had no room. */
    public boolean isShort() {
        return isShort;
    }

    /** The pool of each GPU. */
    Stream<String> pools() {
        return all.stream().map(Gpu::pool);
    }

    /** With a container added, or for a count of -1 taken out. */
    TakenGpus plus(GpuBooking booking, Resources shape, Node node, int count) {
        int devices = node.hasGpuPools() ? (int) node.gpus().devices(shape) : 0;
        if (devices == 0 && booking.slot().isEmpty()) {
            return this;
        }
        List<Gpu> after = new ArrayList<>(all);
        List<String> pools = booking.pools();
        if (booking.slot().isPresent()) {
            String pool = pools.isEmpty() ? UNKNOWN : pools.get(0);
            share(after, new Gpu(pool, booking.slot(), count * node.gpus().fraction(shape)));
        }
        for (String pool : pools.size() == devices ? pools : Collections.nCopies(devices, UNKNOWN)) {
            if (count > 0) {
                after.add(Gpu.whole(pool));
            } else {
                after.remove(Gpu.whole(pool));
            }
        }
        return new TakenGpus(after, isShort);
    }

    private static void share(List<Gpu> gpus, Gpu part) {
        for (int index = 0; index < gpus.size(); index++) {
            Gpu gpu = gpus.get(index);
            if (gpu.slot.equals(part.slot)) {
                String pool = gpu.pool.equals(part.pool) ? gpu.pool : UNKNOWN;
                gpus.set(index, new Gpu(pool, gpu.slot, gpu.thousandths + part.thousandths));
                gpus.removeIf(each -> each.thousandths == 0);
                return;
            }
        }
        gpus.add(part);
    }

    /** With a container that is only supposed. One that does not fit takes every free GPU that it could come to use. */
    TakenGpus plus(Footprint footprint, Node node) {
        Optional<GpuBooking> booking = book(footprint, node, () -> -1L - all.size());
        return booking.isPresent()
                ? plus(booking.get(), footprint.shape(), node, 1)
                : with(new FreeGpus(this, node, footprint.needs()).all(), true);
    }

    private TakenGpus with(List<String> pools, boolean lacks) {
        return new TakenGpus(
                Stream.concat(all.stream(), pools.stream().map(Gpu::whole)).toList(), lacks);
    }

    /** With as many GPUs of each pool as the other has, where that is more. */
    TakenGpus atLeast(TakenGpus other) {
        List<String> more = new ArrayList<>(other.pools().toList());
        pools().forEach(more::remove);
        return with(more, isShort);
    }

    /** The same GPUs, with no room left on the shared ones. */
    TakenGpus closed() {
        return new TakenGpus(
                all.stream()
                        .map(gpu -> new Gpu(gpu.pool, gpu.slot, GpuUnits.WHOLE))
                        .toList(),
                isShort);
    }

    /** The GPUs that a container would get; nothing if the pools lack them. A fraction joins the fullest GPU that has room for it. */
    Optional<GpuBooking> book(Footprint footprint, Node node, LongSupplier newSlot) {
        GpuNeeds needs = footprint.needs();
        int fraction = node.gpus().fraction(footprint.shape());
        Optional<Gpu> joined = fraction == 0
                ? Optional.empty()
                : sharedFor(needs, node)
                        .filter(gpu -> gpu.thousandths + fraction <= GpuUnits.WHOLE)
                        .max(Comparator.comparingInt(Gpu::thousandths));
        if (joined.isPresent()) {
            Optional<String> pool = joined.map(Gpu::pool).filter(id -> !id.equals(UNKNOWN));
            return Optional.of(
                    new GpuBooking(joined.get().slot, pool.map(id -> new GpuChoice(List.of(id), !needs.isNone()))));
        }
        OptionalLong slot = fraction == 0 ? OptionalLong.empty() : OptionalLong.of(newSlot.getAsLong());
        int count = fraction == 0 ? (int) node.gpus().devices(footprint.shape()) : 1;
        if (count == 0 || !node.hasGpuPools()) {
            return Optional.of(new GpuBooking(slot, Optional.empty()));
        }
        return new FreeGpus(this, node, needs)
                .pick(count)
                .map(pools -> new GpuBooking(slot, Optional.of(new GpuChoice(pools, !needs.isNone()))));
    }

    /** The most thousandths that are left on one shared GPU that meets some needs. */
    int largestGap(GpuNeeds needs, Node node) {
        int least = needs.isNone() && !shared.isEmpty()
                ? Collections.min(shared)
                : sharedFor(needs, node).mapToInt(Gpu::thousandths).min().orElse(GpuUnits.WHOLE);
        return GpuUnits.WHOLE - least;
    }

    private Stream<Gpu> sharedFor(GpuNeeds needs, Node node) {
        return all.stream()
                .filter(gpu -> gpu.slot.isPresent())
                .filter(gpu -> needs.isNone()
                        || node.gpuPools().stream()
                                .anyMatch(pool -> pool.id().equals(gpu.pool) && needs.accepts(pool)));
    }
}
