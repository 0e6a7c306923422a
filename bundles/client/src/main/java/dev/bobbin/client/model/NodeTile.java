package dev.bobbin.client.model;

import java.math.BigDecimal;
import java.util.List;
import java.util.Map;

/**
 * As much of a node as a map shows.
 *
 * @param percent how full it is, by the resource of which it has least left
 * @param devices each custom resource that it has, as what is used and what is offered. A shared GPU counts as the fraction that is held
 * @param warning the start of its health report, which tells of failed devices and disks while it runs too
 */
public record NodeTile(
        String id,
        String state,
        String rack,
        String partition,
        int percent,
        Map<String, List<BigDecimal>> devices,
        String warning) {}
