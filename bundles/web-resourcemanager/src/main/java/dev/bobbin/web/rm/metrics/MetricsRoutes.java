package dev.bobbin.web.rm.metrics;

import dev.bobbin.resourcemanager.port.ActiveManager;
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
        ActiveManager manager = context.manager();
        table.add(MetricsAccess.route(
                new ClusterMetrics(manager)::scrape,
                context.configuration().settings(),
                context.permissions().identities(),
                user -> manager.kernel().call(kernel -> kernel.access().isAdministrator(user))));
    }
}
