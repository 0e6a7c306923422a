package dev.bobbin.resourcemanager.policy;

import dev.bobbin.host.AvailablePlugin;
import java.time.Duration;
import java.util.List;

/**
 * A change of policy that has taken place.
 *
 * @param previous the name of the policy that it replaced
 * @param pause the longest that the kernel's thread was kept from other calls, during the snapshot or the flip
 */
public record PolicySwap(AvailablePlugin adopted, String previous, Duration pause, List<String> warnings) {}
