package dev.bobbin.web.rm.api;

import dev.bobbin.resourcemanager.service.ClientServices;
import dev.bobbin.web.RouteProvider;
import dev.bobbin.web.RouteTable;
import dev.bobbin.web.http.Route;
import dev.bobbin.web.rm.ManagerContext;
import dev.bobbin.web.rm.ManagerRoutes;
import org.osgi.service.component.annotations.Component;

/** The routes for applications, and for trying whether one would fit. */
@Component(service = RouteProvider.class)
public final class ApplicationRoutes implements ManagerRoutes {
    @Override
    public void addRoutes(ManagerContext context, RouteTable table) {
        ClientServices clients = context.clients();
        ApplicationApi applications = new ApplicationApi(clients.applications(), clients.control(), clients.cluster());
        LogApi logs = new LogApi(clients, context.manager().hadoop(), context.nodes());
        table.add(
                Route.get("/api/v1/apps", applications::applications),
                Route.get("/api/v1/search", applications::search),
                Route.get("/api/v1/apps/{id}", applications::application),
                Route.get("/api/v1/apps/{id}/attempts", applications::attempts),
                Route.get("/api/v1/apps/{id}/containers", applications::containers),
                Route.get("/api/v1/apps/{id}/logs", logs::list),
                Route.get("/api/v1/apps/{id}/logs/{container}/{file}", logs::tail),
                Route.get("/api/v1/apps/{id}/nodes", applications::nodesUsed),
                Route.get("/api/v1/apps/{id}/waits", applications::waits),
                Route.forUsers("POST", "/api/v1/apps/{id}/kill", applications::kill),
                Route.get("/api/v1/fit", new FitApi(clients.applications(), clients.cluster())::fit));
    }
}
