package dev.bobbin.hadoop.rm;

import dev.bobbin.api.settings.ConfigurationException;
import dev.bobbin.daemon.security.Identities;
import dev.bobbin.hadoop.rm.calls.CallTable;
import dev.bobbin.hadoop.rm.calls.Messages;
import dev.bobbin.hadoop.rm.calls.RpcCaller;
import dev.bobbin.resourcemanager.history.ChangeRequest;
import dev.bobbin.resourcemanager.service.ManagerServices;
import dev.bobbin.resourcemanager.service.RefreshService;
import org.apache.hadoop.thirdparty.protobuf.BlockingService;
import org.apache.hadoop.thirdparty.protobuf.Message;
import org.apache.hadoop.yarn.exceptions.YarnException;
import org.apache.hadoop.yarn.proto.ResourceManagerAdministrationProtocol.ResourceManagerAdministrationProtocolService;
import org.apache.hadoop.yarn.proto.YarnServerResourceManagerServiceProtos.AddToClusterNodeLabelsRequestProto;
import org.apache.hadoop.yarn.proto.YarnServerResourceManagerServiceProtos.CheckForDecommissioningNodesRequestProto;
import org.apache.hadoop.yarn.proto.YarnServerResourceManagerServiceProtos.GetGroupsForUserRequestProto;
import org.apache.hadoop.yarn.proto.YarnServerResourceManagerServiceProtos.GetGroupsForUserResponseProto;
import org.apache.hadoop.yarn.proto.YarnServerResourceManagerServiceProtos.NodesToAttributesMappingRequestProto;
import org.apache.hadoop.yarn.proto.YarnServerResourceManagerServiceProtos.RefreshAdminAclsRequestProto;
import org.apache.hadoop.yarn.proto.YarnServerResourceManagerServiceProtos.RefreshAdminAclsResponseProto;
import org.apache.hadoop.yarn.proto.YarnServerResourceManagerServiceProtos.RefreshClusterMaxPriorityRequestProto;
import org.apache.hadoop.yarn.proto.YarnServerResourceManagerServiceProtos.RefreshClusterMaxPriorityResponseProto;
import org.apache.hadoop.yarn.proto.YarnServerResourceManagerServiceProtos.RefreshNodesRequestProto;
import org.apache.hadoop.yarn.proto.YarnServerResourceManagerServiceProtos.RefreshNodesResourcesRequestProto;
import org.apache.hadoop.yarn.proto.YarnServerResourceManagerServiceProtos.RefreshQueuesRequestProto;
import org.apache.hadoop.yarn.proto.YarnServerResourceManagerServiceProtos.RefreshQueuesResponseProto;
import org.apache.hadoop.yarn.proto.YarnServerResourceManagerServiceProtos.RefreshServiceAclsRequestProto;
import org.apache.hadoop.yarn.proto.YarnServerResourceManagerServiceProtos.RefreshServiceAclsResponseProto;
import org.apache.hadoop.yarn.proto.YarnServerResourceManagerServiceProtos.RefreshSuperUserGroupsConfigurationRequestProto;
import org.apache.hadoop.yarn.proto.YarnServerResourceManagerServiceProtos.RefreshSuperUserGroupsConfigurationResponseProto;
import org.apache.hadoop.yarn.proto.YarnServerResourceManagerServiceProtos.RefreshUserToGroupsMappingsRequestProto;
import org.apache.hadoop.yarn.proto.YarnServerResourceManagerServiceProtos.RefreshUserToGroupsMappingsResponseProto;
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
        Message make(R request) throws YarnException;
    }

    BlockingService calls() {
        NodeAdminRpc nodes = new NodeAdminRpc(services.nodeAdmin(), messages);
        LabelAdminRpc labels = new LabelAdminRpc(services.labels());
        RefreshService refresher = services.refresh();
        return new CallTable(ResourceManagerAdministrationProtocolService.newReflectiveBlockingService(null))
                .on(
                        RefreshSuperUserGroupsConfigurationRequestProto.class,
                        refresh(
                                "the proxy users",
                                security::refreshProxyUsers,
                                RefreshSuperUserGroupsConfigurationResponseProto.getDefaultInstance()))
                .on(
                        RefreshServiceAclsRequestProto.class,
                        refresh(
                                "hadoop-policy.xml",
                                security::refreshServicePolicy,
                                RefreshServiceAclsResponseProto.getDefaultInstance()))
                .on(GetGroupsForUserRequestProto.class, this::groups)
                .on(RefreshNodesRequestProto.class, guarded("refresh the nodes", nodes::refresh))
                .on(CheckForDecommissioningNodesRequestProto.class, request -> nodes.draining())
                .on(UpdateNodeResourceRequestProto.class, guarded("resize nodes", nodes::resize))
                .on(
                        RefreshNodesResourcesRequestProto.class,
                        guarded("refresh the sizes of nodes", request -> nodes.refreshSizes()))
                .on(AddToClusterNodeLabelsRequestProto.class, guarded("add node labels", labels::add))
                .on(RemoveFromClusterNodeLabelsRequestProto.class, guarded("remove node labels", labels::remove))
                .on(ReplaceLabelsOnNodeRequestProto.class, guarded("label nodes", labels::replace))
                .on(NodesToAttributesMappingRequestProto.class, guarded("change node attributes", labels::map))
                .on(
                        RefreshQueuesRequestProto.class,
                        refresh(
                                "the queues",
                                () -> refresher.refresh(
                                        ChangeRequest.by(RpcCaller.requester().name())),
                                RefreshQueuesResponseProto.getDefaultInstance()))
                .on(
                        RefreshAdminAclsRequestProto.class,
                        refresh(
                                "the administrators",
                                refresher::refreshAdministrators,
                                RefreshAdminAclsResponseProto.getDefaultInstance()))
                .on(
                        RefreshClusterMaxPriorityRequestProto.class,
                        refresh(
                                "the maximum priority",
                                refresher::refreshMaxPriority,
                                RefreshClusterMaxPriorityResponseProto.getDefaultInstance()))
                .on(
                        RefreshUserToGroupsMappingsRequestProto.class,
                        refresh(
                                "the users' groups",
                                identities::forgetGroups,
                                RefreshUserToGroupsMappingsResponseProto.getDefaultInstance()));
    }

    private <R> CallTable.Handler<R> refresh(String subject, Runnable action, Message done) {
        return guarded("refresh " + subject, request -> {
            action.run();
            return done;
        });
    }

    private <R> CallTable.Handler<R> guarded(String operation, Change<R> change) {
        return request -> {
            try {
                return services.admin().perform(RpcCaller.requester(), operation, () -> change.make(request));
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
