package dev.bobbin.resourcemanager.rollout;

import java.util.List;
import java.util.Optional;

/**
 * One version of a device plugin on a node.
 *
 * @param faults of any version of the plugin
 * @param work present if this version runs
 */
public record NodePlugin(
        String name, String bundle, String version, boolean isBuiltIn, List<String> faults, Optional<Work> work) {
    /**
     * What a version does.
     *
     * @param withheld the cause for each device that it has found and does not offer
     * @param isInUse whether a container holds one of its devices
     * @param containers empty on a node of an earlier release, which does not count them
     */
    public record Work(int offered, List<String> withheld, boolean isInUse, Optional<Tally> containers) {}

    /** For how many containers a version has readied devices, and for how many it has failed to. */
    public record Tally(long readied, long failed) {}
}
