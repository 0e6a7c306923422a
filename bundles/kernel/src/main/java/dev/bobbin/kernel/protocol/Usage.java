package dev.bobbin.kernel.protocol;

import dev.bobbin.api.resource.Resources;

/** What is held, waited for and reserved, in resources and in containers. */
public record Usage(
        Resources used,
        int containers,
        Resources pending,
        long pendingContainers,
        Resources reserved,
        int reservedContainers) {
    public static final Usage NONE = new Usage(Resources.NONE, 0, Resources.NONE, 0, Resources.NONE, 0);

    public Usage plus(Usage other) {
        return new Usage(
                used.plus(other.used),
                containers + other.containers,
                pending.plus(other.pending),
                pendingContainers + other.pendingContainers,
                reserved.plus(other.reserved),
                reservedContainers + other.reservedContainers);
    }
}
