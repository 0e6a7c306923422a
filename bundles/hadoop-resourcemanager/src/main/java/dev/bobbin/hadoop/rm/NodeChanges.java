package dev.bobbin.hadoop.rm;

import dev.bobbin.api.cluster.NodeId;
import dev.bobbin.cluster.ClusterLoop;
import dev.bobbin.hadoop.rm.calls.Messages;
import dev.bobbin.hadoop.rm.tracker.Membership;
import dev.bobbin.hadoop.rm.tracker.NodeSizes;
import dev.bobbin.hadoop.wire.Ids;
import dev.bobbin.hadoop.wire.ResourceCodec;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.OptionalInt;
import java.util.Set;
import org.apache.hadoop.yarn.exceptions.YarnException;
import org.apache.hadoop.yarn.proto.YarnProtos.NodeResourceMapProto;
import org.apache.hadoop.yarn.proto.YarnProtos.ResourceOptionProto;
import org.apache.hadoop.yarn.proto.YarnServerResourceManagerServiceProtos.CheckForDecommissioningNodesResponseProto;
import org.apache.hadoop.yarn.proto.YarnServerResourceManagerServiceProtos.DecommissionTypeProto;
import org.apache.hadoop.yarn.proto.YarnServerResourceManagerServiceProtos.RefreshNodesRequestProto;
import org.apache.hadoop.yarn.proto.YarnServerResourceManagerServiceProtos.RefreshNodesResourcesResponseProto;
import org.apache.hadoop.yarn.proto.YarnServerResourceManagerServiceProtos.RefreshNodesResponseProto;
import org.apache.hadoop.yarn.proto.YarnServerResourceManagerServiceProtos.UpdateNodeResourceRequestProto;
import org.apache.hadoop.yarn.proto.YarnServerResourceManagerServiceProtos.UpdateNodeResourceResponseProto;

/** The administrators' calls that decommission and resize nodes. */
record NodeChanges(ClusterLoop kernel, Membership membership, ResourceCodec resources) {
    RefreshNodesResponseProto refresh(RefreshNodesRequestProto request) {
        if (request.getDecommissionType() == DecommissionTypeProto.FORCEFUL) {
            kernel.run(k -> k.nodeControl().draining().forEach(k.nodeControl()::decommission));
        } else {
            membership.refresh(
                    request.getDecommissionType() == DecommissionTypeProto.GRACEFUL,
                    request.hasDecommissionTimeout()
                            ? OptionalInt.of(request.getDecommissionTimeout())
                            : OptionalInt.empty());
        }
        return RefreshNodesResponseProto.getDefaultInstance();
    }

    CheckForDecommissioningNodesResponseProto draining() {
        return CheckForDecommissioningNodesResponseProto.newBuilder()
                .addAllDecommissioningNodes(kernel.call(k -> k.nodeControl().draining()).stream()
                        .map(Ids::proto)
                        .toList())
                .build();
    }

    RefreshNodesResourcesResponseProto refreshSizes() {
        membership.use(membership.readSizes());
        return RefreshNodesResourcesResponseProto.getDefaultInstance();
    }

    /** Changes all the nodes or, if one is unknown, none. */
    UpdateNodeResourceResponseProto resize(UpdateNodeResourceRequestProto request) throws YarnException {
        Map<NodeId, NodeSizes.Size> sizes = new LinkedHashMap<>();
        for (NodeResourceMapProto change : request.getNodeResourceMapList()) {
            ResourceOptionProto option = change.getResourceOption();
            long timeout = option.hasOverCommitTimeout() ? option.getOverCommitTimeout() : -1;
            sizes.put(
                    Ids.of(change.getNodeId()),
                    NodeSizes.Size.of(new Messages(resources).size(option.getResource()), timeout));
        }
        Set<NodeId> members = Set.copyOf(kernel.call(k -> k.nodeControl().members()));
        for (NodeId node : sizes.keySet()) {
            if (!members.contains(node)) {
                throw new YarnException("The cluster has no live node " + node + ". See: yarn node -list");
            }
        }
        kernel.run(k -> sizes.forEach((node, size) -> size.applyTo(k, node)));
        return UpdateNodeResourceResponseProto.getDefaultInstance();
    }
}
