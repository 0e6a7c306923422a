package dev.bobbin.web.rm.api;

import dev.bobbin.web.RouteProvider;
import dev.bobbin.web.RouteTable;
import dev.bobbin.web.http.HttpCall;
import dev.bobbin.web.http.HttpError;
import dev.bobbin.web.http.Reply;
import dev.bobbin.web.http.Route;
import dev.bobbin.web.metrics.MetricsAccess;
import dev.bobbin.web.rm.StandbyContext;
import dev.bobbin.web.rm.metrics.ClusterMetrics;
import dev.bobbin.web.rm.metrics.MetricsRoutes;
import java.util.List;
import org.eclipse.jetty.http.HttpStatus;
import org.osgi.service.component.annotations.Component;

/** A standby says what it is, lets itself be inspected, and sends callers of anything else to the active one. */
@Component(service = RouteProvider.class)
public final class StandbyRoutes implements RouteProvider<StandbyContext> {
    @Override
    public Class<StandbyContext> contextType() {
        return StandbyContext.class;
    }

    @Override
    public void addRoutes(StandbyContext context, RouteTable table) {
        RoleRoutes.add(table, context.status(), "STANDBY", System.currentTimeMillis());
        MetricsAccess access = new MetricsAccess(context.configuration().settings(), context.identities());
        MetricsRoutes.inspection(context.configuration(), context.authenticator(), access)
                .addTo(table, List::of);
        table.add(
                Route.open("/ready", call -> {
                    throw standby("");
                }),
                Route.open("/metrics", call -> ClusterMetrics.ofStandby()),
                new Route(Route.ANY, "/{path*}", Route.Access.PUBLIC, call -> refer(call, context)));
    }

    private static Reply refer(HttpCall call, StandbyContext context) {
        String leader = context.status().leader().orElseThrow(() -> standby(", and knows of no active one"));
        return new Reply.Redirect(context.configuration().protection().url(leader) + call.pathAndQuery());
    }

    private static HttpError standby(String more) {
        return new HttpError(HttpStatus.SERVICE_UNAVAILABLE_503, "This ResourceManager is a standby" + more + ".");
    }
}
