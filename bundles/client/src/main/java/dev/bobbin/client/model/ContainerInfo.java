package dev.bobbin.client.model;

import java.util.Map;

/** A live container. It is {@code running} once its node has reported it. */
public record ContainerInfo(
        String id, String node, Map<String, Long> size, boolean master, boolean running, long grantedAt) {}
