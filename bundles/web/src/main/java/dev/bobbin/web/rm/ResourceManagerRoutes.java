package dev.bobbin.web.rm;

import dev.bobbin.api.view.PartitionView;
import dev.bobbin.client.Transport;
import dev.bobbin.config.Configuration;
import dev.bobbin.resourcemanager.port.ActiveManager;
import dev.bobbin.resourcemanager.port.Standing;
import dev.bobbin.web.access.AccessApi;
import dev.bobbin.web.access.Permissions;
import dev.bobbin.web.console.Console;
import dev.bobbin.web.console.OpenApi;
import dev.bobbin.web.hadoop.HadoopRoutes;
import dev.bobbin.web.http.Gate;
import dev.bobbin.web.http.Reply;
import dev.bobbin.web.http.Route;
import dev.bobbin.web.metrics.ClusterMetrics;
import dev.bobbin.web.proxy.ApplicationProxy;
import dev.bobbin.web.token.NodePasses;
import java.time.InstantSource;
import java.util.ArrayList;
import java.util.List;
import java.util.OptionalInt;
import java.util.stream.Stream;

/** Everything that an active ResourceManager serves on its main web port. */
public final class ResourceManagerRoutes implements AutoCloseable {
    private final Configuration configuration;
    private final ActiveManager manager;
    private final Permissions permissions;
    private final NodePasses passes = new NodePasses(InstantSource.system());
    private final NodeCalls nodeCalls;
    private final Sampler sampler;
    private final List<Route> routes = new ArrayList<>();

    public ResourceManagerRoutes(
            Configuration configuration,
            ActiveManager manager,
            Standing standing,
            Permissions permissions,
            Gate gate,
            ApplicationProxy proxy) {
        this.configuration = configuration;
        this.manager = manager;
        this.permissions = permissions;
        nodeCalls = new NodeCalls(Transport.of(configuration), passes);
        sampler = new Sampler(manager.kernel());
        ClusterMetrics metrics = new ClusterMetrics(manager);

        routes.addAll(RoleRoutes.of(
                standing,
                "ACTIVE",
                manager.kernel().call(k -> k.reports().cluster().startedAt())));
        routes.add(Route.open("/ready", call -> new Reply.Value(manager.kernel().call(kernel -> "READY"))));
        routes.add(Route.get("/metrics", call -> metrics.scrape()));
        routes.addAll(HadoopRoutes.of(configuration, manager, permissions));
        routes.addAll(new AccessApi(permissions, gate, passes, proxy::signOut).routes());
        Stream.of(ofApplications(), ofNodes(), ofLabels(), ofPolicies())
                .flatMap(List::stream)
                .map(this::settled)
                .forEach(routes::add);
        routes.add(Route.open("/api/v1/openapi.json", call -> new Reply.Value(OpenApi.of(routes))));
        routes.addAll(proxy.mainRoutes());
        routes.addAll(Console.routes());
    }

    public List<Route> all() {
        return List.copyOf(routes);
    }

    private Route settled(Route route) {
        return !route.changes()
                ? route
                : route.around(action -> call -> {
                    Reply reply = action.answer(call);
                    if (route.access() == Route.Access.ADMINISTRATOR) {
                        manager.archive().settle();
                    } else {
                        manager.archive().sync();
                    }
                    return reply;
                });
    }

    private List<Route> ofApplications() {
        ApplicationApi applications = new ApplicationApi(manager.kernel(), permissions, configuration.settings());
        LogApi logs = new LogApi(manager, permissions, nodeCalls);
        return List.of(
                Route.get("/api/v1/apps", applications::applications),
                Route.get("/api/v1/search", applications::search),
                Route.get("/api/v1/apps/{id}", applications::application),
                Route.get("/api/v1/apps/{id}/attempts", applications::attempts),
                Route.get("/api/v1/apps/{id}/containers", applications::containers),
                Route.get("/api/v1/apps/{id}/logs", logs::list),
                Route.get("/api/v1/apps/{id}/logs/{container}/{file}", logs::tail),
                Route.get("/api/v1/apps/{id}/nodes", applications::nodesUsed),
                Route.get("/api/v1/apps/{id}/waits", applications::waits),
                Route.forUsers("POST", "/api/v1/apps/{id}/kill", applications::kill),
                Route.get("/api/v1/fit", new FitApi(manager.kernel(), permissions)::fit));
    }

    private List<Route> ofNodes() {
        ClusterApi cluster = new ClusterApi(manager.kernel(), nodeCalls);
        return List.of(
                Route.get("/api/v1/overview", sampler::overview),
                Route.get("/api/v1/queues", cluster::queues),
                Route.get("/api/v1/map", call -> cluster.map()),
                Route.get("/api/v1/nodes", call -> cluster.nodes()),
                Route.get("/api/v1/nodes/{node}", cluster::node),
                Route.get("/api/v1/nodes/{node}/devices", cluster::devices),
                Route.forAdministrators("POST", "/api/v1/nodes/refresh", call -> {
                    OptionalInt timeout = call.text("timeout").isEmpty()
                            ? OptionalInt.empty()
                            : OptionalInt.of((int) Math.min(call.number("timeout", 0, -1), Integer.MAX_VALUE));
                    manager.frontage().refreshNodes(call.flag("graceful", true), timeout);
                    return cluster.nodes();
                }));
    }

    private List<Route> ofLabels() {
        LabelApi labels = new LabelApi(manager.kernel(), manager.labels());
        return List.of(
                Route.get("/api/v1/partitions", call -> labels.partitions()),
                Route.forAdministrators("PUT", "/api/v1/partitions/{name}", labels::add),
                Route.forAdministrators("DELETE", "/api/v1/partitions/{name}", labels::remove),
                Route.forAdministrators("PUT", "/api/v1/nodes/{node}/partition", labels::assign),
                Route.forAdministrators(
                        "DELETE", "/api/v1/nodes/{node}/partition", call -> labels.assign(call, PartitionView.DEFAULT)),
                Route.forAdministrators("PUT", "/api/v1/hosts/{host}/attributes/{name}", labels::setAttribute),
                Route.forAdministrators("DELETE", "/api/v1/hosts/{host}/attributes/{name}", labels::removeAttribute));
    }

    private List<Route> ofPolicies() {
        PolicyApi policy = new PolicyApi(manager.policies());
        TrialApi trials = new TrialApi(manager.policies());
        return List.of(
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

    @Override
    public void close() {
        sampler.close();
    }
}
