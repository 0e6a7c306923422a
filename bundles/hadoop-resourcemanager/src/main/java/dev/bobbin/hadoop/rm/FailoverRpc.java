package dev.bobbin.hadoop.rm;

import dev.bobbin.hadoop.rm.calls.CallTable;
import dev.bobbin.hadoop.wire.RpcServer;
import dev.bobbin.kernel.protocol.KernelException;
import dev.bobbin.resourcemanager.port.FailoverService;
import java.io.IOException;
import java.util.Optional;
import org.apache.hadoop.ha.HealthCheckFailedException;
import org.apache.hadoop.ha.ServiceFailedException;
import org.apache.hadoop.ha.proto.HAServiceProtocolProtos.GetServiceStatusRequestProto;
import org.apache.hadoop.ha.proto.HAServiceProtocolProtos.GetServiceStatusResponseProto;
import org.apache.hadoop.ha.proto.HAServiceProtocolProtos.HARequestSource;
import org.apache.hadoop.ha.proto.HAServiceProtocolProtos.HAServiceProtocolService;
import org.apache.hadoop.ha.proto.HAServiceProtocolProtos.HAServiceStateProto;
import org.apache.hadoop.ha.proto.HAServiceProtocolProtos.HAStateChangeRequestInfoProto;
import org.apache.hadoop.ha.proto.HAServiceProtocolProtos.MonitorHealthRequestProto;
import org.apache.hadoop.ha.proto.HAServiceProtocolProtos.TransitionToActiveRequestProto;
import org.apache.hadoop.ha.proto.HAServiceProtocolProtos.TransitionToStandbyRequestProto;
import org.apache.hadoop.security.AccessControlException;
import org.apache.hadoop.thirdparty.protobuf.BlockingService;

/** Serves HAServiceProtocol, for {@code yarn rmadmin -getServiceState} and the transitions. */
record FailoverRpc(FailoverService failover) {
    BlockingService calls() {
        return new CallTable(HAServiceProtocolService.newReflectiveBlockingService(null))
                .on(GetServiceStatusRequestProto.class, request -> status())
                .onCommand(MonitorHealthRequestProto.class, request -> requireHealth())
                .onCommand(TransitionToActiveRequestProto.class, request -> become(true, request.getReqInfo()))
                .onCommand(TransitionToStandbyRequestProto.class, request -> become(false, request.getReqInfo()));
    }

    private GetServiceStatusResponseProto status() {
        Optional<String> obstacle = failover.obstacle();
        GetServiceStatusResponseProto.Builder status = GetServiceStatusResponseProto.newBuilder()
                .setState(failover.isActive() ? HAServiceStateProto.ACTIVE : HAServiceStateProto.STANDBY)
                .setReadyToBecomeActive(obstacle.isEmpty());
        obstacle.ifPresent(status::setNotReadyReason);
        return status.build();
    }

    private void requireHealth() throws HealthCheckFailedException {
        Optional<String> obstacle = failover.obstacle();
        if (obstacle.isPresent()) {
            throw new HealthCheckFailedException(obstacle.get());
        }
    }

    private void become(boolean active, HAStateChangeRequestInfoProto request) throws IOException {
        boolean isForced = request.getReqSource() != HARequestSource.REQUEST_BY_USER;
        try {
            failover.transition(active, RpcServer.caller().getShortUserName(), isForced);
        } catch (KernelException e) {
            throw new AccessControlException(e.getMessage());
        } catch (IOException e) {
            throw new ServiceFailedException(e.getMessage());
        }
    }
}
