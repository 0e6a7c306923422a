package dev.bobbin.web.rm.api;

import dev.bobbin.api.view.PartitionView;
import dev.bobbin.resourcemanager.service.ManagerServices;
import dev.bobbin.web.RouteProvider;
import dev.bobbin.web.RouteTable;
import dev.bobbin.web.http.Route;
import dev.bobbin.web.rm.ManagerContext;
import dev.bobbin.web.rm.ManagerRoutes;
import java.util.List;
import org.osgi.service.component.annotations.Component;

/** The routes for partitions and attributes. */
@Component(service = RouteProvider.class)
public final class LabelRoutes implements ManagerRoutes {
    @Override
    public void addRoutes(ManagerContext context, RouteTable table) {
        ManagerServices services = context.manager().services();
        LabelApi labels = new LabelApi(
                services.labels(),
                services.clients().cluster(),
                services.clients().nodes());
        table.add(List.of(
                Route.get("/api/v1/partitions", call -> labels.partitions()),
                Route.forAdministrators("PUT", "/api/v1/partitions/{name}", labels::add),
                Route.forAdministrators("DELETE", "/api/v1/partitions/{name}", labels::remove),
                Route.forAdministrators("PUT", "/api/v1/nodes/{node}/partition", labels::assign),
                Route.forAdministrators(
                        "DELETE", "/api/v1/nodes/{node}/partition", call -> labels.assign(call, PartitionView.DEFAULT)),
                Route.forAdministrators("PUT", "/api/v1/hosts/{host}/attributes/{name}", labels::setAttribute),
                Route.forAdministrators("DELETE", "/api/v1/hosts/{host}/attributes/{name}", labels::removeAttribute)));
    }
}
