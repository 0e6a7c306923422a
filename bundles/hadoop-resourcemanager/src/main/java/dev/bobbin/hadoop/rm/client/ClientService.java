package dev.bobbin.hadoop.rm.client;

import dev.bobbin.cluster.ClusterLoop;
import dev.bobbin.cluster.report.NodeReport;
import dev.bobbin.config.Configuration;
import dev.bobbin.daemon.security.AuditLog;
import dev.bobbin.hadoop.rm.calls.Auditor;
import dev.bobbin.hadoop.rm.calls.CallTable;
import dev.bobbin.hadoop.rm.calls.Messages;
import dev.bobbin.hadoop.rm.tokens.SecureMode;
import dev.bobbin.hadoop.security.Callers;
import dev.bobbin.hadoop.wire.Ids;
import dev.bobbin.resourcemanager.recovery.ApplicationStore;
import dev.bobbin.resourcemanager.service.Listings;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.apache.hadoop.thirdparty.protobuf.BlockingService;
import org.apache.hadoop.yarn.conf.YarnConfiguration;
import org.apache.hadoop.yarn.proto.ApplicationClientProtocol.ApplicationClientProtocolService;
import org.apache.hadoop.yarn.proto.YarnProtos.NodeStateProto;
import org.apache.hadoop.yarn.proto.YarnProtos.YarnClusterMetricsProto;
import org.apache.hadoop.yarn.proto.YarnServiceProtos.FailApplicationAttemptRequestProto;
import org.apache.hadoop.yarn.proto.YarnServiceProtos.GetAllResourceTypeInfoRequestProto;
import org.apache.hadoop.yarn.proto.YarnServiceProtos.GetAllResourceTypeInfoResponseProto;
import org.apache.hadoop.yarn.proto.YarnServiceProtos.GetApplicationAttemptReportRequestProto;
import org.apache.hadoop.yarn.proto.YarnServiceProtos.GetApplicationAttemptsRequestProto;
import org.apache.hadoop.yarn.proto.YarnServiceProtos.GetApplicationReportRequestProto;
import org.apache.hadoop.yarn.proto.YarnServiceProtos.GetApplicationsRequestProto;
import org.apache.hadoop.yarn.proto.YarnServiceProtos.GetClusterMetricsRequestProto;
import org.apache.hadoop.yarn.proto.YarnServiceProtos.GetClusterMetricsResponseProto;
import org.apache.hadoop.yarn.proto.YarnServiceProtos.GetClusterNodesRequestProto;
import org.apache.hadoop.yarn.proto.YarnServiceProtos.GetClusterNodesResponseProto;
import org.apache.hadoop.yarn.proto.YarnServiceProtos.GetContainerReportRequestProto;
import org.apache.hadoop.yarn.proto.YarnServiceProtos.GetContainersRequestProto;
import org.apache.hadoop.yarn.proto.YarnServiceProtos.GetNewApplicationRequestProto;
import org.apache.hadoop.yarn.proto.YarnServiceProtos.GetQueueInfoRequestProto;
import org.apache.hadoop.yarn.proto.YarnServiceProtos.GetQueueUserAclsInfoRequestProto;
import org.apache.hadoop.yarn.proto.YarnServiceProtos.KillApplicationRequestProto;
import org.apache.hadoop.yarn.proto.YarnServiceProtos.MoveApplicationAcrossQueuesRequestProto;
import org.apache.hadoop.yarn.proto.YarnServiceProtos.SignalContainerRequestProto;
import org.apache.hadoop.yarn.proto.YarnServiceProtos.SubmitApplicationRequestProto;
import org.apache.hadoop.yarn.proto.YarnServiceProtos.UpdateApplicationPriorityRequestProto;
import org.apache.hadoop.yarn.proto.YarnServiceProtos.UpdateApplicationTimeoutsRequestProto;

/** Serves ApplicationClientProtocol. */
public final class ClientService {
    private final ClusterLoop kernel;
    private final Messages messages;
    private final ApplicationControl control;
    private final ApplicationQueries applications;
    private final QueueQueries queues;
    private final Auditor audit;
    private final Optional<DelegationCalls> delegation;

    public ClientService(
            ClusterLoop kernel,
            ApplicationStore archive,
            Callers callers,
            Intake intake,
            ApplicationMessages reports,
            Configuration configuration,
            Optional<SecureMode> secure) {
        this.kernel = kernel;
        messages = new Messages(reports.resources());
        Guard guard = new Guard(kernel, callers);
        control = new ApplicationControl(kernel, archive, guard, messages.resources(), intake);
        applications = new ApplicationQueries(
                kernel,
                guard,
                reports,
                configuration.settings().flag(YarnConfiguration.FILTER_ENTITY_LIST_BY_USER, false));
        queues = new QueueQueries(kernel, callers, reports);
        audit = new Auditor(new AuditLog(configuration.stateDirectory()));
        delegation = secure.map(mode -> new DelegationCalls(mode.delegation(), archive));
    }

    public BlockingService calls() {
        CallTable table = new CallTable(ApplicationClientProtocolService.newReflectiveBlockingService(null));
        delegation.ifPresent(calls -> calls.addTo(table));
        return new LabelQueries(kernel)
                .addTo(withChanges(table))
                .on(GetApplicationReportRequestProto.class, applications::application)
                .onList(GetApplicationsRequestProto.class, applications::applications)
                .on(GetApplicationAttemptReportRequestProto.class, applications::attempt)
                .on(GetApplicationAttemptsRequestProto.class, applications::attempts)
                .on(GetContainerReportRequestProto.class, applications::container)
                .onList(GetContainersRequestProto.class, applications::containers)
                .onList(GetQueueInfoRequestProto.class, queues::info)
                .on(GetQueueUserAclsInfoRequestProto.class, request -> queues.acls())
                .on(GetClusterMetricsRequestProto.class, request -> metrics())
                .onList(GetClusterNodesRequestProto.class, this::nodes)
                .on(GetAllResourceTypeInfoRequestProto.class, request -> resourceTypes());
    }

    private CallTable withChanges(CallTable table) {
        return table.on(GetNewApplicationRequestProto.class, request -> control.create())
                .on(
                        SubmitApplicationRequestProto.class,
                        audit.of(
                                "submit",
                                request -> Ids.of(request.getApplicationSubmissionContext()
                                        .getApplicationId()),
                                control::submit))
                .on(
                        KillApplicationRequestProto.class,
                        audit.of("kill", request -> Ids.of(request.getApplicationId()), control::kill))
                .on(
                        FailApplicationAttemptRequestProto.class,
                        audit.of("fail", request -> Ids.of(request.getApplicationAttemptId()), control::failAttempt))
                .on(
                        MoveApplicationAcrossQueuesRequestProto.class,
                        audit.of("move", request -> Ids.of(request.getApplicationId()), control::move))
                .on(
                        SignalContainerRequestProto.class,
                        audit.of("signal", request -> Ids.of(request.getContainerId()), control::signal))
                .on(
                        UpdateApplicationPriorityRequestProto.class,
                        audit.of("prioritise", request -> Ids.of(request.getApplicationId()), control::prioritise))
                .on(
                        UpdateApplicationTimeoutsRequestProto.class,
                        audit.of("set lifetime", request -> Ids.of(request.getApplicationId()), control::setTimeouts));
    }

    private GetClusterMetricsResponseProto metrics() {
        Map<NodeReport.State, Integer> nodes =
                kernel.call(k -> k.reports().cluster()).nodes();
        int running = nodes.getOrDefault(NodeReport.State.RUNNING, 0);
        int unhealthy = nodes.getOrDefault(NodeReport.State.UNHEALTHY, 0);
        int draining = nodes.getOrDefault(NodeReport.State.DECOMMISSIONING, 0);
        return GetClusterMetricsResponseProto.newBuilder()
                .setClusterMetrics(YarnClusterMetricsProto.newBuilder()
                        .setNumNodeManagers(running + unhealthy + draining)
                        .setNumDecommissioningNms(draining)
                        .setNumDecommissionedNms(nodes.getOrDefault(NodeReport.State.DECOMMISSIONED, 0))
                        .setNumActiveNms(running)
                        .setNumUnhealthyNms(unhealthy)
                        .setNumLostNms(nodes.getOrDefault(NodeReport.State.LOST, 0))
                        .setNumShutdownNms(nodes.getOrDefault(NodeReport.State.SHUTDOWN, 0)))
                .build();
    }

    private GetClusterNodesResponseProto nodes(GetClusterNodesRequestProto request) {
        List<NodeStateProto> states = request.getNodeStatesList();
        return GetClusterNodesResponseProto.newBuilder()
                .addAllNodeReports(new Listings(kernel)
                        .nodes()
                        .filter(node -> states.isEmpty() || states.contains(Messages.state(node)))
                        .map(messages::node)
                        .toList())
                .build();
    }

    private GetAllResourceTypeInfoResponseProto resourceTypes() {
        return GetAllResourceTypeInfoResponseProto.newBuilder()
                .addAllResourceTypeInfo(messages.resources().typeInfo())
                .build();
    }
}
