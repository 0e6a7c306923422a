package dev.bobbin.api.ranker;

import dev.bobbin.api.resource.Resources;
import java.util.List;

/** A histogram of the shapes that a partition has recently been asked for, most frequent first. Of very many, it leaves out the rare ones. */
public record Demand(List<Entry> entries) {
    /** Before anything has been asked for. */
    public static final Demand NONE = new Demand(List.of());

    public Demand {
        entries = List.copyOf(entries);
    }

    /** A shape, and its fraction of the containers asked for. */
    public record Entry(Resources shape, double frequency) {}
}
