package dev.bobbin.web.rm.api;

import dev.bobbin.resourcemanager.client.ClusterReports;
import dev.bobbin.resourcemanager.port.HaStatus;
import dev.bobbin.web.RouteProvider;
import dev.bobbin.web.RouteTable;
import dev.bobbin.web.http.HttpError;
import dev.bobbin.web.http.Reply;
import dev.bobbin.web.http.Route;
import dev.bobbin.web.rm.ManagerContext;
import dev.bobbin.web.rm.ManagerRoutes;
import dev.bobbin.web.rm.hadoop.HadoopRoutes;
import org.eclipse.jetty.http.HttpStatus;
import org.osgi.service.component.annotations.Component;

/** Tells the role and the health of a ResourceManager. */
@Component(service = RouteProvider.class)
public final class RoleRoutes implements ManagerRoutes {
    @Override
    public void addRoutes(ManagerContext context, RouteTable table) {
        ClusterReports reports = context.clients().cluster();
        add(table, context.status(), "ACTIVE", reports.cluster().startedAt());
        table.add(Route.open("/ready", call -> {
            // Any report will do: it takes a turn on the scheduling thread, and a store that is still held.
            reports.totals();
            return new Reply.Value("READY");
        }));
    }

    /** Those that a standby has too. */
    static void add(RouteTable table, HaStatus status, String role, long startedAt) {
        table.add(HadoopRoutes.ofRole(status, role, startedAt));
        table.add(
                Route.open("/health", call -> health(status)),
                Route.open("/api/v1/role", call -> new Reply.Value(role)));
    }

    private static Reply health(HaStatus status) {
        status.problem().ifPresent(cause -> {
            throw new HttpError(HttpStatus.SERVICE_UNAVAILABLE_503, cause);
        });
        return new Reply.Value("UP");
    }
}
