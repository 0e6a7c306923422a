package dev.bobbin.client.model;

import java.util.Map;

/** A container's log files on a node, with their sizes in bytes. */
public record ContainerLogs(String container, Map<String, Long> files) {}
