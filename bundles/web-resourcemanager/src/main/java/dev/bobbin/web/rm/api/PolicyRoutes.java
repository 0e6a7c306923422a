package dev.bobbin.web.rm.api;

import dev.bobbin.resourcemanager.port.ActiveManager;
import dev.bobbin.web.RouteProvider;
import dev.bobbin.web.RouteTable;
import dev.bobbin.web.http.Route;
import dev.bobbin.web.rm.ManagerContext;
import dev.bobbin.web.rm.ManagerRoutes;
import org.osgi.service.component.annotations.Component;

/** The routes for policies, their trials, and plugins. */
@Component(service = RouteProvider.class)
public final class PolicyRoutes implements ManagerRoutes {
    @Override
    public void addRoutes(ManagerContext context, RouteTable table) {
        ActiveManager manager = context.manager();
        PolicyApi policy = new PolicyApi(manager.policies());
        TrialApi trials = new TrialApi(manager.policies());
        table.add(
                Route.get("/api/v1/policies", call -> policy.policies()),
                Route.get("/api/v1/policies/history", policy::history),
                Route.get("/api/v1/policies/shadow", call -> trials.shadow()),
                Route.get("/api/v1/plugins", call -> policy.plugins()),
                Route.forAdministrators("POST", "/api/v1/refresh", policy::refresh),
                Route.forAdministrators("POST", "/api/v1/refresh/dry-run", call -> trials.dryRunOfRefresh()),
                Route.forAdministrators("PUT", "/api/v1/policies/{kind}", policy::use),
                Route.forAdministrators("POST", "/api/v1/policies/rollback", policy::rollback),
                Route.forAdministrators("POST", "/api/v1/policies/{kind}/rollback", policy::rollbackKind),
                Route.forAdministrators("POST", "/api/v1/policies/{kind}/{name}/dry-run", trials::dryRun),
                Route.forAdministrators("POST", "/api/v1/policies/{kind}/{name}/shadow", trials::startShadow),
                Route.forAdministrators("DELETE", "/api/v1/policies/shadow", call -> trials.stopShadow()),
                Route.forAdministrators("POST", "/api/v1/plugins", policy::install),
                Route.forAdministrators("DELETE", "/api/v1/plugins/{name}", policy::remove));
    }
}
