package dev.bobbin.hadoop.rm.client;

import dev.bobbin.cluster.report.NodeReport;
import dev.bobbin.hadoop.rm.calls.CallTable;
import dev.bobbin.hadoop.rm.calls.Messages;
import dev.bobbin.resourcemanager.client.ClientServices;
import java.util.List;
import java.util.Map;
import org.apache.hadoop.yarn.proto.ApplicationClientProtocol.ApplicationClientProtocolService;
import org.apache.hadoop.yarn.proto.YarnProtos.NodeStateProto;
import org.apache.hadoop.yarn.proto.YarnProtos.YarnClusterMetricsProto;
import org.apache.hadoop.yarn.proto.YarnServiceProtos.GetAllResourceTypeInfoRequestProto;
import org.apache.hadoop.yarn.proto.YarnServiceProtos.GetAllResourceTypeInfoResponseProto;
import org.apache.hadoop.yarn.proto.YarnServiceProtos.GetClusterMetricsRequestProto;
import org.apache.hadoop.yarn.proto.YarnServiceProtos.GetClusterMetricsResponseProto;
import org.apache.hadoop.yarn.proto.YarnServiceProtos.GetClusterNodesRequestProto;
import org.apache.hadoop.yarn.proto.YarnServiceProtos.GetClusterNodesResponseProto;

/** Serves ApplicationClientProtocol. */
public record ClientRpc(ClientServices services, Messages messages, ApplicationMessages reports) {

    /** All but the {@link DelegationCalls}, which exist only under Kerberos. */
    public CallTable calls() {
        CallTable table = new CallTable(ApplicationClientProtocolService.newReflectiveBlockingService(null));
        new ApplicationChanges(services.control(), new SubmissionReader(messages), messages.resources()).addTo(table);
        new ApplicationQueries(services.applications(), reports).addTo(table);
        new QueueQueries(services, reports).addTo(table);
        new LabelQueries(services.cluster()).addTo(table);
        return table.on(GetClusterMetricsRequestProto.class, request -> metrics())
                .onList(GetClusterNodesRequestProto.class, this::nodes)
                .on(GetAllResourceTypeInfoRequestProto.class, request -> resourceTypes());
    }

    private GetClusterMetricsResponseProto metrics() {
        Map<NodeReport.State, Integer> nodes = services.cluster().cluster().nodes();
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
                .addAllNodeReports(services.cluster()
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
