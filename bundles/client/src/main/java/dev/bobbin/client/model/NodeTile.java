package dev.bobbin.client.model;

import java.util.List;
import java.util.Map;

/**
 * As much of a node as a map shows.
 *
 * @param percent how full it is, by the resource of which it has least left
 * @param devices each custom resource that it has, as what is used and what is offered
 */
public record NodeTile(
        String id, String state, String rack, String partition, int percent, Map<String, List<Long>> devices) {}
