package dev.bobbin.cluster.report;

import dev.bobbin.kernel.protocol.Grant;

/**
 * A live container.
 *
 * @param isRunning whether its node has reported it
 */
public record ContainerReport(Grant grant, boolean isRunning) {}
