package dev.bobbin.cluster.protocol;

import dev.bobbin.api.resource.Resources;
import dev.bobbin.kernel.protocol.Grant;
import java.util.List;

/**
 * The answer to a master that registers.
 *
 * @param queue the full path
 * @param vcoresEnforced whether vcores limit what fits, besides memory
 * @param inherited the containers that earlier attempts left running
 */
public record Registration(String queue, Resources maximumAllocation, boolean vcoresEnforced, List<Grant> inherited) {}
