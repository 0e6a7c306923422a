package dev.bobbin.kernel.ledger;

import dev.bobbin.api.resource.GpuUnits;
import dev.bobbin.api.resource.Resources;
import java.util.ArrayList;
import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.OptionalLong;
import java.util.stream.Stream;

/**
 * What a node holds, or would hold.
 *
 * @param sharedGpus the thousandths in use on each GPU that holds fractions
 */
public record Load(Resources used, List<Integer> sharedGpus) {
    /** The load of some containers of one node. */
    public static Load of(Stream<Container> containers, GpuUnits gpus) {
        RunningTotal used = new RunningTotal();
        Map<Long, Integer> slots = new LinkedHashMap<>();
        containers.forEach(container -> {
            used.add(container.shape(), 1);
            OptionalLong gpuSlot = container.grant().gpuSlot();
            gpuSlot.ifPresent(slot -> slots.merge(slot, gpus.fraction(container.shape()), Integer::sum));
        });
        return new Load(used.read(), List.copyOf(slots.values()));
    }

    /** With one more container. A fraction joins the fullest GPU that has room for it. */
    public Load plus(Resources shape, GpuUnits gpus) {
        int fraction = gpus.fraction(shape);
        if (fraction == 0) {
            return new Load(used.plus(shape), sharedGpus);
        }
        List<Integer> after = new ArrayList<>(sharedGpus);
        Optional<Integer> fullest = after.stream()
                .filter(taken -> taken + fraction <= GpuUnits.WHOLE)
                .max(Integer::compare);
        fullest.ifPresent(after::remove);
        after.add(fullest.orElse(0) + fraction);
        return new Load(used.plus(shape), after);
    }

    /**
     * What counts as taken of a node when a shape is to be added. Fractions never span GPUs, so of the thousandths that
     * are left on shared ones a fraction sees only the largest gap, and a whole GPU none.
     */
    public Resources against(Resources shape, Node node) {
        GpuUnits gpus = node.gpus();
        if (gpus.thousandths(shape) == 0) {
            return used;
        }
        boolean isFraction = gpus.fraction(shape) > 0;
        long present = gpus.devices(node.capacity());
        long taken = isFraction && !node.spec().sharesGpus() ? present : gpus.devices(used) + sharedGpus.size();
        int gap = isFraction && taken == present && node.spec().sharesGpus() && !sharedGpus.isEmpty()
                ? GpuUnits.WHOLE - Collections.min(sharedGpus)
                : 0;
        return gpus.with(used, taken, taken * GpuUnits.WHOLE - gap);
    }
}
