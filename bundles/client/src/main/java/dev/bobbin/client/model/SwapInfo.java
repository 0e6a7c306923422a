package dev.bobbin.client.model;

import java.util.List;

/**
 * A change of policy that has taken place.
 *
 * @param pauseMillis the longest that it kept the scheduling thread at a time
 */
public record SwapInfo(
        String kind, String name, String version, String previous, double pauseMillis, List<String> warnings) {}
