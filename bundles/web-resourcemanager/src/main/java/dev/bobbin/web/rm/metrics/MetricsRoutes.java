package dev.bobbin.web.rm.metrics;

import dev.bobbin.web.RouteProvider;
import dev.bobbin.web.RouteTable;
import dev.bobbin.web.metrics.MetricsAccess;
import dev.bobbin.web.rm.ManagerContext;
import dev.bobbin.web.rm.ManagerRoutes;
import org.osgi.service.component.annotations.Component;

/** The route that Prometheus scrapes. */
@Component(service = RouteProvider.class)
public final class MetricsRoutes implements ManagerRoutes {
    @Override
    public void addRoutes(ManagerContext context, RouteTable table) {
        table.add(MetricsAccess.route(
                new ClusterMetrics(context.manager())::scrape,
                context.configuration().settings(),
                context.identities(),
                user -> context.clients().cluster().settings().administrators().allows(user)));
    }
}
