package dev.bobbin.web.rm.api;

import dev.bobbin.resourcemanager.client.ClientServices;
import dev.bobbin.resourcemanager.client.ClusterReports;
import dev.bobbin.resourcemanager.port.ActiveManager;
import dev.bobbin.web.RouteProvider;
import dev.bobbin.web.RouteTable;
import dev.bobbin.web.http.Reply;
import dev.bobbin.web.http.Route;
import dev.bobbin.web.rm.ManagerContext;
import dev.bobbin.web.rm.ManagerRoutes;
import org.osgi.service.component.annotations.Component;

/** Our own routes for applications, the cluster, labels and policies. */
@Component(service = RouteProvider.class)
public final class ApiRoutes implements ManagerRoutes {
    @Override
    public void addRoutes(ManagerContext context, RouteTable table) {
        ActiveManager manager = context.manager();
        ClientServices clients = context.clients();
        ClusterReports cluster = clients.cluster();
        table.add(new ApplicationApi(clients.applications(), clients.control(), clients.access(), cluster).routes());
        table.add(new LogApi(clients, manager.hadoop(), context.nodes()).routes());
        table.add(new AggregatedLogPages(clients.access(), manager.hadoop()).routes());
        table.add(new UsageApi(manager.services().usage()).routes());
        table.add(new FitApi(clients.applications(), cluster).routes());
        table.add(new ClusterApi(cluster, manager.services().nodeAdmin(), context.nodes()).routes());
        table.add(new LabelApi(manager.services().labels(), cluster).routes());
        table.add(new PolicyApi(manager.policies(), manager.rollouts()).routes());
        table.add(new ProbationApi(manager.policies()).routes());
        table.add(Route.get("/api/v1/notices", call -> new Reply.Value(Notices.of(manager.policies()))));
        table.add(new QueueEditApi(manager.policies().queues()).routes());
        table.add(new RolloutApi(manager.rollouts()).routes());
        table.add(new TrialApi(manager.policies().trials()).routes());
        table.add(Route.forAdministrators(
                "POST",
                "/api/v1/backup",
                call -> new Reply.Value(manager.services().backup().write().toString())));
    }
}
