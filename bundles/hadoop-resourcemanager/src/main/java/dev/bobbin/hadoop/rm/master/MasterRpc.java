package dev.bobbin.hadoop.rm.master;

import dev.bobbin.api.cluster.AttemptId;
import dev.bobbin.api.placement.Constraint;
import dev.bobbin.api.resource.Resources;
import dev.bobbin.cluster.protocol.Allocation;
import dev.bobbin.cluster.protocol.MasterUpdate;
import dev.bobbin.cluster.report.FinalStatus;
import dev.bobbin.cluster.report.MasterAddress;
import dev.bobbin.cluster.report.NodeReport;
import dev.bobbin.hadoop.rm.calls.CallTable;
import dev.bobbin.hadoop.rm.calls.Messages;
import dev.bobbin.hadoop.rm.tokens.ClientTokens;
import dev.bobbin.hadoop.wire.Ids;
import dev.bobbin.hadoop.wire.RpcServer;
import dev.bobbin.kernel.protocol.AskRow;
import dev.bobbin.kernel.protocol.Completion;
import dev.bobbin.kernel.protocol.Grant;
import dev.bobbin.resourcemanager.master.MasterRegistry;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import org.apache.hadoop.thirdparty.protobuf.BlockingService;
import org.apache.hadoop.yarn.exceptions.InvalidResourceRequestException;
import org.apache.hadoop.yarn.exceptions.YarnException;
import org.apache.hadoop.yarn.proto.ApplicationMasterProtocol.ApplicationMasterProtocolService;
import org.apache.hadoop.yarn.proto.YarnProtos.ContainerStateProto;
import org.apache.hadoop.yarn.proto.YarnProtos.ContainerStatusProto;
import org.apache.hadoop.yarn.proto.YarnProtos.NodeUpdateTypeProto;
import org.apache.hadoop.yarn.proto.YarnProtos.PreemptionContainerProto;
import org.apache.hadoop.yarn.proto.YarnProtos.PreemptionContractProto;
import org.apache.hadoop.yarn.proto.YarnProtos.PreemptionMessageProto;
import org.apache.hadoop.yarn.proto.YarnProtos.PreemptionResourceRequestProto;
import org.apache.hadoop.yarn.proto.YarnProtos.ResourceRequestProto;
import org.apache.hadoop.yarn.proto.YarnProtos.SchedulingRequestProto;
import org.apache.hadoop.yarn.proto.YarnServiceProtos.AllocateRequestProto;
import org.apache.hadoop.yarn.proto.YarnServiceProtos.AllocateResponseProto;
import org.apache.hadoop.yarn.proto.YarnServiceProtos.FinishApplicationMasterRequestProto;
import org.apache.hadoop.yarn.proto.YarnServiceProtos.FinishApplicationMasterResponseProto;
import org.apache.hadoop.yarn.proto.YarnServiceProtos.RegisterApplicationMasterRequestProto;
import org.apache.hadoop.yarn.proto.YarnServiceProtos.RegisterApplicationMasterResponseProto;
import org.apache.hadoop.yarn.proto.YarnServiceProtos.UpdateContainerErrorProto;
import org.apache.hadoop.yarn.proto.YarnServiceProtos.UpdateContainerRequestProto;
import org.apache.hadoop.yarn.security.AMRMTokenIdentifier;

/** Serves ApplicationMasterProtocol. The caller is whoever its AMRM token names. */
public record MasterRpc(
        MasterRegistry masters, MasterSessions sessions, Messages messages, Optional<ClientTokens> clientTokens) {

    private static final int MOST_ROWS = 50_000;

    public BlockingService calls() {
        return new CallTable(ApplicationMasterProtocolService.newReflectiveBlockingService(null))
                .on(RegisterApplicationMasterRequestProto.class, this::register)
                .on(AllocateRequestProto.class, this::allocate)
                .on(FinishApplicationMasterRequestProto.class, this::finish);
    }

    private RegisterApplicationMasterResponseProto register(RegisterApplicationMasterRequestProto request)
            throws YarnException {
        Map<Set<String>, Constraint> constraints = SchedulingRequests.registered(request.getPlacementConstraintsList());
        AttemptId attempt = attempt(caller());
        MasterAddress address = new MasterAddress(request.getHost(), request.getRpcPort(), request.getTrackingUrl());
        RegisterApplicationMasterResponseProto response =
                sessions.of(attempt).register(() -> masters.register(attempt, address, constraints));
        return clientTokens
                .map(tokens -> response.toBuilder()
                        .setClientToAmTokenMasterKey(tokens.keyOf(attempt))
                        .build())
                .orElse(response);
    }

    private AllocateResponseProto allocate(AllocateRequestProto request) throws YarnException {
        AMRMTokenIdentifier caller = caller();
        AttemptId attempt = attempt(caller);
        List<UpdateContainerRequestProto> updates = request.getUpdateRequestsList();
        return sessions.of(attempt)
                .allocate(
                        request.getResponseId(),
                        caller.getKeyId(),
                        () -> masters.allocate(attempt, update(request)),
                        allocation -> describe(allocation, updates));
    }

    private MasterUpdate update(AllocateRequestProto request) throws YarnException {

        int rows = request.getAskCount() + request.getSchedulingRequestsCount();
        if (rows > MOST_ROWS) {
            throw new InvalidResourceRequestException(
                    "One call can have up to " + MOST_ROWS + " rows of asks, not " + rows + ".");
        }
        List<AskRow> asks = new ArrayList<>(request.getAskCount());
        for (ResourceRequestProto ask : request.getAskList()) {
            asks.add(messages.ask(ask));
        }
        for (SchedulingRequestProto ask : request.getSchedulingRequestsList()) {
            asks.add(SchedulingRequests.read(ask, messages));
        }
        return new MasterUpdate(
                request.getProgress(),
                asks,
                request.getReleaseList().stream().map(Ids::of).toList(),
                request.getBlacklistRequest().getBlacklistAdditionsList(),
                request.getBlacklistRequest().getBlacklistRemovalsList(),
                request.hasTrackingUrl() ? Optional.of(request.getTrackingUrl()) : Optional.empty());
    }

    private AllocateResponseProto.Builder describe(Allocation allocation, List<UpdateContainerRequestProto> updates) {
        AllocateResponseProto.Builder response = AllocateResponseProto.newBuilder()
                .setLimit(messages.resources().proto(allocation.headroom()))
                .setNumClusterNodes(allocation.clusterNodes())
                .setApplicationPriority(Messages.priority(allocation.priority()));
        for (Completion completion : allocation.completed()) {
            response.addCompletedContainerStatuses(ContainerStatusProto.newBuilder()
                    .setContainerId(Ids.proto(completion.id()))
                    .setState(ContainerStateProto.C_COMPLETE)
                    .setExitStatus(completion.exitStatus())
                    .setDiagnostics(completion.diagnostics()));
        }
        for (NodeReport node : allocation.changedNodes()) {
            response.addUpdatedNodes(messages.node(node).toBuilder()
                    .setNodeUpdateType(
                            switch (node.state()) {
                                case RUNNING -> NodeUpdateTypeProto.NODE_USABLE;
                                case DECOMMISSIONING -> NodeUpdateTypeProto.NODE_DECOMMISSIONING;
                                default -> NodeUpdateTypeProto.NODE_UNUSABLE;
                            }));
        }
        allocation
                .rejected()
                .forEach(rejection ->
                        response.addRejectedSchedulingRequests(SchedulingRequests.proto(rejection, messages)));
        if (!allocation.warned().isEmpty()) {
            response.setPreempt(preemption(allocation.warned()));
        }
        for (UpdateContainerRequestProto update : updates) {
            response.addUpdateErrors(UpdateContainerErrorProto.newBuilder()
                    .setUpdateRequest(update)
                    .setCurrentContainerVersion(0)
                    .setReason("Bobbin does not support updates of containers"));
        }
        return response;
    }

    /** The negotiable contract: the master may give up these containers, or others of the same sizes. */
    private PreemptionMessageProto preemption(List<Grant> warned) {
        PreemptionContractProto.Builder contract = PreemptionContractProto.newBuilder();
        Map<Resources, Integer> counts = new LinkedHashMap<>();
        for (Grant grant : warned) {
            contract.addContainer(PreemptionContainerProto.newBuilder().setId(Ids.proto(grant.id())));
            counts.merge(grant.size(), 1, Integer::sum);
        }
        counts.forEach((size, count) -> contract.addResource(PreemptionResourceRequestProto.newBuilder()
                .setResource(ResourceRequestProto.newBuilder()
                        .setPriority(Messages.priority(-1))
                        .setResourceName(AskRow.ANYWHERE)
                        .setCapability(messages.resources().proto(size))
                        .setNumContainers(count))));
        return PreemptionMessageProto.newBuilder().setContract(contract).build();
    }

    private FinishApplicationMasterResponseProto finish(FinishApplicationMasterRequestProto request) {
        AttemptId attempt = attempt(caller());
        FinalStatus status = switch (request.getFinalApplicationStatus()) {
            case APP_UNDEFINED -> FinalStatus.UNDEFINED;
            case APP_SUCCEEDED -> FinalStatus.SUCCEEDED;
            case APP_FAILED -> FinalStatus.FAILED;
            case APP_KILLED -> FinalStatus.KILLED;
            case APP_ENDED -> FinalStatus.ENDED;
        };
        masters.finish(attempt, status, request.getDiagnostics(), request.getTrackingUrl());
        return FinishApplicationMasterResponseProto.newBuilder()
                .setIsUnregistered(true)
                .build();
    }

    private static AMRMTokenIdentifier caller() {
        return RpcServer.callerToken(AMRMTokenIdentifier.class);
    }

    private static AttemptId attempt(AMRMTokenIdentifier token) {
        return Ids.of(token.getProto().getAppAttemptId());
    }
}
