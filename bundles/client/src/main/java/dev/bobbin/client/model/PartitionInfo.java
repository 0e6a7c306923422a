package dev.bobbin.client.model;

import java.util.List;
import java.util.Map;

/**
 * A partition.
 *
 * @param name empty for the default
 * @param borrowed the part of {@code used} that is unlabelled work
 */
public record PartitionInfo(
        String name,
        boolean exclusive,
        int nodes,
        Map<String, Long> used,
        Map<String, Long> borrowed,
        Map<String, Long> capacity,
        List<Devices> devices) {
    /**
     * The devices of one type.
     *
     * @param stranded the part of {@code free} that lacks the memory or the vcores to be used
     */
    public record Devices(String type, double allocated, double free, double stranded) {}
}
