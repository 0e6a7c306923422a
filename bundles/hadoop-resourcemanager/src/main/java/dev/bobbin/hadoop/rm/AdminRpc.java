package dev.bobbin.hadoop.rm;

import dev.bobbin.api.settings.ConfigurationException;
import dev.bobbin.daemon.security.Identities;
import dev.bobbin.hadoop.rm.calls.CallTable;
import dev.bobbin.hadoop.rm.calls.Messages;
import dev.bobbin.hadoop.rm.calls.RpcCaller;
import dev.bobbin.resourcemanager.history.ChangeRequest;
import dev.bobbin.resourcemanager.policy.RefreshService;
import dev.bobbin.resourcemanager.port.ManagerServices;
import org.apache.hadoop.thirdparty.protobuf.BlockingService;
import org.apache.hadoop.yarn.exceptions.YarnException;
import org.apache.hadoop.yarn.proto.ResourceManagerAdministrationProtocol.ResourceManagerAdministrationProtocolService;
import org.apache.hadoop.yarn.proto.YarnServerResourceManagerServiceProtos.AddToClusterNodeLabelsRequestProto;
import org.apache.hadoop.yarn.proto.YarnServerResourceManagerServiceProtos.CheckForDecommissioningNodesRequestProto;
import org.apache.hadoop.yarn.proto.YarnServerResourceManagerServiceProtos.GetGroupsForUserRequestProto;
import org.apache.hadoop.yarn.proto.YarnServerResourceManagerServiceProtos.GetGroupsForUserResponseProto;
import org.apache.hadoop.yarn.proto.YarnServerResourceManagerServiceProtos.NodesToAttributesMappingRequestProto;
import org.apache.hadoop.yarn.proto.YarnServerResourceManagerServiceProtos.RefreshAdminAclsRequestProto;
import org.apache.hadoop.yarn.proto.YarnServerResourceManagerServiceProtos.RefreshClusterMaxPriorityRequestProto;
import org.apache.hadoop.yarn.proto.YarnServerResourceManagerServiceProtos.RefreshNodesRequestProto;
import org.apache.hadoop.yarn.proto.YarnServerResourceManagerServiceProtos.RefreshNodesResourcesRequestProto;
import org.apache.hadoop.yarn.proto.YarnServerResourceManagerServiceProtos.RefreshQueuesRequestProto;
import org.apache.hadoop.yarn.proto.YarnServerResourceManagerServiceProtos.RefreshServiceAclsRequestProto;
import org.apache.hadoop.yarn.proto.YarnServerResourceManagerServiceProtos.RefreshSuperUserGroupsConfigurationRequestProto;
import org.apache.hadoop.yarn.proto.YarnServerResourceManagerServiceProtos.RefreshUserToGroupsMappingsRequestProto;
import org.apache.hadoop.yarn.proto.YarnServerResourceManagerServiceProtos.RemoveFromClusterNodeLabelsRequestProto;
import org.apache.hadoop.yarn.proto.YarnServerResourceManagerServiceProtos.ReplaceLabelsOnNodeRequestProto;
import org.apache.hadoop.yarn.proto.YarnServerResourceManagerServiceProtos.UpdateNodeResourceRequestProto;

/** Serves {@code yarn rmadmin}. */
record AdminRpc(ManagerServices services, Messages messages, Identities identities, SecurityRules security) {
    /** What is read again of the rules for callers. */
    interface SecurityRules {
        void refreshProxyUsers();

        void refreshServicePolicy();
    }

    @FunctionalInterface
    private interface Change<R> {
        void make(R request) throws YarnException;
    }

    BlockingService calls() {
        NodeAdminRpc nodes = new NodeAdminRpc(services.nodeAdmin(), messages);
        LabelAdminRpc labels = new LabelAdminRpc(services.labels());
        RefreshService settings = services.refresh();
        return new CallTable(ResourceManagerAdministrationProtocolService.newReflectiveBlockingService(null))
                .on(GetGroupsForUserRequestProto.class, this::groups)
                .on(CheckForDecommissioningNodesRequestProto.class, request -> nodes.draining())
                .onCommand(UpdateNodeResourceRequestProto.class, guarded("resize nodes", nodes::resize))
                .onCommand(AddToClusterNodeLabelsRequestProto.class, guarded("add node labels", labels::add))
                .onCommand(RemoveFromClusterNodeLabelsRequestProto.class, guarded("remove node labels", labels::remove))
                .onCommand(ReplaceLabelsOnNodeRequestProto.class, guarded("label nodes", labels::replace))
                .onCommand(NodesToAttributesMappingRequestProto.class, guarded("change node attributes", labels::map))
                .onCommand(RefreshNodesRequestProto.class, guarded("refresh the nodes", nodes::refresh))
                .onCommand(
                        RefreshNodesResourcesRequestProto.class,
                        refresh("the sizes of nodes", services.nodeAdmin()::refreshSizes))
                .onCommand(RefreshQueuesRequestProto.class, refresh("the queues", this::refreshQueues))
                .onCommand(
                        RefreshAdminAclsRequestProto.class,
                        refresh("the administrators", settings::refreshAdministrators))
                .onCommand(
                        RefreshClusterMaxPriorityRequestProto.class,
                        refresh("the maximum priority", settings::refreshMaxPriority))
                .onCommand(
                        RefreshUserToGroupsMappingsRequestProto.class,
                        refresh("the users' groups", identities::forgetGroups))
                .onCommand(
                        RefreshSuperUserGroupsConfigurationRequestProto.class,
                        refresh("the proxy users", security::refreshProxyUsers))
                .onCommand(
                        RefreshServiceAclsRequestProto.class,
                        refresh("hadoop-policy.xml", security::refreshServicePolicy));
    }

    private void refreshQueues() {
        services.refresh().refresh(ChangeRequest.by(RpcCaller.requester().name()));
    }

    private <R> CallTable.Command<R> refresh(String subject, Runnable action) {
        return guarded("refresh " + subject, request -> action.run());
    }

    private <R> CallTable.Command<R> guarded(String operation, Change<R> change) {
        return request -> {
            try {
                services.clients().access().asAdministrator(RpcCaller.requester(), operation, () -> {
                    change.make(request);
                    return true;
                });
            } catch (ConfigurationException e) {
                throw new YarnException("The refresh was refused, and nothing has changed:\n" + e.getMessage());
            }
        };
    }

    private GetGroupsForUserResponseProto groups(GetGroupsForUserRequestProto request) throws YarnException {
        if (request.getUser().isEmpty()) {
            throw new YarnException("The request names no user");
        }
        return GetGroupsForUserResponseProto.newBuilder()
                .addAllGroups(identities.user(request.getUser()).groups())
                .build();
    }
}
