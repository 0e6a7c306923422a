package dev.bobbin.web.rm.api;

import dev.bobbin.api.cluster.NodeId;
import dev.bobbin.api.resource.GpuPool;
import dev.bobbin.api.resource.GpuUnits;
import dev.bobbin.api.resource.ResourceType;
import dev.bobbin.api.resource.ResourceTypes;
import dev.bobbin.api.view.PartitionView;
import dev.bobbin.client.NodeClient;
import dev.bobbin.client.model.NodeInfo;
import dev.bobbin.client.model.NodeTile;
import dev.bobbin.client.model.OverviewInfo;
import dev.bobbin.client.model.QueueInfo;
import dev.bobbin.cluster.report.ClusterReport;
import dev.bobbin.cluster.report.NodeReport;
import dev.bobbin.daemon.CachedAnswer;
import dev.bobbin.kernel.protocol.NodeSpec;
import dev.bobbin.kernel.protocol.QueueKey;
import dev.bobbin.kernel.protocol.QueueReport;
import dev.bobbin.kernel.protocol.Usage;
import dev.bobbin.resourcemanager.client.ClusterReports;
import dev.bobbin.resourcemanager.membership.Membership;
import dev.bobbin.web.http.HttpCall;
import dev.bobbin.web.http.HttpError;
import dev.bobbin.web.http.Reply;
import dev.bobbin.web.http.Route;
import dev.bobbin.web.rm.NodeNames;
import dev.bobbin.web.rm.NodeQueries;
import java.math.BigDecimal;
import java.time.Duration;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.OptionalInt;
import java.util.Set;
import java.util.TreeMap;

/** Our own views of the cluster, its nodes and its queues. */
final class ClusterApi {
    private static final Set<String> NOT_DEVICES =
            Set.of(ResourceType.MEMORY, ResourceType.VCORES, ResourceType.GPU_MILLI);
    private static final int LONGEST_WARNING = 200;

    private final ClusterReports cluster;
    private final Membership admin;
    private final NodeQueries calls;
    private final CachedAnswer<List<NodeTile>> tiles = new CachedAnswer<>(this::makeTiles);

    ClusterApi(ClusterReports cluster, Membership admin, NodeQueries calls) {
        this.cluster = cluster;
        this.admin = admin;
        this.calls = calls;
    }

    List<Route> routes() {
        return List.of(
                Route.get("/api/v1/overview", this::overview),
                Route.get("/api/v1/queues", this::queues),
                Route.get("/api/v1/map", call -> new Reply.Value(tiles.get())),
                Route.get("/api/v1/nodes", call -> nodes()),
                Route.get("/api/v1/nodes/{node}", this::node),
                Route.get("/api/v1/nodes/{node}/devices", this::devices),
                Route.forAdministrators("POST", "/api/v1/nodes/refresh", this::refreshNodes));
    }

    private Reply overview(HttpCall call) {
        Duration period = Duration.ofSeconds(Math.min(call.number("seconds", 900, 1), Integer.MAX_VALUE));
        ClusterReport report = cluster.cluster();
        ResourceTypes types = report.resourceTypes();
        return new Reply.Value(new OverviewInfo(
                report.startedAt(),
                types.named(report.total()),
                types.named(report.usage().used()),
                types.named(report.usage().pending()),
                byName(report.applications()),
                byName(report.nodes()),
                troubledNodes(),
                cluster.usage(period).stream()
                        .map(sample -> new OverviewInfo.Sample(
                                sample.at(),
                                sample.use(),
                                sample.containers(),
                                sample.pendingContainers(),
                                sample.grantsPerSecond()))
                        .toList()));
    }

    static <N> Map<String, N> byName(Map<? extends Enum<?>, N> counts) {
        Map<String, N> named = new LinkedHashMap<>();
        counts.forEach((state, count) -> named.put(state.name(), count));
        return named;
    }

    private Reply nodes() {
        ResourceTypes types = cluster.resourceTypes();
        return new Reply.Value(
                cluster.nodes().map(node -> describe(node, types)).iterator());
    }

    private Reply node(HttpCall call) {
        return new Reply.Value(describe(known(call), cluster.resourceTypes()));
    }

    private Reply devices(HttpCall call) {
        return new Reply.Value(calls.ask(call.caller().name(), known(call).spec(), NodeClient::devices));
    }

    private NodeReport known(HttpCall call) {
        NodeId id = call.path("node", NodeNames::withPort);
        return cluster.node(id)
                .orElseThrow(() -> HttpError.notFound("The cluster has no node " + id + ". See: bobbin nodes"));
    }

    private Reply refreshNodes(HttpCall call) {
        OptionalInt timeout = call.text("timeout").isEmpty()
                ? OptionalInt.empty()
                : OptionalInt.of((int) Math.min(call.number("timeout", 0, -1), Integer.MAX_VALUE));
        admin.refresh(call.flag("graceful", true), timeout);
        return nodes();
    }

    private List<NodeTile> makeTiles() {
        ResourceTypes types = cluster.resourceTypes();
        return cluster.nodes().map(node -> tile(node, types)).toList();
    }

    private static NodeTile tile(NodeReport node, ResourceTypes types) {
        NodeSpec spec = node.spec();
        Map<String, List<BigDecimal>> devices = new TreeMap<>();
        Map<String, Long> used = types.named(node.used());
        types.named(spec.capacity()).forEach((type, offered) -> {
            if (offered > 0 && !NOT_DEVICES.contains(type)) {
                devices.put(type, List.of(devicesIn(used, type), BigDecimal.valueOf(offered)));
            }
        });
        int percent = (int) Math.ceil(100 * node.used().dominantShareOf(spec.capacity()));
        String warning =
                node.healthReport().substring(0, Math.min(node.healthReport().length(), LONGEST_WARNING));
        return new NodeTile(
                spec.id().toString(), node.state().name(), spec.rack(), spec.partition(), percent, devices, warning);
    }

    private static BigDecimal devicesIn(Map<String, Long> amounts, String type) {
        long thousandths = type.equals(ResourceType.GPU) ? amounts.getOrDefault(ResourceType.GPU_MILLI, 0L) : 0;
        return BigDecimal.valueOf(amounts.getOrDefault(type, 0L))
                .max(BigDecimal.valueOf(thousandths).divide(BigDecimal.valueOf(GpuUnits.WHOLE)));
    }

    private int troubledNodes() {
        return (int) tiles.get().stream()
                .filter(tile -> tile.state().equals(NodeReport.State.RUNNING.name())
                        && !tile.warning().isBlank())
                .count();
    }

    private Reply queues(HttpCall call) {
        String label = call.text("partition").orElse(PartitionView.DEFAULT);
        QueueReport root = cluster.queues(label)
                .orElseThrow(() ->
                        HttpError.notFound("The cluster has no node label '" + label + "'. See: bobbin partitions"));
        ResourceTypes types = cluster.resourceTypes();
        Map<QueueKey, Integer> applications = cluster.applicationsByQueue(label);
        return new Reply.Value(root.flatten()
                .map(queue -> describe(queue, applications.getOrDefault(queue.key(), 0), types))
                .iterator());
    }

    private static NodeInfo describe(NodeReport node, ResourceTypes types) {
        NodeSpec spec = node.spec();
        return new NodeInfo(
                spec.id().toString(),
                node.state().name(),
                spec.httpAddress(),
                spec.rack(),
                spec.partition(),
                new TreeMap<>(spec.attributes()),
                node.containers(),
                types.named(node.used()),
                types.named(spec.capacity()),
                node.healthReport(),
                node.lastHeardAt(),
                spec.version(),
                spec.gpuPools().orElse(List.of()).stream()
                        .map(pool -> describe(pool, node))
                        .toList());
    }

    private static NodeInfo.GpuPool describe(GpuPool pool, NodeReport node) {
        int free = node.freeGpus().stream()
                .filter(each -> each.id().equals(pool.id()))
                .mapToInt(GpuPool::count)
                .sum();
        return new NodeInfo.GpuPool(
                pool.model(), pool.memoryMb(), pool.linkGroup(), pool.numaNodes(), pool.count(), free);
    }

    private static QueueInfo describe(QueueReport queue, int applications, ResourceTypes types) {
        Usage usage = queue.usage();
        return new QueueInfo(
                queue.path(),
                queue.isLeaf(),
                queue.state().name(),
                applications,
                usage.containers(),
                usage.pendingContainers(),
                usage.reservedContainers(),
                types.named(usage.used()),
                types.named(usage.pending()),
                types.named(usage.reserved()),
                types.named(queue.entitlement().guarantee()),
                types.named(queue.entitlement().maximum()));
    }
}
