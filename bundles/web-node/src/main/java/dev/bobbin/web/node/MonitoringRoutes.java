package dev.bobbin.web.node;

import dev.bobbin.api.settings.Settings;
import dev.bobbin.config.Protection;
import dev.bobbin.node.NodeManager;
import dev.bobbin.web.RouteProvider;
import dev.bobbin.web.RouteTable;
import dev.bobbin.web.http.HttpError;
import dev.bobbin.web.http.Reply;
import dev.bobbin.web.http.Route;
import dev.bobbin.web.metrics.MetricsAccess;
import org.eclipse.jetty.http.HttpStatus;
import org.osgi.service.component.annotations.Component;

/** The routes for a node's figures and health. */
@Component(service = RouteProvider.class)
public final class MonitoringRoutes implements NodeRoutes {
    @Override
    public void addRoutes(NodeContext context, RouteTable table) {
        Settings settings = context.configuration().settings();
        table.add(
                MetricsAccess.route(
                        "/metrics",
                        () -> NodeMetrics.of(context.node()),
                        settings,
                        context.identities(),
                        Protection.administrators(settings)::allows),
                Route.open("/health", call -> new Reply.Value("UP")),
                Route.open("/ready", call -> readiness(context.node())));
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
