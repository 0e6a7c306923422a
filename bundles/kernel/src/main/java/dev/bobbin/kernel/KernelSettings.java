package dev.bobbin.kernel;

import dev.bobbin.api.resource.ResourceTypes;
import java.time.Duration;

/**
 * The settings that the kernel reads.
 *
 * @param hangLimit how long a policy may hold up the kernel's thread
 * @param stallLimit how long a policy may go on proposing the impossible, or placing nothing although work fits
 * @param halfLife that of decayed service
 */
public record KernelSettings(
        ResourceTypes resourceTypes,
        HeartbeatInterval heartbeatInterval,
        Duration hangLimit,
        Duration stallLimit,
        Duration halfLife) {
    public static final String HANG_LIMIT = "bobbin.policy.hang-ms";
    public static final String STALL_LIMIT = "bobbin.policy.stall-ms";
}
