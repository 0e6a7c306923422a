package dev.bobbin.client.model;

import java.util.Map;

/**
 * A node.
 *
 * @param httpAddress where it serves its logs, as {@code host:port}
 * @param partition empty for the default
 */
public record NodeInfo(
        String id,
        String state,
        String httpAddress,
        String rack,
        String partition,
        Map<String, String> attributes,
        int containers,
        Map<String, Long> used,
        Map<String, Long> capacity,
        String healthReport,
        long lastHeardAt,
        String version) {}
