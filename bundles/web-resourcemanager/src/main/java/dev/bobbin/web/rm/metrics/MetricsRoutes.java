package dev.bobbin.web.rm.metrics;

import dev.bobbin.api.plugin.Metric;
import dev.bobbin.client.model.PolicyMetricsInfo;
import dev.bobbin.config.Configuration;
import dev.bobbin.config.Endpoint;
import dev.bobbin.resourcemanager.client.ClusterReports;
import dev.bobbin.resourcemanager.policy.PolicyManager;
import dev.bobbin.web.RouteProvider;
import dev.bobbin.web.RouteTable;
import dev.bobbin.web.http.Authenticator;
import dev.bobbin.web.http.Reply;
import dev.bobbin.web.inspect.Figures;
import dev.bobbin.web.inspect.Inspection;
import dev.bobbin.web.metrics.MetricsAccess;
import dev.bobbin.web.rm.ManagerContext;
import dev.bobbin.web.rm.ManagerRoutes;
import java.util.List;
import java.util.stream.Stream;
import org.osgi.service.component.annotations.Component;

/** The routes with which an active ResourceManager is watched and inspected. */
@Component(service = RouteProvider.class)
public final class MetricsRoutes implements ManagerRoutes {
    @Override
    public void addRoutes(ManagerContext context, RouteTable table) {
        ClusterReports reports = context.clients().cluster();
        MetricsAccess access = new MetricsAccess(
                context.configuration().settings(),
                context.identities(),
                user -> reports.settings().administrators().allows(user));
        ClusterMetrics metrics = new ClusterMetrics(context.manager());
        table.add(
                access.route("/metrics", call -> metrics.scrape()),
                access.route(
                        "/api/v1/policies/metrics",
                        call -> published(context.manager().policies())));

        Inspection inspection = inspection(context.configuration(), context.authenticator(), access);
        List<Figures> fixed = new ClusterFigures(reports, inspection.host()).beans();
        QueueBeans queues = new QueueBeans(reports, inspection.host());
        inspection.addTo(
                table, () -> Stream.concat(fixed.stream(), queues.beans()).toList());
    }

    /** A standby answers these itself too. */
    public static Inspection inspection(
            Configuration configuration, Authenticator authenticator, MetricsAccess access) {
        return new Inspection(
                "ResourceManager",
                configuration.address(Endpoint.WEB).getHostString(),
                configuration,
                authenticator,
                access);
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
