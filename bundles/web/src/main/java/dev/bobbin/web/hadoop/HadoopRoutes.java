package dev.bobbin.web.hadoop;

import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.bobbin.api.plugin.PluginKind;
import dev.bobbin.cluster.ClusterLoop;
import dev.bobbin.config.Configuration;
import dev.bobbin.daemon.security.AuditLog;
import dev.bobbin.kernel.LoopReport;
import dev.bobbin.resourcemanager.port.ActiveManager;
import dev.bobbin.resourcemanager.port.Standing;
import dev.bobbin.web.access.Permissions;
import dev.bobbin.web.http.Json;
import dev.bobbin.web.http.Reply;
import dev.bobbin.web.http.Route;
import dev.bobbin.web.http.Versions;
import java.util.List;
import java.util.stream.Stream;

/** All of Hadoop's routes on a ResourceManager. */
public final class HadoopRoutes {
    static final String PREFIX = "/ws/v1/cluster";

    private HadoopRoutes() {}

    public static List<Route> of(Configuration configuration, ActiveManager manager, Permissions permissions) {
        ClusterLoop loop = manager.kernel();
        ApplicationRoutes applications = new ApplicationRoutes(loop, permissions, configuration);
        return Stream.of(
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
                        new HadoopLabels(loop, manager.labels(), manager.archive()).routes())
                .flatMap(List::stream)
                .map(route -> new Route(route.method(), PREFIX + route.path(), route.access(), route.action()))
                .toList();
    }

    /** A standby has these too. */
    public static List<Route> ofRole(Standing standing, String role, long startedAt) {
        Route.Action info = call -> {
            ObjectNode fields = Json.object()
                    .put("id", startedAt)
                    .put("startedOn", startedAt)
                    .put("state", "STARTED")
                    .put("haState", role)
                    .put("rmStateStoreName", standing.store());
            Versions.addTo(fields, "resourceManager");
            return new Reply.Document("clusterInfo", fields.put("haZooKeeperConnectionState", standing.connection()));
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
