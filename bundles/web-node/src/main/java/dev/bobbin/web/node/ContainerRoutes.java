package dev.bobbin.web.node;

import dev.bobbin.web.RouteProvider;
import dev.bobbin.web.RouteTable;
import dev.bobbin.web.http.Route;
import org.osgi.service.component.annotations.Component;

/** The routes for a node's containers and their logs. */
@Component(service = RouteProvider.class)
public final class ContainerRoutes implements NodeRoutes {
    @Override
    public void addRoutes(NodeContext context, RouteTable table) {
        HadoopNode hadoop = new HadoopNode(context);
        ContainerLogApi logs = new ContainerLogApi(context);
        table.add(
                Route.get("/ws/v1/node", call -> hadoop.info()),
                Route.get("/ws/v1/node/info", call -> hadoop.info()),
                Route.get("/ws/v1/node/apps", hadoop::applications),
                Route.get("/ws/v1/node/apps/{id}", hadoop::application),
                Route.get("/ws/v1/node/containers", hadoop::containers),
                Route.get("/ws/v1/node/containers/{id}", hadoop::container),
                Route.get("/ws/v1/node/containers/{id}/logs", logs.orToService(logs::hadoopList, false)),
                Route.get("/ws/v1/node/containers/{id}/logs/{file}", logs.orToService(logs::hadoopLog, true)),
                Route.get("/ws/v1/node/containerlogs/{id}/{file}", logs.orToService(logs::hadoopLog, true)),
                Route.get("/node/containerlogs/{id}/{user}", logs::overview),
                Route.get("/node/containerlogs/{id}/{user}/{file}", logs.orToPage(logs::page)),
                Route.get("/api/v1/apps/{id}/containers", logs::containers),
                Route.get("/api/v1/containers/{id}/logs/{file}", logs::raw));
    }
}
