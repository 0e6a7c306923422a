package dev.bobbin.web.rm.openapi;

import dev.bobbin.web.RouteProvider;
import dev.bobbin.web.RouteTable;
import dev.bobbin.web.http.Reply;
import dev.bobbin.web.http.Route;
import dev.bobbin.web.rm.ManagerContext;
import dev.bobbin.web.rm.ManagerRoutes;
import org.osgi.service.component.annotations.Component;

/** The route that describes the others. */
@Component(service = RouteProvider.class)
public final class OpenApiRoutes implements ManagerRoutes {
    @Override
    public void addRoutes(ManagerContext context, RouteTable table) {
        table.add(Route.open("/api/v1/openapi.json", call -> new Reply.Value(OpenApi.of(table.routes()))));
    }
}
