package dev.bobbin.web.rm.api;

import dev.bobbin.resourcemanager.port.ActiveManager;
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
        ActiveManager manager = context.manager();
        ApplicationApi applications = new ApplicationApi(
                manager.kernel(), context.permissions(), context.configuration().settings());
        LogApi logs = new LogApi(manager, context.permissions(), context.nodes());
        table.add(context.durable(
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
                Route.get("/api/v1/fit", new FitApi(manager.kernel(), context.permissions())::fit)));
    }
}
