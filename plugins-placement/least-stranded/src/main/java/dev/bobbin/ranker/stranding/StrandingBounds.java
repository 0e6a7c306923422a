package dev.bobbin.ranker.stranding;

import dev.bobbin.api.ranker.CostBounds;
import dev.bobbin.api.resource.Resources;
import dev.bobbin.api.view.NodeView;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/**
 * Bounds the costs of {@link LeastStranded}. Nodes without a free device come first, in the order of their cost. The others follow
 * by their kind, by what is stranded on them and by what runs out first, so that the nodes of a range are about equally short of that.
 * Then equally full ones lie together, since a range that mixes them with others is opened for every tie.
 */
final class StrandingBounds implements CostBounds {
    // The measures. Those named MOST are kept as their negatives.
    private static final int KIND = 0;
    private static final int MOST_STRANDED = 1;
    private static final int IS_SHORT_OF_VCORES = 2;
    private static final int FULLNESS = 3;
    private static final int MOST_MEMORY = 4;
    private static final int MOST_VCORES = 5;
    private static final int MOST_KIND = 6;
    private static final int MOST_SPARE_MEMORY = 7;
    private static final int MOST_SPARE_VCORES = 8;
    private static final int PER_MEBIBYTE = 9;
    private static final int PER_VCORE = 10;
    private static final int LIMIT = 11;

    /** The kind of a node that shares a GPU, which it may do in countless ways. Those of {@link #kinds} follow. */
    private static final int OTHER_KIND = 1;

    private static final int MOST_KINDS = 4096;
    /** Covers the rounding of a bound that is not computed as the cost is. */
    private static final double SLACK = 1e-11;

    /** Nodes of one kind differ in their cost only by their free memory and vcores, and their fullness. */
    private record Kind(Stranding stranding, Resources freeDevices) {}

    private final Map<Kind, Integer> numbers = new HashMap<>();
    private final List<Kind> kinds = new ArrayList<>();
    private final Strandings strandings;
    private final FreeResources free;

    StrandingBounds(Strandings strandings, FreeResources free) {
        this.strandings = strandings;
        this.free = free;
    }

    @Override
    public int measures() {
        return LIMIT + 1;
    }

    @Override
    public void measure(NodeView node, double[] measures) {
        measures[FULLNESS] = LeastStranded.costOfFullness(node);
        if (!DeviceShape.hasDevices(node.capacity()) || free.of(node).devices() == 0) {
            return;
        }
        Stranding stranding = strandings.on(node.capacity());
        Stranding.Margin margin = stranding.marginOf(free);
        measures[KIND] = node.sharedGpus().isEmpty() ? numberOf(new Kind(stranding, free.wholeDevices())) : OTHER_KIND;
        measures[MOST_KIND] = -measures[KIND];
        measures[IS_SHORT_OF_VCORES] = isShortOfVcores(node.capacity()) ? 1 : 0;
        measures[MOST_VCORES] = (double) -free.vcores();
        measures[MOST_MEMORY] = (double) -free.memory();
        measures[MOST_STRANDED] = -stranding.of(free);
        measures[MOST_SPARE_MEMORY] = -margin.spareMemory();
        measures[MOST_SPARE_VCORES] = -margin.spareVcores();
        measures[PER_MEBIBYTE] = margin.perMebibyte();
        measures[PER_VCORE] = margin.perVcore();
        measures[LIMIT] = margin.limit();
    }

    private boolean isShortOfVcores(Resources capacity) {
        return free.vcores() * capacity.memory() <= free.memory() * capacity.vcores();
    }

    private int numberOf(Kind kind) {
        Integer number = numbers.get(kind);
        if (number != null || kinds.size() == MOST_KINDS) {
            return number == null ? OTHER_KIND : number;
        }
        kinds.add(kind);
        numbers.put(kind, OTHER_KIND + kinds.size());
        return OTHER_KIND + kinds.size();
    }

    @Override
    public double floor(double[] least, Resources shape) {
        double before = -least[MOST_STRANDED];
        double change = DeviceShape.hasDevices(shape) ? -before : beyondMargin(least, shape);
        if (least[KIND] > OTHER_KIND && least[KIND] == -least[MOST_KIND]) {
            Kind kind = kinds.get((int) least[KIND] - OTHER_KIND - 1);
            free.of(kind.freeDevices, (long) -least[MOST_MEMORY], (long) -least[MOST_VCORES])
                    .take(shape);
            change = Math.max(change, kind.stranding.of(free) - before);
        }
        return least[FULLNESS] + change;
    }

    private static double beyondMargin(double[] least, Resources shape) {
        double byMemory = ((double) shape.memory() + least[MOST_SPARE_MEMORY]) * least[PER_MEBIBYTE];
        double byVcores = ((double) shape.vcores() + least[MOST_SPARE_VCORES]) * least[PER_VCORE];
        return Math.max(0, Math.min(least[LIMIT], Math.max(byMemory, byVcores)) * (1 - SLACK) - SLACK);
    }
}
