package dev.bobbin.web.node;

import dev.bobbin.web.RouteProvider;
import dev.bobbin.web.RouteTable;
import dev.bobbin.web.http.Reply;
import dev.bobbin.web.http.Route;
import org.osgi.service.component.annotations.Component;

/** The routes for a node's devices and their plugins. */
@Component(service = RouteProvider.class)
public final class DeviceRoutes implements NodeRoutes {
    @Override
    public void addRoutes(NodeContext context, RouteTable table) {
        DeviceApi devices = new DeviceApi(context.node(), context.plugins());
        table.add(
                Route.get("/api/v1/devices", call -> devices.devices()),
                Route.get("/api/v1/plugins", call -> devices.offers()),
                Route.forAdministrators("POST", "/api/v1/token/check", call -> new Reply.Value(true)),
                Route.forAdministrators("POST", "/api/v1/plugins", devices::install),
                Route.forAdministrators("DELETE", "/api/v1/plugins/{name}", devices::remove));
    }
}
