package dev.bobbin.web.rm.hadoop;

import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.bobbin.api.plugin.PluginKind;
import dev.bobbin.config.Configuration;
import dev.bobbin.config.Links;
import dev.bobbin.kernel.LoopReport;
import dev.bobbin.resourcemanager.client.ClientServices;
import dev.bobbin.resourcemanager.client.ClusterReports;
import dev.bobbin.resourcemanager.port.ActiveManager;
import dev.bobbin.resourcemanager.port.HaStatus;
import dev.bobbin.web.RouteProvider;
import dev.bobbin.web.RouteTable;
import dev.bobbin.web.http.Json;
import dev.bobbin.web.http.Reply;
import dev.bobbin.web.http.Route;
import dev.bobbin.web.http.Versions;
import dev.bobbin.web.rm.ManagerContext;
import dev.bobbin.web.rm.ManagerRoutes;
import java.util.List;
import java.util.stream.Stream;
import org.osgi.service.component.annotations.Component;

/** All of Hadoop's routes on a ResourceManager. */
@Component(service = RouteProvider.class)
public final class HadoopRoutes implements ManagerRoutes {
    static final String PREFIX = "/ws/v1/cluster";

    @Override
    public void addRoutes(ManagerContext context, RouteTable table) {
        Configuration configuration = context.configuration();
        ActiveManager manager = context.manager();
        ClientServices clients = context.clients();
        ClusterReports cluster = clients.cluster();
        HadoopApplicationRoutes applications =
                new HadoopApplicationRoutes(clients.applications(), clients.access(), cluster, Links.of(configuration));
        Stream.of(
                        List.of(
                                Route.get("/metrics", call -> metrics(cluster)),
                                Route.get("/scheduler", call -> scheduler(cluster))),
                        applications.routes(),
                        new ControlRoutes(clients, manager.hadoop(), applications).routes(configuration.settings()),
                        new SchedulerConfRoutes(manager.policies().queues(), context.authenticator()).routes(),
                        new DelegationRoutes(manager.hadoop()).routes(),
                        new HadoopNodes(cluster).routes(),
                        new HadoopLabels(manager.services().labels(), cluster).routes())
                .flatMap(List::stream)
                .map(route -> new Route(route.method(), PREFIX + route.path(), route.access(), route.action()))
                .map(route -> route.around(HadoopApplicationRoutes::inHadoopsWords))
                .forEach(table::add);
    }

    /** A standby has these too. */
    public static List<Route> ofRole(HaStatus status, String role, long startedAt) {
        Route.Action info = call -> {
            ObjectNode fields = Json.object()
                    .put("id", startedAt)
                    .put("startedOn", startedAt)
                    .put("state", "STARTED")
                    .put("haState", role)
                    .put("rmStateStoreName", status.store());
            Versions.addTo(fields, "resourceManager");
            return new Reply.Document("clusterInfo", fields.put("haZooKeeperConnectionState", status.connection()));
        };
        return List.of(Route.open(PREFIX, info), Route.open(PREFIX + "/info", info));
    }

    private static Reply metrics(ClusterReports reports) {
        LoopReport load = reports.load();
        ClusterReports.Summary summary = reports.summary();
        return new HadoopMetrics(summary.cluster(), summary.root(), load).document();
    }

    private static Reply scheduler(ClusterReports reports) {
        boolean isFair = "fair".equals(reports.policies().policies().get(PluginKind.SCHEDULER));
        QueueTrees queues = QueueTrees.fetch(reports);
        ObjectNode info = isFair
                ? new FairSchedulerInfo(queues).info()
                : new CapacitySchedulerInfo(queues, reports.totals()).info();
        return new Reply.Document("scheduler", Json.object().set("schedulerInfo", info));
    }
}
