package dev.bobbin.cluster.report;

import dev.bobbin.api.resource.Resources;
import dev.bobbin.kernel.protocol.Usage;
import java.util.List;

/**
 * A partition in figures.
 *
 * @param name empty for the default
 * @param nodes the usable ones
 * @param borrowed the part of its usage that is unlabelled work
 * @param devices for each custom resource type of which it has any
 */
public record PartitionReport(
        String name,
        boolean isExclusive,
        int nodes,
        Resources total,
        Usage usage,
        Resources borrowed,
        List<Devices> devices) {
    /**
     * The devices of one type. Shared GPUs count as fractions.
     *
     * @param stranded the part of {@code free} that no recently asked shape could use, for lack of memory or vcores
     */
    public record Devices(String type, double allocated, double free, double stranded) {}
}
