package dev.bobbin.hadoop.wire;

import org.apache.hadoop.yarn.proto.YarnProtos.ResourceUtilizationProto;
import org.apache.hadoop.yarn.proto.YarnProtos.StringFloatMapProto;

/**
 * How a node says that it can start no container, and keeps those that run. Hadoop's only word for that is "unhealthy", which
 * ends them. So this is a custom entry in the node's utilisation, which a stock ResourceManager ignores.
 */
public final class NoNewContainers {
    private static final StringFloatMapProto ENTRY = StringFloatMapProto.newBuilder()
            .setKey("bobbin.no-new-containers")
            .setValue(1)
            .build();

    private NoNewContainers() {}

    public static ResourceUtilizationProto announce(ResourceUtilizationProto node) {
        return node.toBuilder().addCustomResources(ENTRY).build();
    }

    public static boolean isAnnounced(ResourceUtilizationProto node) {
        return node.getCustomResourcesList().contains(ENTRY);
    }
}
