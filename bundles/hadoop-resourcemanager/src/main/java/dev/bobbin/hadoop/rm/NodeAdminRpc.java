package dev.bobbin.hadoop.rm;

import dev.bobbin.api.cluster.NodeId;
import dev.bobbin.hadoop.rm.calls.Messages;
import dev.bobbin.hadoop.wire.Ids;
import dev.bobbin.resourcemanager.membership.Membership;
import dev.bobbin.resourcemanager.membership.NodeSize;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.OptionalInt;
import org.apache.hadoop.yarn.exceptions.YarnException;
import org.apache.hadoop.yarn.proto.YarnProtos.NodeResourceMapProto;
import org.apache.hadoop.yarn.proto.YarnProtos.ResourceOptionProto;
import org.apache.hadoop.yarn.proto.YarnServerResourceManagerServiceProtos.CheckForDecommissioningNodesResponseProto;
import org.apache.hadoop.yarn.proto.YarnServerResourceManagerServiceProtos.DecommissionTypeProto;
import org.apache.hadoop.yarn.proto.YarnServerResourceManagerServiceProtos.RefreshNodesRequestProto;
import org.apache.hadoop.yarn.proto.YarnServerResourceManagerServiceProtos.UpdateNodeResourceRequestProto;

/** The administrators' calls that decommission and resize nodes. */
record NodeAdminRpc(Membership nodes, Messages messages) {
    void refresh(RefreshNodesRequestProto request) {
        if (request.getDecommissionType() == DecommissionTypeProto.FORCEFUL) {
            nodes.decommissionDraining();
        } else {
            nodes.refreshHosts(
                    request.getDecommissionType() == DecommissionTypeProto.GRACEFUL,
                    request.hasDecommissionTimeout()
                            ? OptionalInt.of(request.getDecommissionTimeout())
                            : OptionalInt.empty());
        }
    }

    CheckForDecommissioningNodesResponseProto draining() {
        return CheckForDecommissioningNodesResponseProto.newBuilder()
                .addAllDecommissioningNodes(
                        nodes.draining().stream().map(Ids::proto).toList())
                .build();
    }

    void resize(UpdateNodeResourceRequestProto request) throws YarnException {
        Map<NodeId, NodeSize> sizes = new LinkedHashMap<>();
        for (NodeResourceMapProto change : request.getNodeResourceMapList()) {
            ResourceOptionProto option = change.getResourceOption();
            long timeout = option.hasOverCommitTimeout() ? option.getOverCommitTimeout() : -1;
            sizes.put(Ids.of(change.getNodeId()), NodeSize.of(messages.size(option.getResource()), timeout));
        }
        nodes.resize(sizes);
    }
}
