package dev.bobbin.resourcemanager.policy;

import dev.bobbin.api.plugin.PluginKind;
import java.time.Duration;
import java.util.List;

/**
 * A change of policy that has taken place. For admission, names and versions are lists between commas.
 *
 * @param previous the name of the policy that it replaced
 * @param pause the longest that the kernel's thread was kept from other calls, during the snapshot or the flip
 */
public record PolicySwap(
        PluginKind kind,
        String name,
        String version,
        String previous,
        String previousVersion,
        Duration pause,
        List<String> warnings) {}
