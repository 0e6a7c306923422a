package dev.bobbin.hadoop.rm;

import dev.bobbin.api.queue.AccessList;
import dev.bobbin.api.queue.User;
import dev.bobbin.api.settings.ConfigurationException;
import dev.bobbin.config.Configuration;
import dev.bobbin.config.Managers;
import dev.bobbin.hadoop.rm.calls.CallTable;
import dev.bobbin.hadoop.security.Callers;
import dev.bobbin.kernel.KernelSettings;
import dev.bobbin.resourcemanager.port.ResourceManagerProtocols.Failover;
import java.io.IOException;
import java.util.Optional;
import org.apache.hadoop.ha.HealthCheckFailedException;
import org.apache.hadoop.ha.ServiceFailedException;
import org.apache.hadoop.ha.proto.HAServiceProtocolProtos.GetServiceStatusRequestProto;
import org.apache.hadoop.ha.proto.HAServiceProtocolProtos.GetServiceStatusResponseProto;
import org.apache.hadoop.ha.proto.HAServiceProtocolProtos.HARequestSource;
import org.apache.hadoop.ha.proto.HAServiceProtocolProtos.HAServiceProtocolService;
import org.apache.hadoop.ha.proto.HAServiceProtocolProtos.HAServiceStateProto;
import org.apache.hadoop.ha.proto.HAServiceProtocolProtos.MonitorHealthRequestProto;
import org.apache.hadoop.ha.proto.HAServiceProtocolProtos.MonitorHealthResponseProto;
import org.apache.hadoop.ha.proto.HAServiceProtocolProtos.TransitionToActiveRequestProto;
import org.apache.hadoop.ha.proto.HAServiceProtocolProtos.TransitionToActiveResponseProto;
import org.apache.hadoop.ha.proto.HAServiceProtocolProtos.TransitionToStandbyRequestProto;
import org.apache.hadoop.ha.proto.HAServiceProtocolProtos.TransitionToStandbyResponseProto;
import org.apache.hadoop.security.AccessControlException;
import org.apache.hadoop.security.UserGroupInformation;
import org.apache.hadoop.thirdparty.protobuf.BlockingService;
import org.apache.hadoop.yarn.conf.YarnConfiguration;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Serves HAServiceProtocol, for {@code yarn rmadmin -getServiceState} and the transitions. */
final class FailoverRpc {
    private static final Logger LOG = LoggerFactory.getLogger(FailoverRpc.class);

    private final Failover failover;
    private final Configuration configuration;
    private final Callers callers;
    private final String daemonUser;

    FailoverRpc(Failover failover, Configuration configuration, YarnConfiguration hadoop) throws IOException {
        this.failover = failover;
        this.configuration = configuration;
        callers = new Callers(hadoop, () -> true);
        daemonUser = UserGroupInformation.getLoginUser().getShortUserName();
    }

    BlockingService calls() {
        return new CallTable(HAServiceProtocolService.newReflectiveBlockingService(null))
                .on(GetServiceStatusRequestProto.class, request -> status())
                .on(MonitorHealthRequestProto.class, request -> health())
                .on(TransitionToActiveRequestProto.class, request -> {
                    become(true, request.getReqInfo().getReqSource());
                    return TransitionToActiveResponseProto.getDefaultInstance();
                })
                .on(TransitionToStandbyRequestProto.class, request -> {
                    become(false, request.getReqInfo().getReqSource());
                    return TransitionToStandbyResponseProto.getDefaultInstance();
                });
    }

    private GetServiceStatusResponseProto status() {
        Optional<String> hindrance = failover.hindrance();
        GetServiceStatusResponseProto.Builder status = GetServiceStatusResponseProto.newBuilder()
                .setState(failover.isActive() ? HAServiceStateProto.ACTIVE : HAServiceStateProto.STANDBY)
                .setReadyToBecomeActive(hindrance.isEmpty());
        hindrance.ifPresent(status::setNotReadyReason);
        return status.build();
    }

    private MonitorHealthResponseProto health() throws HealthCheckFailedException {
        Optional<String> hindrance = failover.hindrance();
        if (hindrance.isPresent()) {
            throw new HealthCheckFailedException(hindrance.get());
        }
        return MonitorHealthResponseProto.getDefaultInstance();
    }

    private void become(boolean active, HARequestSource source) throws IOException {
        User caller = callers.withGroups();
        if (!caller.name().equals(daemonUser) && !administrators().allows(caller)) {
            throw new AccessControlException("User " + caller.name()
                    + " may not change the active ResourceManager: that is for those in yarn.admin.acl.");
        }
        if (source == HARequestSource.REQUEST_BY_USER && Managers.failOverAutomatically(configuration.settings())) {
            throw new AccessControlException(
                    "The ResourceManagers elect the active one. To override them, add --forcemanual.");
        }
        LOG.info("User {} asks this ResourceManager to {}", caller.name(), active ? "take over" : "stand by");
        try {
            failover.become(active);
        } catch (IOException e) {
            throw new ServiceFailedException(e.getMessage());
        }
    }

    /** A standby has no kernel to ask, so the list is the one on disk. */
    private AccessList administrators() throws ServiceFailedException {
        try {
            return KernelSettings.from(configuration.reloaded().settings(), configuration.resourceTypes())
                    .administrators();
        } catch (ConfigurationException e) {
            throw new ServiceFailedException(e.getMessage());
        }
    }
}
