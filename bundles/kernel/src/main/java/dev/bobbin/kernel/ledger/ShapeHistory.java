package dev.bobbin.kernel.ledger;

import dev.bobbin.api.ranker.Demand;
import dev.bobbin.api.resource.Resources;
import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.IntSupplier;
import java.util.stream.Stream;

/** The shapes that a partition has recently been asked for. It ages by asks, not by time, so a quiet night erases nothing. */
public final class ShapeHistory {
    private static final int MAX_PUBLISHED = 128;
    /** So many of those places go to shapes with devices, which may be rare among thousands of others and still matter most. */
    private static final int PLACES_FOR_DEVICES = MAX_PUBLISHED / 2;
    /** Past this many shapes, the rarer half are forgotten. */
    private static final int MAX_REMEMBERED = 8192;
    /** All weights halve when this many containers have been counted. */
    private static final double WINDOW = 20_000;
    /** One huge ask counts for no more than this, so that it cannot flush out all the others. */
    private static final int MAX_WEIGHT_OF_ONE_ASK = 1000;
    /** Publishing may cost a ranker all its indexes, so it is considered only when this fraction of the weight is new. */
    private static final double NOTABLE_NEW_WEIGHT = 0.25;
    /** Even then, this fraction of the weight must have moved between shapes. */
    private static final double NOTABLE_SHIFT = 0.05;
    /** In a large cluster it waits for this many containers a node too, which bounds each one's part in the cost. */
    private static final int CONTAINERS_PER_NODE = 10;

    private static final Comparator<Count> COMMONEST_FIRST = (one, other) -> Double.compare(other.weight, one.weight);

    private static final class Count {
        final Resources shape;
        double weight;

        Count(Resources shape) {
            this.shape = shape;
        }

        boolean hasDevices() {
            return shape.length() > Resources.VCORES + 1;
        }
    }

    private final IntSupplier nodes;
    private final Map<Resources, Count> counts = new LinkedHashMap<>();
    private double total;
    private double unexamined;
    private long shapesWithDevices;
    /** A shape counts as new only while it is sure of a place, or a stream of them would have every node costed for every ask. */
    private boolean hasNewShape;

    private Demand published = Demand.NONE;

    ShapeHistory(IntSupplier nodes) {
        this.nodes = nodes;
    }

    /** Returns an equal shape, which all who ask for it can share. */
    Resources record(Resources shape, int containers) {
        Count count = counts.get(shape);
        if (count == null) {
            if (counts.size() == MAX_REMEMBERED) {
                forgetRarerHalf();
            }
            count = counts.computeIfAbsent(shape, Count::new);
            shapesWithDevices += count.hasDevices() ? 1 : 0;
            hasNewShape |=
                    counts.size() <= MAX_PUBLISHED || (count.hasDevices() && shapesWithDevices <= PLACES_FOR_DEVICES);
        }
        double weight = Math.min(containers, MAX_WEIGHT_OF_ONE_ASK);
        count.weight += weight;
        total += weight;
        unexamined += weight;
        if (total > WINDOW) {
            counts.values().forEach(each -> each.weight /= 2);
            total /= 2;
        }
        return count.shape;
    }

    private void forgetRarerHalf() {
        for (Count rare : commonestFirst().subList(MAX_REMEMBERED / 2, MAX_REMEMBERED)) {
            counts.remove(rare.shape);
            total -= rare.weight;
        }
    }

    private List<Count> commonestFirst() {
        return counts.values().stream().sorted(COMMONEST_FIRST).toList();
    }

    /** The same object for as long as the demand has not notably shifted. */
    public Demand demand() {
        if (hasNewShape
                || unexamined > Math.max(NOTABLE_NEW_WEIGHT * total, CONTAINERS_PER_NODE * (double) nodes.getAsInt())) {
            if (hasNewShape || shift() > NOTABLE_SHIFT) {
                published = summary();
            }
            unexamined = 0;
            hasNewShape = false;
        }
        return published;
    }

    private Demand summary() {
        List<Count> all = commonestFirst();
        return new Demand(Stream.concat(all.stream().filter(Count::hasDevices).limit(PLACES_FOR_DEVICES), all.stream())
                .distinct()
                .limit(MAX_PUBLISHED)
                .sorted(COMMONEST_FIRST)
                .map(count -> new Demand.Entry(count.shape, count.weight / total))
                .toList());
    }

    /** How much of their frequency the published shapes have lost, to one another and to the rest. */
    private double shift() {
        double lost = 0;
        double all = 0;
        for (Demand.Entry entry : published.entries()) {
            Count count = counts.get(entry.shape());
            lost += Math.max(0, entry.frequency() - (count == null ? 0 : count.weight / total));
            all += entry.frequency();
        }
        return lost / all;
    }

    /** Takes over another history's demand. */
    public void replace(Demand demand) {
        counts.clear();
        demand.entries()
                .forEach(
                        entry -> counts.computeIfAbsent(entry.shape(), Count::new).weight = entry.frequency() * WINDOW);
        shapesWithDevices = counts.values().stream().filter(Count::hasDevices).count();
        total = counts.isEmpty() ? 0 : WINDOW;
        unexamined = 0;
        hasNewShape = false;
        published = demand;
    }
}
