package dev.bobbin.hadoop.rm;

import dev.bobbin.config.Configuration;
import dev.bobbin.config.Endpoint;
import dev.bobbin.hadoop.wire.ProtocolService;
import dev.bobbin.hadoop.wire.RpcServer;
import dev.bobbin.resourcemanager.port.FailoverService;
import java.io.IOException;
import java.util.Optional;
import org.apache.hadoop.ha.protocolPB.HAServiceProtocolPB;
import org.apache.hadoop.ipc.StandbyException;
import org.apache.hadoop.thirdparty.protobuf.BlockingService;
import org.apache.hadoop.thirdparty.protobuf.Descriptors.MethodDescriptor;
import org.apache.hadoop.thirdparty.protobuf.Message;
import org.apache.hadoop.thirdparty.protobuf.RpcController;
import org.apache.hadoop.thirdparty.protobuf.ServiceException;
import org.apache.hadoop.yarn.conf.YarnConfiguration;
import org.apache.hadoop.yarn.proto.ResourceManagerAdministrationProtocol.ResourceManagerAdministrationProtocolService;
import org.apache.hadoop.yarn.server.api.ResourceManagerAdministrationProtocolPB;

/** The administrators' port, which stays open in a standby. Thread-safe. */
final class AdminPort implements AutoCloseable {
    private static final BlockingService PROTOCOL =
            ResourceManagerAdministrationProtocolService.newReflectiveBlockingService(null);

    private final RpcServer server;
    private volatile Optional<BlockingService> active = Optional.empty();
    private boolean isStarted;

    AdminPort(Configuration configuration, YarnConfiguration hadoop, Optional<FailoverService> failover)
            throws IOException {
        // A transition takes a handler for as long as it lasts, and others must still be able to ask for the state.
        int handlers =
                Math.max(2, RpcServer.handlers(configuration, YarnConfiguration.RM_ADMIN_CLIENT_THREAD_COUNT, 1));
        server = RpcServer.forUsers(
                configuration,
                hadoop,
                Endpoint.ADMIN,
                new RpcServer.Service(ResourceManagerAdministrationProtocolPB.class, new WhileActive(), handlers));
        if (failover.isPresent()) {
            server.add(HAServiceProtocolPB.class, new FailoverRpc(failover.get()).calls());
            start();
        }
    }

    private synchronized void start() {
        if (!isStarted) {
            isStarted = true;
            server.start();
        }
    }

    void activate(BlockingService calls) {
        active = Optional.of(calls);
        start();
    }

    void applyPolicy(YarnConfiguration hadoop) {
        server.applyPolicy(hadoop);
    }

    void standBy() {
        active = Optional.empty();
    }

    @Override
    public void close() {
        server.close();
    }

    private final class WhileActive extends ProtocolService {
        WhileActive() {
            super(PROTOCOL);
        }

        @Override
        public Message callBlockingMethod(MethodDescriptor method, RpcController controller, Message request)
                throws ServiceException {
            return active.orElseThrow(
                            () -> RpcServer.refusal(new StandbyException("This ResourceManager is a standby")))
                    .callBlockingMethod(method, controller, request);
        }
    }
}
