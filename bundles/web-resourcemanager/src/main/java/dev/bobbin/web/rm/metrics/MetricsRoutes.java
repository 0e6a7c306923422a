package dev.bobbin.web.rm.metrics;

import dev.bobbin.api.plugin.Metric;
import dev.bobbin.client.model.PolicyMetricsInfo;
import dev.bobbin.resourcemanager.policy.PolicyManager;
import dev.bobbin.web.RouteProvider;
import dev.bobbin.web.RouteTable;
import dev.bobbin.web.http.Reply;
import dev.bobbin.web.http.Route;
import dev.bobbin.web.metrics.MetricsAccess;
import dev.bobbin.web.rm.ManagerContext;
import dev.bobbin.web.rm.ManagerRoutes;
import java.util.function.Supplier;
import org.osgi.service.component.annotations.Component;

/** The route that Prometheus scrapes, and the policies' part of it as data. */
@Component(service = RouteProvider.class)
public final class MetricsRoutes implements ManagerRoutes {
    @Override
    public void addRoutes(ManagerContext context, RouteTable table) {
        table.add(route(context, "/metrics", new ClusterMetrics(context.manager())::scrape));
        table.add(route(
                context,
                "/api/v1/policies/metrics",
                () -> published(context.manager().policies())));
    }

    private static Route route(ManagerContext context, String path, Supplier<Reply> figures) {
        return MetricsAccess.route(
                path,
                figures,
                context.configuration().settings(),
                context.identities(),
                user -> context.clients().cluster().settings().administrators().allows(user));
    }

    private static Reply published(PolicyManager policies) {
        return new Reply.Value(policies.metrics().stream()
                .map(policy -> new PolicyMetricsInfo(
                        policy.kind().label(),
                        policy.name(),
                        policy.metrics().stream().map(MetricsRoutes::describe).toList(),
                        policy.dropped(),
                        policy.stateSize()))
                .toList());
    }

    private static PolicyMetricsInfo.Figure describe(Metric metric) {
        String type = metric.isCounter() ? "counter" : "gauge";
        return new PolicyMetricsInfo.Figure(metric.name(), metric.help(), type, metric.labels(), metric.value());
    }
}
