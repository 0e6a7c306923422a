package dev.bobbin.web.rm.api;

import dev.bobbin.resourcemanager.port.ActiveManager;
import dev.bobbin.web.RouteProvider;
import dev.bobbin.web.RouteTable;
import dev.bobbin.web.http.Route;
import dev.bobbin.web.rm.ManagerContext;
import dev.bobbin.web.rm.ManagerRoutes;
import java.util.OptionalInt;
import org.osgi.service.component.annotations.Component;

/** The routes for the overview, queues and nodes. */
@Component(service = RouteProvider.class)
public final class ClusterRoutes implements ManagerRoutes {
    @Override
    public void addRoutes(ManagerContext context, RouteTable table) {
        ActiveManager manager = context.manager();
        ClusterApi cluster =
                new ClusterApi(context.clients().cluster(), context.clients().nodes(), context.nodes());
        table.add(
                Route.get("/api/v1/overview", cluster::overview),
                Route.get("/api/v1/queues", cluster::queues),
                Route.get("/api/v1/map", call -> cluster.map()),
                Route.get("/api/v1/nodes", call -> cluster.nodes()),
                Route.get("/api/v1/nodes/{node}", cluster::node),
                Route.get("/api/v1/nodes/{node}/devices", cluster::devices),
                Route.forAdministrators("POST", "/api/v1/nodes/refresh", call -> {
                    OptionalInt timeout = call.text("timeout").isEmpty()
                            ? OptionalInt.empty()
                            : OptionalInt.of((int) Math.min(call.number("timeout", 0, -1), Integer.MAX_VALUE));
                    manager.services().nodeAdmin().refresh(call.flag("graceful", true), timeout);
                    return cluster.nodes();
                }));
    }
}
