package dev.bobbin.client.model;

/**
 * One run of an application's master.
 *
 * @param container the master's, like the node; empty if it has none
 */
public record AttemptInfo(
        String id, String state, String container, String node, long startedAt, long finishedAt, String diagnostics) {}
