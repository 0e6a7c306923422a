package dev.bobbin.hadoop.node.link;

import dev.bobbin.api.cluster.ContainerId;
import dev.bobbin.api.cluster.ExitStatus;
import dev.bobbin.hadoop.wire.Ids;
import dev.bobbin.hadoop.wire.ProtocolService;
import dev.bobbin.hadoop.wire.RpcServer;
import dev.bobbin.node.port.Bytes;
import dev.bobbin.node.port.ContainerManager;
import dev.bobbin.node.port.Exit;
import dev.bobbin.node.port.Launch;
import dev.bobbin.node.port.RefusedException;
import java.io.IOException;
import java.lang.reflect.UndeclaredThrowableException;
import java.security.PrivilegedExceptionAction;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.concurrent.locks.Lock;
import java.util.function.Consumer;
import java.util.function.Supplier;
import org.apache.hadoop.security.UserGroupInformation;
import org.apache.hadoop.security.token.SecretManager.InvalidToken;
import org.apache.hadoop.thirdparty.protobuf.ByteString;
import org.apache.hadoop.thirdparty.protobuf.Descriptors.MethodDescriptor;
import org.apache.hadoop.thirdparty.protobuf.Message;
import org.apache.hadoop.thirdparty.protobuf.RpcController;
import org.apache.hadoop.thirdparty.protobuf.ServiceException;
import org.apache.hadoop.yarn.exceptions.InvalidAuxServiceException;
import org.apache.hadoop.yarn.exceptions.YarnException;
import org.apache.hadoop.yarn.proto.ContainerManagementProtocol.ContainerManagementProtocolService;
import org.apache.hadoop.yarn.proto.YarnProtos.ContainerIdProto;
import org.apache.hadoop.yarn.proto.YarnProtos.ContainerLaunchContextProto;
import org.apache.hadoop.yarn.proto.YarnProtos.SerializedExceptionProto;
import org.apache.hadoop.yarn.proto.YarnProtos.StringBytesMapProto;
import org.apache.hadoop.yarn.proto.YarnSecurityTokenProtos.ContainerTokenIdentifierProto;
import org.apache.hadoop.yarn.proto.YarnServiceProtos.ContainerExceptionMapProto;
import org.apache.hadoop.yarn.proto.YarnServiceProtos.GetContainerStatusesRequestProto;
import org.apache.hadoop.yarn.proto.YarnServiceProtos.GetContainerStatusesResponseProto;
import org.apache.hadoop.yarn.proto.YarnServiceProtos.SignalContainerRequestProto;
import org.apache.hadoop.yarn.proto.YarnServiceProtos.SignalContainerResponseProto;
import org.apache.hadoop.yarn.proto.YarnServiceProtos.StartContainerRequestProto;
import org.apache.hadoop.yarn.proto.YarnServiceProtos.StartContainersRequestProto;
import org.apache.hadoop.yarn.proto.YarnServiceProtos.StartContainersResponseProto;
import org.apache.hadoop.yarn.proto.YarnServiceProtos.StopContainersRequestProto;
import org.apache.hadoop.yarn.proto.YarnServiceProtos.StopContainersResponseProto;
import org.apache.hadoop.yarn.security.NMTokenIdentifier;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Hadoop's ContainerManagementProtocol. A fault of one container goes in the answer; a bad token fails the whole call. */
final class ContainerService extends ProtocolService {
    private static final Logger LOG = LoggerFactory.getLogger(ContainerService.class);
    private static final Exit STOPPED =
            new Exit(ExitStatus.STOPPED_BY_MASTER, "Container killed by the ApplicationMaster.");

    /** The protocol's other calls, with what each is for. */
    private static final Map<String, String> UNSUPPORTED = Map.of(
            "increaseContainersResource", "resizing a container",
            "updateContainer", "resizing or promoting a container",
            "localize", "adding files to a running container",
            "getLocalizationStatuses", "reporting on localisation file by file",
            "reInitializeContainer", "upgrading a container in place",
            "rollbackLastReInitialization", "upgrading a container in place",
            "commitLastReInitialization", "upgrading a container in place",
            "restartContainer", "restarting a container in place");

    private final NodeTokenVerifier tokens;
    private final Supplier<ContainerManager> manager;

    private interface Action {
        void run() throws YarnException, RefusedException;
    }

    ContainerService(NodeTokenVerifier tokens, Supplier<ContainerManager> manager) {
        super(ContainerManagementProtocolService.newReflectiveBlockingService(null));
        this.tokens = tokens;
        this.manager = manager;
    }

    @Override
    public Message callBlockingMethod(MethodDescriptor method, RpcController controller, Message request)
            throws ServiceException {
        String call = method.getName();
        try {
            return switch (call) {
                case "startContainers" -> startAdmitted((StartContainersRequestProto) request);
                case "stopContainers" -> stop((StopContainersRequestProto) request);
                case "getContainerStatuses" -> statuses((GetContainerStatusesRequestProto) request);
                case "signalToContainer" -> signal((SignalContainerRequestProto) request);
                default ->
                    throw new YarnException(
                            "Bobbin's NodeManager does not support " + UNSUPPORTED.getOrDefault(call, call));
            };
        } catch (YarnException e) {
            throw RpcServer.refusal(e);
        } catch (RefusedException e) {
            throw RpcServer.refusal(new YarnException(e.getMessage()));
        } catch (InvalidToken e) {
            LOG.warn("Refused a call of {}: {}", caller().getApplicationAttemptId(), e.getMessage());
            throw RpcServer.refusal(e);
        }
    }

    private Message startAdmitted(StartContainersRequestProto request) throws YarnException, InvalidToken {
        Lock admission = tokens.admitStarts();
        try {
            return start(request);
        } finally {
            admission.unlock();
        }
    }

    private Message start(StartContainersRequestProto request) throws InvalidToken {
        List<ContainerTokenIdentifierProto> grants = new ArrayList<>();
        for (StartContainerRequestProto each : request.getStartContainerRequestList()) {
            grants.add(tokens.verify(each.getContainerToken()));
        }
        StartContainersResponseProto.Builder response = StartContainersResponseProto.newBuilder();
        Map<String, Bytes> metadata = new TreeMap<>();
        for (int index = 0; index < grants.size(); index++) {
            ContainerTokenIdentifierProto grant = grants.get(index);
            ContainerLaunchContextProto context =
                    request.getStartContainerRequest(index).getContainerLaunchContext();
            attempt(grant.getContainerId(), response::addFailedRequests, () -> {
                tokens.spend(grant, caller());
                metadata.putAll(startAsNode(Launches.of(grant, context)));
                response.addSucceededRequests(grant.getContainerId());
            });
        }
        metadata.forEach((name, bytes) -> response.addServicesMetaData(
                StringBytesMapProto.newBuilder().setKey(name).setValue(ByteString.copyFrom(bytes.toArray()))));
        return response.build();
    }

    /**
     * A thread keeps the identity that it was created under. Started as the caller, the node's threads would go on to use
     * file systems and auxiliary services in the name of an application attempt.
     */
    private Map<String, Bytes> startAsNode(Launch launch) throws RefusedException {
        try {
            return UserGroupInformation.getLoginUser().doAs((PrivilegedExceptionAction<Map<String, Bytes>>)
                    () -> manager.get().start(launch));
        } catch (UndeclaredThrowableException e) {
            if (e.getCause() instanceof RefusedException refused) {
                throw refused;
            }
            throw e;
        } catch (IOException | InterruptedException e) {
            throw new RefusedException("The NodeManager cannot act as its own user: " + e.getMessage());
        }
    }

    private Message stop(StopContainersRequestProto request) {
        StopContainersResponseProto.Builder response = StopContainersResponseProto.newBuilder();
        for (ContainerIdProto id : request.getContainerIdList()) {
            attempt(id, response::addFailedRequests, () -> {
                manager.get().stop(owned(id), STOPPED);
                response.addSucceededRequests(id);
            });
        }
        return response.build();
    }

    private Message statuses(GetContainerStatusesRequestProto request) {
        GetContainerStatusesResponseProto.Builder response = GetContainerStatusesResponseProto.newBuilder();
        for (ContainerIdProto id : request.getContainerIdList()) {
            attempt(
                    id,
                    response::addFailedRequests,
                    () -> response.addStatus(Statuses.status(manager.get().status(owned(id)))));
        }
        return response.build();
    }

    private Message signal(SignalContainerRequestProto request) throws YarnException, RefusedException {
        ContainerId container = owned(request.getContainerId());
        manager.get().signal(container, Statuses.signal(request).signal());
        return SignalContainerResponseProto.getDefaultInstance();
    }

    private static NMTokenIdentifier caller() {
        return RpcServer.callerToken(NMTokenIdentifier.class);
    }

    private static ContainerId owned(ContainerIdProto id) throws YarnException {
        ContainerId container = Ids.of(id);
        NodeTokenVerifier.requireOwner(container, caller());
        return container;
    }

    private static void attempt(ContainerIdProto id, Consumer<ContainerExceptionMapProto> failures, Action action) {
        try {
            action.run();
        } catch (YarnException e) {
            LOG.warn("Refused a request of {}: {}", caller().getApplicationAttemptId(), e.getMessage());
            failures.accept(failure(id, e.getClass(), e));
        } catch (RefusedException e) {
            boolean unknownService = e.kind() == RefusedException.Kind.UNKNOWN_SERVICE;
            failures.accept(failure(id, unknownService ? InvalidAuxServiceException.class : YarnException.class, e));
        }
    }

    private static ContainerExceptionMapProto failure(
            ContainerIdProto id, Class<? extends YarnException> type, Exception cause) {
        return ContainerExceptionMapProto.newBuilder()
                .setContainerId(id)
                .setException(SerializedExceptionProto.newBuilder()
                        .setClassName(type.getName())
                        .setMessage(String.valueOf(cause.getMessage()))
                        .setTrace(""))
                .build();
    }
}
