package dev.bobbin.client.model;

import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * A change of policy that has taken place.
 *
 * @param previousVersion empty for the fallback; null from a ResourceManager of an earlier version
 * @param pauseMillis the longest that it kept the scheduling thread at a time
 */
public record SwapInfo(
        String kind,
        String name,
        String version,
        String previous,
        @Nullable String previousVersion,
        double pauseMillis,
        List<String> warnings) {}
