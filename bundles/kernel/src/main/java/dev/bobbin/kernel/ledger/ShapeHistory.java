package dev.bobbin.kernel.ledger;

import dev.bobbin.api.ranker.Demand;
import dev.bobbin.api.resource.Resources;
import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.function.IntSupplier;

/** The shapes that a partition has recently been asked for. It ages by asks, not by time, so a quiet night erases nothing. */
public final class ShapeHistory {
    private static final int MAX_SHAPES = 128;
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

    private final IntSupplier nodes;
    private final Map<Resources, Double> weights = new LinkedHashMap<>();
    private double total;
    private double unexamined;
    private boolean hasNewShape;
    private Demand published = Demand.NONE;

    ShapeHistory(IntSupplier nodes) {
        this.nodes = nodes;
    }

    void record(Resources shape, int containers) {
        if (!weights.containsKey(shape)) {
            hasNewShape = true;
            if (weights.size() == MAX_SHAPES) {
                Map.Entry<Resources, Double> rarest = Collections.min(weights.entrySet(), Map.Entry.comparingByValue());
                total -= rarest.getValue();
                weights.remove(rarest.getKey());
            }
        }
        double weight = Math.min(containers, MAX_WEIGHT_OF_ONE_ASK);
        weights.merge(shape, weight, Double::sum);
        total += weight;
        unexamined += weight;
        if (total > WINDOW) {
            weights.replaceAll((unused, before) -> before / 2);
            total /= 2;
        }
    }

    /** The same object for as long as the demand has not notably shifted. */
    public Demand demand() {
        if (hasNewShape
                || unexamined > Math.max(NOTABLE_NEW_WEIGHT * total, CONTAINERS_PER_NODE * (double) nodes.getAsInt())) {
            if (hasNewShape || shift() > NOTABLE_SHIFT) {
                published = new Demand(weights.entrySet().stream()
                        .sorted(Map.Entry.<Resources, Double>comparingByValue().reversed())
                        .map(entry -> new Demand.Entry(entry.getKey(), entry.getValue() / total))
                        .toList());
            }
            unexamined = 0;
            hasNewShape = false;
        }
        return published;
    }

    /** How much frequency the published shapes have lost to one another. */
    private double shift() {
        return published.entries().stream()
                .mapToDouble(entry -> Math.max(0, entry.frequency() - weights.getOrDefault(entry.shape(), 0.0) / total))
                .sum();
    }

    /** Takes over another history's demand. */
    public void replace(Demand demand) {
        weights.clear();
        demand.entries().forEach(entry -> weights.put(entry.shape(), entry.frequency() * WINDOW));
        total = weights.isEmpty() ? 0 : WINDOW;
        unexamined = 0;
        hasNewShape = false;
        published = demand;
    }
}
