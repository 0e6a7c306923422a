package dev.bobbin.hadoop.rm;

import dev.bobbin.api.cluster.NodeId;
import dev.bobbin.hadoop.rm.calls.Messages;
import dev.bobbin.hadoop.wire.Ids;
import dev.bobbin.resourcemanager.service.NodeAdminService;
import dev.bobbin.resourcemanager.service.NodeSize;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.OptionalInt;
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
record NodeAdminRpc(NodeAdminService nodes, Messages messages) {
    RefreshNodesResponseProto refresh(RefreshNodesRequestProto request) {
        if (request.getDecommissionType() == DecommissionTypeProto.FORCEFUL) {
            nodes.decommissionDraining();
        } else {
            nodes.refreshHosts(
                    request.getDecommissionType() == DecommissionTypeProto.GRACEFUL,
                    request.hasDecommissionTimeout()
                            ? OptionalInt.of(request.getDecommissionTimeout())
                            : OptionalInt.empty());
        }
        return RefreshNodesResponseProto.getDefaultInstance();
    }

    CheckForDecommissioningNodesResponseProto draining() {
        return CheckForDecommissioningNodesResponseProto.newBuilder()
                .addAllDecommissioningNodes(
                        nodes.draining().stream().map(Ids::proto).toList())
                .build();
    }

    RefreshNodesResourcesResponseProto refreshSizes() {
        nodes.refreshSizes();
        return RefreshNodesResourcesResponseProto.getDefaultInstance();
    }

    UpdateNodeResourceResponseProto resize(UpdateNodeResourceRequestProto request) throws YarnException {
        Map<NodeId, NodeSize> sizes = new LinkedHashMap<>();
        for (NodeResourceMapProto change : request.getNodeResourceMapList()) {
            ResourceOptionProto option = change.getResourceOption();
            long timeout = option.hasOverCommitTimeout() ? option.getOverCommitTimeout() : -1;
            sizes.put(Ids.of(change.getNodeId()), NodeSize.of(messages.size(option.getResource()), timeout));
        }
        nodes.resize(sizes);
        return UpdateNodeResourceResponseProto.getDefaultInstance();
    }
}
