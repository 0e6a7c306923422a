package dev.bobbin.web.rm.hadoop;

import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.bobbin.api.plugin.PluginKind;
import dev.bobbin.cluster.ClusterLoop;
import dev.bobbin.config.Configuration;
import dev.bobbin.daemon.security.AuditLog;
import dev.bobbin.kernel.LoopReport;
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
import dev.bobbin.web.rm.access.Permissions;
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
        Permissions permissions = context.permissions();
        ClusterLoop loop = manager.kernel();
        HadoopApplicationRoutes applications = new HadoopApplicationRoutes(loop, permissions, configuration);
        Stream.of(
                        List.of(
                                Route.get("/metrics", call -> metrics(loop)),
                                Route.get("/scheduler", call -> scheduler(loop))),
                        applications.routes(),
                        new ControlRoutes(
                                        manager,
                                        permissions,
                                        applications,
                                        new AuditLog(configuration.stateDirectory()))
                                .routes(configuration.settings()),
                        new HadoopNodes(loop).routes(),
                        new HadoopLabels(
                                        manager.services().labels(),
                                        manager.services().clients().cluster(),
                                        manager.services().clients().nodes())
                                .routes())
                .flatMap(List::stream)
                .map(route -> new Route(route.method(), PREFIX + route.path(), route.access(), route.action()))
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

    private static Reply metrics(ClusterLoop loop) {
        LoopReport load = loop.load();
        return loop.call(kernel -> new HadoopMetrics(
                        kernel.reports().cluster(), kernel.reports().queues(), load))
                .document();
    }

    private static Reply scheduler(ClusterLoop loop) {
        boolean isFair = "fair"
                .equals(loop.call(kernel -> kernel.policies().current())
                        .policies()
                        .get(PluginKind.SCHEDULER));
        Queues queues = Queues.fetch(loop);
        ObjectNode info = isFair
                ? new FairShape(queues).info()
                : new CapacityShape(queues, loop.call(kernel -> kernel.reports().totals())).info();
        return new Reply.Document("scheduler", Json.object().set("schedulerInfo", info));
    }
}
