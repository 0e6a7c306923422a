package dev.bobbin.cluster.report;

import dev.bobbin.api.resource.Resources;
import dev.bobbin.kernel.protocol.Usage;

/** What an application holds and wants in one partition. */
public record Holding(String partition, Usage usage, Resources usedByMasters) {}
