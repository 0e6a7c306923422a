package dev.bobbin.client.model;

import java.util.Map;

/**
 * The properties from which the queues in force are made.
 *
 * @param obstacle why an edit can be previewed but not made; empty if it can
 * @param properties by their full names, with variables not expanded
 */
public record QueuePropertiesInfo(String obstacle, Map<String, String> properties) {}
