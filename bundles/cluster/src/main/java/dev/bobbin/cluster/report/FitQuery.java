package dev.bobbin.cluster.report;

import dev.bobbin.api.queue.User;
import dev.bobbin.api.resource.GpuNeeds;
import dev.bobbin.api.resource.Resources;
import java.util.List;
import java.util.Optional;

/**
 * A job that someone might submit.
 *
 * @param queue empty for the default
 * @param master the size of its master; empty for an unmanaged one
 * @param gpuNeeds of each container that has GPUs
 */
public record FitQuery(
        User user,
        String queue,
        Optional<String> partition,
        Optional<Resources> master,
        List<Group> groups,
        GpuNeeds gpuNeeds) {
    /** The most containers that a query may have, and that are counted in the largest job. */
    public static final int MAX_CONTAINERS = 20_000;

    public static final int MAX_GROUPS = 64;

    public FitQuery {
        groups = List.copyOf(groups);
    }

    /** A job that takes any GPUs. */
    public FitQuery(
            User user, String queue, Optional<String> partition, Optional<Resources> master, List<Group> groups) {
        this(user, queue, partition, master, groups, GpuNeeds.NONE);
    }

    /** Some containers of one size. */
    public record Group(Resources size, int count) {}
}
