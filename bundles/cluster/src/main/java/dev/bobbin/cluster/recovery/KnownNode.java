package dev.bobbin.cluster.recovery;

import dev.bobbin.api.resource.Resources;
import dev.bobbin.cluster.report.NodeReport;
import dev.bobbin.kernel.protocol.NodeSpec;
import java.util.Optional;
import java.util.OptionalLong;

/**
 * A node that has registered.
 *
 * @param reported what it said of itself, without attributes, and with the most devices that it has had
 * @param departure how it went, if it has gone
 * @param drainsUntil when it is decommissioned at the latest, if that has begun
 * @param size what an administrator has put in the place of the amounts that it reports
 */
public record KnownNode(
        NodeSpec reported, Optional<NodeReport.State> departure, OptionalLong drainsUntil, Optional<Resources> size) {}
