package dev.bobbin.web.node;

import dev.bobbin.node.NodeManager;
import dev.bobbin.web.RouteProvider;
import dev.bobbin.web.RouteTable;
import dev.bobbin.web.http.HttpError;
import dev.bobbin.web.http.Reply;
import dev.bobbin.web.http.Route;
import dev.bobbin.web.inspect.Figures;
import dev.bobbin.web.inspect.Inspection;
import dev.bobbin.web.metrics.MetricsAccess;
import java.util.List;
import org.eclipse.jetty.http.HttpStatus;
import org.osgi.service.component.annotations.Component;

/** The routes for a node's figures and health. */
@Component(service = RouteProvider.class)
public final class MonitoringRoutes implements NodeRoutes {
    @Override
    public void addRoutes(NodeContext context, RouteTable table) {
        MetricsAccess access = new MetricsAccess(context.configuration().settings(), context.identities());
        NodeManager node = context.node();
        List<Figures> beans = List.of(NodeFigures.of(node));
        new Inspection("NodeManager", node.id().host(), context.configuration(), context.authenticator(), access)
                .addTo(table, () -> beans);
        table.add(
                access.route("/metrics", call -> NodeMetrics.of(node)),
                Route.open("/health", call -> new Reply.Value("UP")),
                Route.open("/ready", call -> readiness(node)));
    }

    private static Reply readiness(NodeManager node) {
        NodeManager.Status status = node.status();
        if (!node.registered().isDone() || node.failed().isDone() || !status.isHealthy()) {
            throw new HttpError(
                    HttpStatus.SERVICE_UNAVAILABLE_503,
                    status.isHealthy() ? "The node is not registered." : "The node is unhealthy.");
        }
        return new Reply.Value("READY");
    }
}
